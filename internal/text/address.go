package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// CutAddressSign splits a message that starts with @ or #, as in "@Scout
// deploy it", into that sign and the rest. Any other message has no sign, and
// is returned whole. The full-width signs of East Asian keyboards count too.
func CutAddressSign(message string) (sign, rest string) {
	// Keyboards for right-to-left scripts put an invisible mark before the sign.
	trimmed := strings.TrimLeftFunc(message, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	trimmed = strings.TrimSpace(trimmed)
	_, size := utf8.DecodeRuneInString(trimmed)
	sign = width.Fold.String(trimmed[:size])
	if sign != "@" && sign != "#" {
		return "", message
	}
	return sign, trimmed[size:]
}
