package search

// This file turns messages and queries into the keys of a [Segment]. The hub
// stores keys, so a change here needs a migration that empties its index.

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Key is the hash of a gram or of a chat's id. Two of those may share a key,
// which only makes a message a candidate that is then ruled out.
type Key uint32

const (
	// keyBits keeps such accidents rare, and the distances between keys short to store.
	keyBits = 26
	// maxQueryKeys narrow a search enough. More would only cost look-ups.
	maxQueryKeys = 12
)

func keyOf(gram string) Key {
	hash := fnv.New32a()
	hash.Write([]byte(gram))
	sum := hash.Sum32()
	// The high bits are mixed in, since the low ones of FNV are the weakest and they choose the page.
	return Key(sum^sum>>16) % (1 << keyBits)
}

// ChatKey is the key that every message of a chat has. The keys of all chats
// lie on a segment's first page, so that one look-up serves any number of them.
func ChatKey(chatID string) Key {
	key := keyOf(chatID)
	return key - key%maxPages
}

// Keys returns a few keys that every match has, those that rule out most first. There is at least one.
func (q Query) Keys() []Key {
	// The terms take turns, so that a long one does not crowd out the others.
	var turns [maxQueryKeys][]Key
	for _, term := range q.terms {
		grams := append(GramsOfTerms(term), gramsOfShortWords(term)...)
		for turn, gram := range grams[:min(len(grams), maxQueryKeys)] {
			turns[turn] = append(turns[turn], keyOf(gram))
		}
	}
	var keys []Key
	for _, key := range slices.Concat(turns[:]...) {
		if len(keys) < maxQueryKeys && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// eachKey visits the keys of a message, given as [Fold] returns it. Some come more than once.
//
// Beside [Grams], a segment holds each ASCII character and each space with its two
// neighbours. Without those, a search for 7 or for "5 m" would have to read every message.
func eachKey(folded string, visit func(Key)) {
	for _, gram := range Grams(folded) {
		visit(keyOf(gram))
	}
	var seen [utf8.RuneSelf]bool
	for i := range len(folded) {
		c := folded[i]
		if c == ' ' {
			visit(keyOf(aroundSpace(folded, i)))
		} else if c < utf8.RuneSelf && !seen[c] {
			seen[c] = true
			visit(keyOf(folded[i : i+1]))
		}
	}
}

// gramsOfShortWords returns the grams of [eachKey] that stand for a term's words of one character.
func gramsOfShortWords(term string) []string {
	if len(term) == 1 {
		return []string{term}
	}
	var grams []string
	words := strings.Split(term, " ")
	spaceAt := -1
	for i, word := range words[:len(words)-1] {
		spaceAt += len(word) + 1
		if utf8.RuneCountInString(word) == 1 || utf8.RuneCountInString(words[i+1]) == 1 {
			grams = append(grams, aroundSpace(term, spaceAt))
		}
	}
	return grams
}

// aroundSpace returns the space at an index of text, with the character on each side of it.
func aroundSpace(text string, at int) string {
	_, before := utf8.DecodeLastRuneInString(text[:at])
	_, after := utf8.DecodeRuneInString(text[at+1:])
	return text[at-before : at+1+after]
}
