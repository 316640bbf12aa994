package tools

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"sort"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// paged are the arguments of a list.
type paged struct {
	Limit  *int   `json:"limit,omitempty"`
	Cursor string `json:"cursor,omitempty" jsonschema:"next from the page before, with the same filters"`
}

// place is the last item of a page, by the keys that its list is sorted by.
type place struct {
	Time int64  `json:"t,omitempty"`
	Name string `json:"n,omitempty"`
	ID   string `json:"i"`
	Chat string `json:"c,omitempty"`
	// LongName stands for a name too long for a cursor, which is then looked up by ID.
	LongName bool `json:"l,omitempty"`
	// Offset is how many bytes of a long text have been read.
	Offset int `json:"o,omitempty"`
}

// pager makes and reads the cursors of one list with one set of filters.
type pager struct {
	filters string
	limit   int
	// after is nil on the first page.
	after *place
}

func (p paged) pager(limit bounds, filters ...any) (pg pager, err error) {
	pg.filters = fmt.Sprintf("%#v", filters)
	if pg.limit, err = limit.apply("limit", p.Limit); err != nil {
		return pg, err
	}
	cursor := strings.TrimSpace(p.Cursor)
	if cursor == "" {
		return pg, nil
	}
	pg.after = new(place)
	decoded, _ := base64.RawURLEncoding.DecodeString(cursor)
	if len(decoded) < checkBytes || json.Unmarshal(decoded[checkBytes:], pg.after) != nil || pg.cursor(*pg.after) != cursor {
		return pg, fault.Invalid("cursor is not the next of a call with these filters. Repeat that call's arguments, or leave cursor out.")
	}
	return pg, nil
}

const checkBytes = 6

func (p pager) cursor(last place) string {
	body, _ := json.Marshal(last) // it is only text and a number
	check := sha256.Sum256(append([]byte(p.filters), body...))
	return base64.RawURLEncoding.EncodeToString(append(check[:checkBytes], body...))
}

// pageOf returns the result of as many leading items as a page holds, and of at least one.
func pageOf[Item, Result any](items []Item, build func([]Item) Result) Result {
	return build(items[:page.Fit(items, build)])
}

// pageOfMessages is [pageOf], but cuts a first message that is too long even alone.
func pageOfMessages[Result any](messages []message, build func([]message) Result) Result {
	result := pageOf(messages, build)
	if len(messages) == 0 {
		return result
	}
	excess := page.Size(result) - page.MaxBytes
	if excess <= 0 {
		return result
	}
	room := page.Size(messages[0]) - excess
	return build([]message{messages[0].cutTo(room)})
}

// cutToBytes returns the longest start of text that takes at most room bytes
// as a JSON string, quotes included. It never splits a code point.
func cutToBytes(text string, room int) string {
	text = cut(text, room) // No code point takes less than a byte.
	if page.Size(text) <= room {
		return text
	}
	codePoints := sort.Search(room, func(n int) bool {
		return page.Size(cut(text, n+1)) > room
	})
	return cut(text, codePoints)
}
