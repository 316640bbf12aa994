package reader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emersion/go-message"

	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxReasonRunes bounds [Bounce.Reason], with its ellipsis.
	maxReasonRunes = 300
	// maxNoticeBytes is how much of a report is searched: what follows is the returned mail.
	maxNoticeBytes = 64 << 10
)

var (
	// returnedIDLine is the Message-ID among the lost mail's headers, where a report quotes them.
	returnedIDLine = text.LazyRegexp(`(?im)^message-id:\s*<([^<>\s\pC]+)>`)
	// smtpReply is a refusal such as "550 No such user", or qmail's "Sorry, no mailbox here. (#5.1.1)".
	smtpReply = text.LazyRegexp(`(?m)(?:^|[\s'"(])([45]\d\d[ -].*)|^(.*\(#[45]\.\d+\.\d+\))`)
	// delaySubject marks a report that the server is still trying.
	delaySubject = text.LazyRegexp(`(?i)^(warning:|delayed mail|delivery delayed|delivery status notification \(delay\))`)
)

// The types of a report's parts: its fields, and the mail that it returns.
var (
	statusTypes   = []string{"message/delivery-status", "message/global-delivery-status"}
	returnedTypes = []string{"message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers"}
)

// firstOfType returns the start of the first file that has one of these types, even of a damaged one.
func firstOfType(files []File, types []string) []byte {
	for _, file := range files {
		if slices.Contains(types, file.Type) {
			return file.Content[:min(len(file.Content), maxNoticeBytes)]
		}
	}
	return nil
}

// readBounce returns nil for anything but a report of failure or delay. notice is the mail's text.
func readBounce(h message.Header, files []File, notice string, references []string) *Bounce {
	notice = text.CutBytes(notice, maxNoticeBytes)
	status := clean(string(firstOfType(files, statusTypes)))
	var bounce *Bounce
	switch {
	case status != "" && isAutomatic(h):
		bounce = readStatus(status)
	case isFromMailServer(h):
		// Exim and qmail may report in prose alone.
		subject, _ := h.Text("Subject")
		bounce = &Bounce{Final: !delaySubject().MatchString(subject)}
	}
	if bounce == nil {
		return nil
	}
	bounce.MessageID = lostMailID(files, notice, references)
	bounce.Reason = bounceReason(bounce.Reason, notice)
	return bounce
}

// lostMailID finds the Message-ID of the mail that a report is about: in the
// enclosed copy, in the report's text, or else in the report's References.
// Those come last because they can name the lost mail's whole thread.
func lostMailID(files []File, notice string, references []string) string {
	if id := readSoundFields(firstOfType(files, returnedTypes)).MessageID; id != "" {
		return id
	}
	if id := submatch(returnedIDLine().FindStringSubmatch(notice)); id != "" {
		return id
	}
	if len(references) > 0 {
		return references[0]
	}
	return ""
}

// bounceReason is one short line: the reason in the report's fields, or else the SMTP reply that its text quotes.
func bounceReason(reported, notice string) string {
	quotedReply := submatch(smtpReply().FindStringSubmatch(notice))
	reason := cmp.Or(oneLine(reported), oneLine(quotedReply), "The mail server gave no reason.")
	// Tokens are hidden first, since one that was cut short would not be recognized.
	return text.Shorten(secret.HideMailTokens(reason), maxReasonRunes-1)
}

// readStatus reads the groups of RFC 3464, one for each recipient. A failure
// outranks a delay.
func readStatus(status string) *Bounce {
	var delay *Bounce
	unfolded := strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(status)
	for group := range strings.SplitSeq(unfolded, "\n\n") {
		fields := map[string]string{}
		for line := range strings.Lines(group) {
			name, value, _ := strings.Cut(line, ":")
			fields[keyword(name)] = strings.TrimSpace(value)
		}
		reason := cmp.Or(fields["diagnostic-code"], fields["status"])
		// A diagnostic code starts with its type, as in "smtp; 550 No such user".
		if _, afterType, ok := strings.Cut(reason, ";"); ok {
			reason = afterType
		}
		switch keyword(fields["action"]) {
		case "failed":
			return &Bounce{Reason: reason, Final: true}
		case "delayed":
			delay = &Bounce{Reason: reason}
		}
	}
	return delay
}

// submatch is the first group that matched, if any did.
func submatch(match []string) string {
	if match == nil {
		return ""
	}
	return cmp.Or(match[1:]...)
}
