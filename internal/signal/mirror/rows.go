package mirror

// This file reads rows into values, and encodes the columns that hold JSON.

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

type querier = db.Querier

// each is [db.EachRow], with an error that names the mirror.
func each[T any](ctx context.Context, q querier, fields func(*T) []any, visit func(T) bool, query string, args ...any) error {
	if err := db.EachRow(ctx, q, fields, visit, query, args...); err != nil {
		return fmt.Errorf("read the mirror: %w", err)
	}
	return nil
}

// all reads every row. fields lists where a row's columns go.
func all[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) (found []T, err error) {
	collect := func(row T) (wantMore bool) {
		found = append(found, row)
		return true
	}
	err = each(ctx, q, fields, collect, query, args...)
	return found, err
}

// value reads one column of the first row, or the zero value if there is none.
func value[T any](ctx context.Context, q querier, query string, args ...any) (first T, err error) {
	keepFirst := func(row T) (wantMore bool) {
		first = row
		return false
	}
	err = each(ctx, q, column[T], keepFirst, query, args...)
	return first, err
}

// column is the fields function for a query of one column.
func column[T any](v *T) []any { return []any{v} }

// page cuts rows to limit, and says whether there were more.
func page[T any](rows []T, limit int) ([]T, bool) {
	return rows[:max(0, min(limit, len(rows)))], len(rows) > limit
}

// jsonOf encodes plain data, which cannot fail.
func jsonOf(v any) string {
	encoded, _ := json.Marshal(v)
	return string(encoded)
}

// jsonList encodes a list for json_each, to which null would be one element.
func jsonList[T any](list []T) string { return jsonOf(append([]T{}, list...)) }

// storedContent is a [Content] in a column, where no content is the empty string.
type storedContent struct{ Content }

// Scan implements [sql.Scanner].
func (s *storedContent) Scan(src any) error {
	s.Content = Content{}
	if encoded, _ := src.(string); encoded != "" {
		return json.Unmarshal([]byte(encoded), &s.Content)
	}
	return nil
}

// encode returns the column that [storedContent] reads.
func (c Content) encode() string {
	if c.isEmpty() {
		return ""
	}
	return jsonOf(c)
}

// isEmpty reports whether there is nothing to show.
func (c Content) isEmpty() bool {
	return c.Text == "" && len(c.Files)+len(c.Previews)+len(c.Cards) == 0 && c.Poll == nil && !c.Sticker && c.Unsupported == ""
}
