package reader

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// SubjectTag starts the subject of every mail that the hub writes.
const SubjectTag = "[wigwag]"

const (
	// replyPrefix is "Re:" as mail programs write it in their languages, or with a count as in "Re[2]:".
	replyPrefix = `(re|aw|antw|antwort|sv|svar|vs|vá|r|rif|res|ref|réf|odp|odpowiedź|odpověď|ynt|yan|ats|atb|bls|trả lời|απ|σχετ|отв|ответ|відп|на|השב|رد|回复|回覆|答复|答覆|返信|답장|회신)(\[\d+\])? ?[:：]`
	// forwardPrefix is "Fwd:" likewise.
	forwardPrefix = `(fwd?|wg|tr|rv|enc|転送|转发) ?[:：]`
	// gatewayTag is what a mail gateway adds to a subject, such as "[EXTERNAL]" or "***SPAM***".
	gatewayTag = `[\[(*{]+ ?(ext|extern|external|externe|externo|external (email|sender)|caution|suspicious|bulk|((possible|suspected) )?spam) ?[\])*}]+:?`
	// addedByPrograms is a run of these.
	addedByPrograms = `((` + replyPrefix + `|` + forwardPrefix + `|` + gatewayTag + `)\s*)+`
)

var (
	forwardSubject = text.LazyRegexp(`(?i)^` + forwardPrefix)
	replySubject   = text.LazyRegexp(`(?i)^(` + gatewayTag + `\s*)*` + replyPrefix)
	addedAtStart   = text.LazyRegexp(`(?i)^` + addedByPrograms)
	addedAtEnd     = text.LazyRegexp(`(?i)(^|\s)` + addedByPrograms + `$`)
	// noSubject is what programs write where the sender wrote none.
	noSubject = text.LazyRegexp(`(?i)^(\(no subject\))?$`)
)

// withoutReplyPrefixes drops what programs put before the subject that they answer, such as "AW: Re: [EXTERNAL] ".
func withoutReplyPrefixes(subject string) string { return addedAtStart().ReplaceAllString(subject, "") }

// subjectAsText returns what the sender wrote in the subject of a mail whose body has nothing new.
func (e Earlier) subjectAsText(subject string, hasOnlySubject bool) string {
	if before, after, found := e.cutOwnSubject(subject); found {
		const joiners = " -–—:："
		before = strings.TrimRight(addedAtEnd().ReplaceAllString(before, ""), joiners)
		after = strings.TrimLeft(addedAtEnd().ReplaceAllString(after, ""), joiners)
		return strings.TrimSpace(withoutReplyPrefixes(before) + " " + after)
	}
	isReply := replySubject().MatchString(subject)
	switch {
	case noSubject().MatchString(withoutReplyPrefixes(subject)):
		return ""
	case isReply && !hasOnlySubject:
		return "" // It is likely just that of an earlier mail.
	case isReply && strings.Contains(subject, SubjectTag):
		return "> " + subject // It may be that of a mail which the hub has forgotten.
	}
	return subject
}

// cutOwnSubject returns what stands around the longest subject that the hub sent.
func (e Earlier) cutOwnSubject(subject string) (before, after string, found bool) {
	longest := 0
	for _, sent := range e.Sent {
		own := oneLine(sent.Subject)
		left, right, isThere := strings.Cut(subject, own)
		next, _ := utf8.DecodeRuneInString(right)
		endsInWord := unicode.In(next, unicode.Latin, unicode.Digit)
		if isThere && !endsInWord && len(own) > longest {
			before, after, longest = left, right, len(own)
		}
	}
	return before, after, longest > 0
}
