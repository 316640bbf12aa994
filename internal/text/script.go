package text

import "unicode"

// InUnspacedScript reports whether r belongs to a script that puts no spaces
// between words, so that a word may begin or end at any of its letters.
func InUnspacedScript(r rune) bool {
	// Japanese lengthens a vowel with this mark, which Unicode gives to neither kana.
	const longVowelMark = 'ー'
	return r == longVowelMark ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
