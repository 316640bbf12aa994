package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reveal writes each invisible or direction-changing character as <U+XXXX>, so that
// text cannot hide a meaning or pose as another line. It keeps line feeds.
func Reveal(text string) string { return spell(text, true) }

// RevealLine is [Reveal], but spells out line feeds too.
func RevealLine(text string) string { return spell(text, false) }

func spell(text string, keepLines bool) string {
	var out strings.Builder
	var last rune
	for _, r := range text {
		keptLineFeed := keepLines && r == '\n'
		if isInvisible(r) && !continuesEmoji(last, r) && !keptLineFeed {
			fmt.Fprintf(&out, "<U+%04X>", r)
			last = 0
			continue
		}
		out.WriteRune(r)
		last = r
	}
	return out.String()
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// continuesEmoji reports whether r is the one selector or joiner that an emoji needs after last.
func continuesEmoji(last, r rune) bool {
	const emojiSelector, joiner = '\ufe0f', '\u200d'
	afterSymbol := last >= utf8.RuneSelf && unicode.In(last, unicode.So, unicode.Sk)
	switch r {
	case emojiSelector:
		return afterSymbol
	case joiner:
		return afterSymbol || last == emojiSelector
	}
	return false
}
