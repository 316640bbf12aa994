package text

import "unicode/utf8"

// Cut returns the first limit characters of text.
func Cut(text string, limit int) string {
	count := 0
	for offset := range text {
		if count >= limit {
			return text[:offset]
		}
		count++
	}
	return text
}

// Shorten is [Cut], and adds an ellipsis if something was left out.
func Shorten(text string, limit int) string {
	kept := Cut(text, limit)
	if len(kept) == len(text) {
		return text
	}
	return kept + "…"
}

// CutBytes returns as many whole characters of text as fit in size bytes.
func CutBytes(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
