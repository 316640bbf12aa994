package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reveal writes each invisible or direction-changing character as <U+XXXX>, and keeps line feeds.
func Reveal(text string) string { return spell(text, true) }

// RevealLine is [Reveal], but spells out line feeds too.
func RevealLine(text string) string { return spell(text, false) }

// spell keeps the one selector or joiner that an emoji needs after a symbol.
func spell(text string, keepLines bool) string {
	var out strings.Builder
	var last rune
	for _, r := range text {
		afterSymbol := unicode.In(last, unicode.So, unicode.Sk) && last >= utf8.RuneSelf
		inEmoji := r == '\ufe0f' && afterSymbol || r == '\u200d' && (afterSymbol || last == '\ufe0f')
		hidden := unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if hidden && !inEmoji && (!keepLines || r != '\n') {
			fmt.Fprintf(&out, "<U+%04X>", r)
			last = 0
			continue
		}
		out.WriteRune(r)
		last = r
	}
	return out.String()
}
