package request

import "strings"

// cutMark ends a text that came cut, wherever it goes on as words alone.
const cutMark = "[wigwag: this text is cut. The rest of it did not arrive, so ask for it before you act.]"

// MarkCut returns the owner's text for a reader who gets no flag beside it. One that is cut then says so itself.
func MarkCut(text string, isCut bool) string {
	if !isCut {
		return text
	}
	return strings.TrimSpace(text + "\n\n" + cutMark)
}

// IsMarkedCut reports whether a text has the mark of [MarkCut], which outlasts the way through a hub.
func IsMarkedCut(text string) bool { return strings.HasSuffix(text, cutMark) }
