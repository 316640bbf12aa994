package ask

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

// querier is a [mirror.Mirror] or a [mirror.Tx].
type querier = db.Querier

func all[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) (found []T, err error) {
	if found, err = db.AllRows(ctx, q, fields, query, args...); err != nil {
		return nil, fmt.Errorf("read requests: %w", err)
	}
	return found, nil
}

// first reads one row, or the zero value if there is none.
func first[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) (row T, err error) {
	found, err := all(ctx, q, fields, query, args...)
	if len(found) > 0 {
		row = found[0]
	}
	return row, err
}

func value[T any](ctx context.Context, q querier, query string, args ...any) (T, error) {
	return first(ctx, q, func(v *T) []any { return []any{v} }, query, args...)
}

// jsonOf encodes plain data, which cannot fail.
func jsonOf(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// jsonColumn scans JSON into what it points to.
type jsonColumn struct{ into any }

func (c jsonColumn) Scan(src any) error {
	text, _ := src.(string)
	return json.Unmarshal([]byte(text), c.into)
}
