package ask

import (
	"crypto/rand"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// A code is three pairs of a consonant and a digit, so it is never a word, and
// its shape alone tells another wigwag's code from ordinary text. It starts with no
// hex digit, so a short hash is never one.
const (
	codeStarts  = "GHJKMNPQRSTVWXZ"
	codeLetters = "BCDF" + codeStarts
	codeDigits  = "23456789"
	codePattern = `[` + codeStarts + `][2-9][` + codeLetters + `][2-9][` + codeLetters + `][2-9]`
)

var codeForm = text.LazyRegexp(`(?i)\b` + codePattern + `\b`)

func newCode() string {
	var code []byte
	for _, set := range []string{codeStarts, codeDigits, codeLetters, codeDigits, codeLetters, codeDigits} {
		at, _ := rand.Int(rand.Reader, big.NewInt(int64(len(set)))) // the system's source does not fail
		code = append(code, set[at.Int64()])
	}
	return string(code)
}

// codesIn lists the different codes in text, in any letter case or width.
func codesIn(text string) []string {
	codes := codeForm().FindAllString(width.Fold.String(text), -1)
	for i, code := range codes {
		codes[i] = strings.ToUpper(code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// separators stand between a code or tag and what the person says.
const separators = " \t\r\n\u00a0\u3000:,、"

// withoutCode is what text says apart from one code.
func withoutCode(text, code string) string {
	if !slices.Contains(codesIn(text), code) {
		return strings.TrimSpace(text)
	}
	around := regexp.MustCompile(`(?i)[\s,:]*(?:[-–—·] )?[#(]?\b` + code + `\b\)?(?: [-–—])?`)
	return strings.Trim(around.ReplaceAllString(width.Fold.String(text), ""), separators)
}
