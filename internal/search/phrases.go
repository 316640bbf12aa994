package search

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// These patterns are the parts of [quotedPhrase]. They see a query after [Fold],
// which has made full-width punctuation narrow, and single quotes straight but for the German opening one.
const (
	// wordStart is the start of a word, with any brackets that open there.
	wordStart = `(?:^| )[(\[]*`
	// punctuation after a phrase belongs to the query's own sentence or list, and is not searched for.
	punctuation = `[,.;:!?)\]。、]`
	// singleQuoted counts only around whole words, since the same mark is an apostrophe.
	singleQuoted = wordStart + `['‚]([^ '].*?)'(?: |$|` + punctuation + `+)`
	// escaped is a phrase that a model has escaped for JSON once too often: \"build is\".
	escaped = `"?\\+"([^"]*?)\\+""?`
)

// quoteFamilies are the quotation marks of English, German, French and East Asian keyboards.
// Any mark of a family closes a phrase that the family opened, since keyboards and languages
// pair them differently. Inside the phrase, the marks of other families are text.
var quoteFamilies = []string{`"“”„‟`, `«»`, `‹›`, `「」`, `『』`, `〝〞〟`}

// quotedPhrase matches a phrase with its quotes. It has a group for each way to quote, of which one captures the phrase.
var quotedPhrase = text.LazyRegexp(quotedPhrasePattern())

func quotedPhrasePattern() string {
	ways := []string{escaped}
	for _, marks := range quoteFamilies {
		ways = append(ways, `[`+marks+`]([^`+marks+`]*)[`+marks+`]`)
	}
	return singleQuoted + `|(?:` + wordStart + `)?(?:` + strings.Join(ways, "|") + `)` + punctuation + `*`
}

// splitTerms lists the words and phrases of a folded query, in the order typed.
func splitTerms(folded string) []string {
	var terms []string
	for {
		match := quotedPhrase().FindStringSubmatchIndex(folded)
		if match == nil {
			return append(terms, strings.Fields(folded)...)
		}
		terms = append(terms, strings.Fields(folded[:match[0]])...)
		if phrase := strings.TrimSpace(captured(folded, match)); phrase != "" {
			terms = append(terms, phrase)
		}
		folded = folded[match[1]:]
	}
}

// captured returns the text of the first group that took part in a match of s.
func captured(s string, match []int) string {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return s[match[i]:match[i+1]]
		}
	}
	return ""
}
