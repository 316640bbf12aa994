package reader

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// SubjectTag starts the subject of every mail that the hub writes.
const SubjectTag = "[wigwag]"

var (
	// lastPrefixes is what programs put before the subject that they answer, such as "AW: Re: [EXTERNAL] ".
	lastPrefixes = text.LazyRegexp(`((^|\s)([\pL\pM]{1,8}(\[\d+\])? ?[:：]|\[[^\[\]]*\]))+\s*$|^([\pL\pM]{1,8}[:：]\s*)+$`)
	// emptySubject is a subject that says nothing.
	emptySubject = text.LazyRegexp(`(?i)^((re|fwd?): ?)*(\(no subject\))?$`)
)

// isInherited reports whether a subject is likely just that of an earlier mail, which was not the hub's.
func isInherited(subject string) bool {
	return strings.HasPrefix(strings.ToLower(subject), "re:") && !strings.Contains(subject, SubjectTag)
}

// subjectAsText returns what the sender wrote in a subject, without the hub's own subject and the "Re:" before that.
func (e Earlier) subjectAsText(subject string) string {
	if emptySubject().MatchString(subject) {
		return ""
	}
	start := strings.Index(subject, SubjectTag)
	if start < 0 {
		return subject
	}
	ownLength := 0
	for _, sent := range e.Sent {
		if own := oneLine(sent.Subject); strings.HasPrefix(subject[start:], own) {
			ownLength = max(ownLength, len(own))
		}
	}
	if ownLength == 0 {
		ownLength = len(subject) - start // That mail is forgotten, so all the rest may be the chat's name.
	}
	const joiners = " -–—:："
	before := strings.TrimRight(lastPrefixes().ReplaceAllString(subject[:start], ""), joiners)
	after := strings.TrimLeft(subject[start+ownLength:], joiners)
	return strings.TrimSpace(before + " " + after)
}
