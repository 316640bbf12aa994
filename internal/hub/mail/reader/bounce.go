package reader

import (
	"cmp"
	"strings"

	"github.com/emersion/go-message"

	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	maxReasonRunes = 300
	// maxNoticeBytes is how much of a report is searched: what follows is the returned mail.
	maxNoticeBytes = 64 << 10
)

var (
	returnedIDLine = text.LazyRegexp(`(?im)^message-id:\s*<([^<>\s\pC]+)>`)
	smtpReply      = text.LazyRegexp(`(?m)(?:^|[\s'"(])([45]\d\d[ -].*)|^(.*\(#[45]\.\d+\.\d+\))`)
	delaySubject   = text.LazyRegexp(`(?i)^(warning:|delayed mail|delivery delayed|delivery status notification \(delay\))`)
)

// readBounce returns nil for anything but a report of failure or delay.
func readBounce(h message.Header, b body, notice string, references []string) *Bounce {
	notice = notice[:min(len(notice), maxNoticeBytes)]
	status := b.status[:min(len(b.status), maxNoticeBytes)]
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
	// A report's own References name the lost mail's whole thread, so they come last.
	bounce.MessageID = cmp.Or(b.returnedID, submatch(returnedIDLine().FindStringSubmatch(notice)))
	if bounce.MessageID == "" && len(references) > 0 {
		bounce.MessageID = references[0]
	}
	reason := cmp.Or(oneLine(bounce.Reason), oneLine(submatch(smtpReply().FindStringSubmatch(notice))), "The mail server gave no reason.")
	reason = secret.HideMailTokens(reason) // one that was cut short would not be recognized
	if runes := []rune(reason); len(runes) > maxReasonRunes {
		reason = string(runes[:maxReasonRunes-1]) + "…"
	}
	bounce.Reason = reason
	return bounce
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
