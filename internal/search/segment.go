package search

// A segment is an inverted index of a run of messages: for each key, the numbers
// of the messages that have it. It is cut into pages, which a database stores as
// plain rows, so that a look-up reads about a kilobyte of each segment.
//
// A key is on page key % pages. A page lists its keys in ascending order, each as
//
//	key / pages, less that of the key before
//	the length in bytes of what follows
//	the messages' numbers in ascending order, each less the one before
//
// All are unsigned varints, and the first number counts from the segment's base.
// The hub stores pages, so a change here needs a migration that empties its index.

import (
	"encoding/binary"
	"slices"
)

const (
	// MinPages divides every segment's number of pages, which is a power of two.
	MinPages = 16
	maxPages = 1024
	// postingsPerPage fill about a kilobyte.
	postingsPerPage = 600
)

// A Segment gathers messages until [Segment.Pages] is called.
type Segment struct {
	// Base is below the number of every message.
	Base int64

	numbers []int64
	// postings are sorted by page as they come, as if there were maxPages.
	postings [maxPages][]posting
	count    int
}

// A posting says that a message has a key. The key is in its high half, and the
// message's index in numbers in the low one, so that postings sort as integers.
type posting uint64

func (p posting) key() Key   { return Key(p >> 32) }
func (p posting) index() int { return int(uint32(p)) }

// Add adds a message, given as [Fold] returns it. Its number must be higher than any so far.
func (s *Segment) Add(number int64, chatID, folded string) {
	index := posting(len(s.numbers))
	s.numbers = append(s.numbers, number)
	add := func(key Key) {
		page := &s.postings[key%maxPages]
		*page = append(*page, posting(key)<<32|index)
		s.count++
	}
	add(ChatKey(chatID))
	eachKey(folded, add)
}

// Pages returns the segment's pages in order. None is nil.
func (s *Segment) Pages() [][]byte {
	count := MinPages
	for count < maxPages && count*postingsPerPage < s.count {
		count *= 2
	}
	pages := make([][]byte, count)
	var postings []posting
	for number := range pages {
		postings = postings[:0]
		for i := number; i < maxPages; i += count {
			postings = append(postings, s.postings[i]...)
		}
		slices.Sort(postings)
		pages[number] = s.encodePage(slices.Compact(postings), count)
	}
	return pages
}

func (s *Segment) encodePage(postings []posting, pages int) []byte {
	page := make([]byte, 0, 2*len(postings))
	var list []byte
	var lastKey Key
	for len(postings) > 0 {
		key := postings[0].key()
		list = list[:0]
		for last := s.Base; len(postings) > 0 && postings[0].key() == key; postings = postings[1:] {
			number := s.numbers[postings[0].index()]
			list = binary.AppendUvarint(list, uint64(number-last))
			last = number
		}
		page = binary.AppendUvarint(page, uint64(key/Key(pages)-lastKey/Key(pages)))
		page = binary.AppendUvarint(page, uint64(len(list)))
		page = append(page, list...)
		lastKey = key
	}
	return page
}
