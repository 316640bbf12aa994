package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// FoldSearch folds letter case, width and accents, so that "Café" finds "ＣＡＦＥ".
// Its output is stored, so a change to it needs a migration.
func FoldSearch(text string) string {
	return norm.NFC.String(strings.Map(plainRune, cases.Fold().String(norm.NFKD.String(text))))
}

// plainRune evens out what case folding leaves, and what differs by keyboard.
func plainRune(r rune) rune {
	switch {
	case r >= 0x300 && r <= 0x36f, r == '\ufe0e', r == '\ufe0f': // accents, and the style of an emoji
		return -1
	case r == 'ı': // its capital is I
		return 'i'
	case r == '‘', r == '’', r == 'ʼ':
		return '\''
	case r >= 0x13f8 && r <= 0x13fd, r >= 0xab70 && r <= 0xabbf: // cases.Fold swaps the two cases of Cherokee
		return unicode.ToUpper(r)
	}
	return r
}

// FoldName folds letter case, width and spacing, and drops what cannot be seen.
// Accents still tell names apart. Its output is stored, like that of [FoldSearch].
func FoldName(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible)))
	return OneLine(folded)
}

// FoldMention is equal for a name and for any way of typing it, with or without its @.
func FoldMention(name string) string { return strings.TrimPrefix(FoldName(name), "@") }
