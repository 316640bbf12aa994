package tools

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// pagingArgs are the arguments of a list.
type pagingArgs struct {
	Limit  *int   `json:"limit,omitempty" empty:"omitted"`
	Cursor string `json:"cursor,omitempty" jsonschema:"next from the page before, with the same filters"`
}

// position is where a page ended: the sort keys of its last item. It is what a cursor holds.
type position struct {
	Time int64  `json:"t,omitempty"`
	Name string `json:"n,omitempty"`
	ID   string `json:"i"`
	Chat string `json:"c,omitempty"`
	// LongName says that Name was too long for a cursor, and must be looked up by ID.
	LongName bool `json:"l,omitempty"`
	// Offset is how many bytes of a long text have been read.
	Offset int `json:"o,omitempty"`
}

// pager makes and reads the cursors of one list with one set of filters.
type pager struct {
	filters string
	limit   int
	// after is nil on the first page.
	after *position
}

// pager checks the limit and the cursor. filters are all that decides what the
// list holds, and a cursor is refused unless it was made with the same ones.
func (args pagingArgs) pager(limitBounds bounds, filters ...any) (pager, error) {
	limit, err := limitBounds.apply("limit", args.Limit)
	if err != nil {
		return pager{}, err
	}
	p := pager{filters: fmt.Sprintf("%#v", filters), limit: limit}
	if cursor := strings.TrimSpace(args.Cursor); cursor != "" {
		p.after, err = p.parseCursor(cursor)
	}
	return p, err
}

// checksumBytes is how much of a SHA-256 a cursor starts with.
const checksumBytes = 6

var errBadCursor = fault.Invalid("cursor is not the next of a call with these filters. Repeat that call's arguments, or leave cursor out.")

// cursor encodes last, behind a checksum of it and the filters.
func (p pager) cursor(last position) string {
	body, _ := json.Marshal(last) // Strings and numbers cannot fail.
	checksum := sha256.Sum256(append([]byte(p.filters), body...))
	return base64.RawURLEncoding.EncodeToString(append(checksum[:checksumBytes], body...))
}

func (p pager) parseCursor(cursor string) (*position, error) {
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return nil, errBadCursor
	}
	if len(decoded) < checksumBytes {
		return nil, errBadCursor
	}
	var last position
	if err := json.Unmarshal(decoded[checksumBytes:], &last); err != nil {
		return nil, errBadCursor
	}
	// Making the cursor again checks its checksum.
	if p.cursor(last) != cursor {
		return nil, errBadCursor
	}
	return &last, nil
}

// pageOf returns the result of as many leading items as a page holds, and of at least one.
func pageOf[Item, Result any](items []Item, build func([]Item) Result) Result {
	return build(items[:page.Fit(items, build)])
}

// pageOfMessages is [pageOf], but cuts a first message that is too long even alone.
func pageOfMessages[Result any](messages []message, build func([]message) Result) Result {
	fitting := page.Fit(messages, build)
	result := build(messages[:fitting])
	if fitting != 1 {
		return result
	}
	excess := page.Size(result) - page.MaxBytes
	if excess <= 0 {
		return result
	}
	room := page.Size(messages[0]) - excess
	return build([]message{messages[0].cutTo(room)})
}
