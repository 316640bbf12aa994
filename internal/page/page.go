// Package page keeps a tool's result small enough to reach the model whole.
//
// Agent hosts cut or drop a long result without telling the server, so a list
// is returned a page at a time, and each page says whether there is more.
package page

import (
	"bytes"
	"encoding/json"
	"io"
	"sort"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// MaxBytes is the most JSON that one page has. It counts bytes, as the
// strictest hosts do: a Russian letter takes two, and a Chinese one three.
const MaxBytes = 20_000

// Encode writes value as a tool returns it. It leaves <, > and & alone, because a model reads this text.
func Encode(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	err := newEncoder(&out).Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Size is the number of bytes that [Encode] makes of value.
func Size(value any) int {
	var size byteCounter
	_ = newEncoder(&size).Encode(value) // What cannot be encoded fails the call later.
	return max(int(size)-len("\n"), 0)
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

// Leading returns the first items whose sizes add up to at most room.
func Leading[Item any](items []Item, room int) []Item {
	for i, item := range items {
		room -= Size(item)
		if room < 0 {
			return items[:i]
		}
	}
	return items
}

// Fit returns how many leading items one page holds, where build makes the
// whole result from them. An item that is too long even alone still gets a page.
func Fit[Item, Result any](items []Item, build func([]Item) Result) int {
	if len(items) <= 1 {
		return len(items)
	}
	// The items alone bound the count, so a long list is never encoded whole.
	most := len(Leading(items, MaxBytes))
	if most > 0 && Size(build(items[:most])) <= MaxBytes {
		return most
	}
	// Search finds the first item that makes the page too long, so its index is the count.
	fitting := sort.Search(most, func(n int) bool {
		return Size(build(items[:n+1])) > MaxBytes
	})
	return max(1, fitting)
}

// maxEscapedBytes is the most that one byte of a string takes in JSON, as in \u0001.
const maxEscapedBytes = 6

// CutString returns the longest start of value that takes at most room bytes as
// a JSON string, quotes included. It never splits a character.
func CutString(value string, room int) string {
	if len(value)*maxEscapedBytes+len(`""`) <= room {
		return value
	}
	value = text.Cut(value, room) // No character takes less than a byte.
	if Size(value) <= room {
		return value
	}
	characters := sort.Search(room, func(n int) bool {
		return Size(text.Cut(value, n+1)) > room
	})
	return text.Cut(value, characters)
}
