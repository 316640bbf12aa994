package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Typeable returns a file's name as someone who reads it would type it: with ordinary
// spaces, none of no width, and each accent composed with its letter.
func Typeable(name string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '\u200b', r == '\u2060', r == '\ufeff':
			return -1
		}
		return r
	}, name))
}
