package search

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A Page is one page of a [Segment], with what it takes to read it.
type Page struct {
	// Base and Pages are the segment's base and its number of pages.
	Base, Pages int64
	Content     []byte
}

// ErrDamagedPage is returned for content that [Segment.Pages] cannot have made.
var ErrDamagedPage = errors.New("a page of the search index is damaged")

// AppendFound appends the numbers of the messages that have key, in ascending order. The key must belong on this page.
func (p Page) AppendFound(numbers []int64, key Key) ([]int64, error) {
	err := p.eachList([]Key{key}, func(list []byte) error {
		return p.eachNumber(list, func(number int64) { numbers = append(numbers, number) })
	})
	return numbers, err
}

// AppendAmong appends those of candidates that have any of keys, in ascending
// order. Both must be sorted, and the keys must belong on this page.
func (p Page) AppendAmong(numbers, candidates []int64, keys []Key) ([]int64, error) {
	start := len(numbers)
	err := p.eachList(keys, func(list []byte) error {
		left := candidates
		return p.eachNumber(list, func(number int64) {
			for len(left) > 0 && left[0] < number {
				left = left[1:]
			}
			if len(left) > 0 && left[0] == number {
				numbers = append(numbers, number)
			}
		})
	})
	slices.Sort(numbers[start:])
	// A gram may share its key with a chat, and so put a message on two of these lists.
	return numbers[:start+len(slices.Compact(numbers[start:]))], err
}

// eachList visits the encoded list of messages of each of the sorted keys that the page has.
func (p Page) eachList(keys []Key, visit func(list []byte) error) error {
	var quotient uint64
	for rest := p.Content; len(rest) > 0 && len(keys) > 0; {
		distance, list, after, err := cutEntry(rest)
		if err != nil {
			return err
		}
		quotient, rest = quotient+distance, after
		for len(keys) > 0 && p.quotient(keys[0]) < quotient {
			keys = keys[1:]
		}
		if len(keys) > 0 && p.quotient(keys[0]) == quotient {
			if err := visit(list); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p Page) quotient(key Key) uint64 { return uint64(key) / uint64(p.Pages) }

// cutEntry takes the first key's entry off a page's content.
func cutEntry(content []byte) (distance uint64, list, rest []byte, err error) {
	distance, size := binary.Uvarint(content)
	if size <= 0 {
		return 0, nil, nil, ErrDamagedPage
	}
	content = content[size:]
	length, size := binary.Uvarint(content)
	if size <= 0 || length > uint64(len(content)-size) {
		return 0, nil, nil, ErrDamagedPage
	}
	content = content[size:]
	return distance, content[:length], content[length:], nil
}

func (p Page) eachNumber(list []byte, visit func(int64)) error {
	for number := p.Base; len(list) > 0; {
		distance, size := binary.Uvarint(list)
		if size <= 0 {
			return ErrDamagedPage
		}
		number, list = number+int64(distance), list[size:]
		visit(number)
	}
	return nil
}
