package mirror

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

func all[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) (found []T, err error) {
	err = each(ctx, q, fields, func(row T) bool { found = append(found, row); return true }, query, args...)
	return found, err
}

// value reads one column of the first row, or the zero value if there is none.
func value[T any](ctx context.Context, q querier, query string, args ...any) (first T, err error) {
	err = each(ctx, q, column[T], func(row T) bool { first = row; return false }, query, args...)
	return first, err
}

func column[T any](v *T) []any { return []any{v} }

// page cuts rows to limit, and says whether there were more.
func page[T any](rows []T, limit int) ([]T, bool) {
	return rows[:max(0, min(limit, len(rows)))], len(rows) > limit
}

// jsonOf encodes plain data, which cannot fail.
func jsonOf(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// jsonList encodes a list for json_each, to which null would be one element.
func jsonList[T any](list []T) string { return jsonOf(append([]T{}, list...)) }

// stored is a [Content] in a column, where no content is the empty string.
type stored struct{ Content }

func (s *stored) Scan(src any) error {
	s.Content = Content{}
	if text, _ := src.(string); text != "" {
		return json.Unmarshal([]byte(text), &s.Content)
	}
	return nil
}

func (c Content) encode() string {
	if c.isEmpty() {
		return ""
	}
	return jsonOf(c)
}

func (c Content) isEmpty() bool {
	return c.Text == "" && len(c.Files)+len(c.Previews)+len(c.Cards) == 0 && c.Poll == nil && !c.Sticker && c.Unsupported == ""
}
