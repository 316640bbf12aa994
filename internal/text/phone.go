package text

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

var (
	internationalNumber = regexp.MustCompile(`^\+[1-9][0-9]{6,14}$`)
	numberInText        = regexp.MustCompile(`(\+|%2[Bb])[0-9]{7,}`)
)

// StripPhone drops what people put between digits, and the direction marks that phones add on copying.
func StripPhone(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf) || strings.ContainsRune("().[]/", r):
			return -1
		case unicode.IsDigit(r):
			return asciiDigit(r)
		}
		return r
	}, norm.NFKC.String(text))
}

// asciiDigit turns a digit of any script into 0 to 9. Unicode keeps each script's digits in order, from zero.
func asciiDigit(r rune) rune {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (r-first)%10
}

// ParsePhone returns a number in E.164 form. A leading 00 stands for +, and a "(0)"
// after the country code is dropped. Its error never holds the number.
func ParsePhone(text string) (string, error) {
	number := StripPhone(strings.Replace(text, "(0)", "", 1))
	if rest, ok := strings.CutPrefix(number, "00"); ok {
		number = "+" + rest
	}
	if !internationalNumber.MatchString(number) {
		return "", fault.Invalid("that is not a phone number with its country code; write it as + and 7 to 15 digits")
	}
	return number, nil
}

// RedactPhones replaces each phone number in text with "[number]", to keep it out of errors and logs.
func RedactPhones(text string) string { return numberInText.ReplaceAllString(text, "[number]") }

// RedactPhonesInError returns err with [RedactPhones] applied to its text.
func RedactPhonesInError(err error) error { return redacted{err} }

type redacted struct{ error }

func (r redacted) Error() string { return RedactPhones(r.error.Error()) }
func (r redacted) Unwrap() error { return r.error }
