package search

// This file cuts text into n-grams ("grams"): short runs of characters for an
// inverted index. Whole words would not do, since a term may be any part of a
// word, and Chinese has no spaces between words.
//
// A message that matches a query has all of the query's grams, but not the
// other way round. So an index only narrows a search, and [Query.Matches] decides.
//
// The mirror stores grams, and cuts a message again to take it out of its index.
// A change to what [Grams] returns needs a migration.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxGram is the length of the longest gram, in characters.
	maxGram = 5
	// maxWideGram is that of a gram with a wide character, since one or two of those make a word.
	maxWideGram = 2
	// firstWide is the code point from which on characters count as wide: emoji and CJK.
	firstWide = 0x2600

	// punctuationShift is added to ASCII characters other than letters and digits.
	// That makes letters of them, which a database's tokenizer does not split at, so "c++" has grams too.
	punctuationShift = 0x100
	shiftedSpace     = ' ' + punctuationShift
)

// Grams returns the grams under which to index a message, given as [Fold] returns it.
// Some may be there more than once. None holds an ASCII character other than a letter or digit.
func Grams(folded string) []string {
	const usualGramsPerByte = 3
	grams := make([]string, 0, usualGramsPerByte*len(folded))
	for word := range strings.FieldsSeq(folded) {
		grams = appendWordGrams(grams, shiftPunctuation(word))
	}
	return append(grams, gramsAcrossSpaces(folded)...)
}

// GramsOfTerms returns a few long grams that every message with all these folded terms has.
// It returns none for lone ASCII letters and digits, which an index cannot narrow.
func GramsOfTerms(terms ...string) []string {
	var grams []string
	for _, term := range terms {
		grams = append(grams, gramsAcrossSpaces(term)...)
	}
	for _, term := range terms {
		for word := range strings.FieldsSeq(term) {
			grams = appendCoveringGrams(grams, shiftPunctuation(word))
		}
	}
	return grams
}

// appendWordGrams appends every gram within a word.
func appendWordGrams(grams []string, word []rune) []string {
	// The grams are slices of this one string, which spares an allocation for each.
	rest := string(word)
	for start := range word {
		size := 0
		for _, r := range word[start : start+longestGram(word[start:])] {
			size += utf8.RuneLen(r)
			if gram := rest[:size]; isIndexed(gram) {
				grams = append(grams, gram)
			}
		}
		rest = rest[utf8.RuneLen(word[start]):]
	}
	return grams
}

// appendCoveringGrams appends the fewest grams that cover a word, each overlapping the one before.
func appendCoveringGrams(grams []string, word []rune) []string {
	for covered := 0; covered < len(word); {
		// Of the grams that start in the covered part, take the first that reaches farthest.
		start, end := 0, 0
		for i := max(0, covered-maxGram); i < max(covered, 1); i++ {
			if reach := i + longestGram(word[i:]); reach > end {
				start, end = i, reach
			}
		}
		if gram := string(word[start:end]); isIndexed(gram) {
			grams = append(grams, gram)
		}
		covered = end
	}
	return grams
}

// gramsAcrossSpaces returns the grams that have a space in their middle. They
// tell a phrase from the many messages that have its words apart.
func gramsAcrossSpaces(folded string) []string {
	const side = maxGram / 2
	var grams []string
	for line := range strings.SplitSeq(folded, "\n") {
		runes := shiftPunctuation(line)
		for i := side; i+side < len(runes); i++ {
			if runes[i] == shiftedSpace {
				grams = append(grams, string(runes[i-side:i+side+1]))
			}
		}
	}
	return grams
}

// isIndexed leaves out a lone ASCII letter or digit, which nearly every message has.
func isIndexed(gram string) bool { return len(gram) > 1 }

// longestGram is the length of the longest gram at the start of word.
func longestGram(word []rune) int {
	word = word[:min(len(word), maxGram)]
	wideAt := slices.IndexFunc(word, func(r rune) bool { return r >= firstWide })
	if wideAt < 0 {
		return len(word)
	}
	// The gram stops before the wide character, unless it is short enough to hold one.
	return min(len(word), max(wideAt, maxWideGram))
}

// shiftPunctuation returns the characters of s, with [punctuationShift] applied.
func shiftPunctuation(s string) []rune {
	runes := []rune(s)
	for i, r := range runes {
		if r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			runes[i] = r + punctuationShift
		}
	}
	return runes
}
