// Package search is the query language of the hub and of the Signal mirror.
//
// A query is words and "quoted phrases". A message matches if each of them
// occurs in it, also inside a longer word. Letter case, accents, character
// width and runs of spacing make no difference, and no character is a wildcard.
//
// [Query.Matches] is that rule. A database narrows the candidates first, with
// [Query.Terms] or with an index of n-grams (see [Grams]).
package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// MaxQueryLength is the most characters that a query can have, not counting spacing around it.
const MaxQueryLength = 1000

// Query is a parsed query. Make one with [Parse].
type Query struct {
	// terms are the words and phrases, longest first. There is at least one.
	// They have been through [Fold], which evens out case, accents, width and spacing.
	terms []string
}

// Parse reads a query as somebody typed it. A quotation mark without a partner
// is text, as in 5". Every refusal is a [fault.InvalidArgument].
func Parse(typed string) (Query, error) {
	typed = strings.TrimSpace(typed)
	if err := checkText(typed); err != nil {
		return Query{}, err
	}
	terms := splitTerms(Fold(typed))
	if len(terms) == 0 {
		return Query{}, fault.Invalid(`query is blank. Give a word or a "phrase" to search for.`)
	}
	slices.SortStableFunc(terms, func(a, b string) int { return len(b) - len(a) })
	return Query{terms}, nil
}

// checkText refuses a query that is too long, or that a database could not take as text.
func checkText(typed string) error {
	switch length := utf8.RuneCountInString(typed); {
	case length > MaxQueryLength:
		return fault.Invalid("query has %d characters, and the limit is %d. Search for a few of its words.", length, MaxQueryLength)
	case !utf8.ValidString(typed):
		return fault.Invalid("query is not valid UTF-8. Send it as UTF-8.")
	case strings.ContainsRune(typed, 0):
		return fault.Invalid("query holds a NUL character. Remove it.")
	}
	return nil
}

// Terms returns the folded words and phrases. The longest come first, since
// they rule out the most messages. The words of a phrase have one space between them.
func (q Query) Terms() []string { return slices.Clone(q.terms) }

// Matches reports whether each term occurs in a message, given as [Fold] returns it.
func (q Query) Matches(folded string) bool {
	for _, term := range q.terms {
		if !strings.Contains(folded, term) {
			return false
		}
	}
	return true
}
