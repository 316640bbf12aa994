package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// RevealProse is for text that is read rather than approved. It writes control
// characters and direction overrides as <U+XXXX>, and keeps white space and the
// invisible characters that scripts and emoji are written with.
//
// The web app's spellOut follows the same rule, and testdata/prose.json binds both.
func RevealProse(text string) string {
	rightToLeft := strings.ContainsFunc(text, isRightToLeft)
	var out strings.Builder
	var previous rune
	for _, r := range text {
		if belongsInProse(r, previous, rightToLeft) {
			out.WriteRune(r)
			previous = r
			continue
		}
		fmt.Fprintf(&out, "<U+%04X>", r)
		previous = '>'
	}
	return out.String()
}

func belongsInProse(r, previous rune, rightToLeft bool) bool {
	switch {
	case unicode.IsControl(r):
		// Only ASCII white space stays. A browser draws nothing for the next-line control, U+0085.
		return r < utf8.RuneSelf && unicode.IsSpace(r)
	case r == '\u200e', r == '\u200f', r == '\u061c':
		// These marks settle which way the punctuation beside them runs.
		return rightToLeft
	case unicode.Is(unicode.Bidi_Control, r):
		return false
	case r == '\u00ad', unicode.Is(unicode.Prepended_Concatenation_Mark, r):
		// A soft hyphen, and signs such as the Arabic end of verse, can be seen.
		return true
	case unicode.Is(unicode.Cf, r):
		// Joiners and a flag's tags never follow plain ASCII, except to hide something.
		return previous >= utf8.RuneSelf
	}
	return true
}

func isRightToLeft(r rune) bool {
	return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}
