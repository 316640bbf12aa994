package search

import (
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Fold returns a message in the form that queries are matched against: without
// letter case, accents and width, and with each run of spacing as one space.
//
// A message may have several parts, such as its text and the name of a file.
// Each gets a line of its own, so that no phrase runs from one into the next.
//
// The mirror stores the result, so a change to it needs a migration.
func Fold(parts ...string) string {
	lines := make([]string, len(parts))
	for i, part := range parts {
		// Spacing is evened out last, because folding turns some characters, such as ¨, into spaces.
		lines[i] = OneLine(text.FoldSearch(part))
	}
	return strings.Join(lines, "\n")
}

// OneLine makes each run of spacing one space, and trims the ends.
// A NUL counts as spacing, because SQLite takes it for the end of a text.
func OneLine(s string) string {
	isSpacing := func(r rune) bool { return r == 0 || unicode.IsSpace(r) }
	return strings.Join(strings.FieldsFunc(s, isSpacing), " ")
}
