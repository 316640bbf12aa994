package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

type querier = db.Querier

type execer interface {
	querier
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// Reader holds the queries that change nothing. They say "LIMIT $1 + 0",
// because SQLite plans a query anew for each value of a bare parameter there.
type Reader struct{ q querier }

// all reads every row. fields lists where a row's columns go.
func all[T any](ctx context.Context, q querier, what string, fields func(*T) []any, query string, args ...any) ([]T, error) {
	// PostgreSQL rejects such text where SQLite finds nothing. Neither holds any.
	for _, arg := range args {
		if text, ok := arg.(string); ok && (strings.ContainsRune(text, 0) || !utf8.ValidString(text)) {
			return nil, nil
		}
	}
	found, err := db.AllRows(ctx, q, fields, query, args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", what, err)
	}
	return found, nil
}

// one reads the only row, or returns [ErrNotFound].
func one[T any](ctx context.Context, q querier, what string, fields func(*T) []any, query string, args ...any) (T, error) {
	found, err := all(ctx, q, what, fields, query, args...)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s: %w", what, ErrNotFound)
	}
	if err != nil {
		var none T
		return none, err
	}
	return found[0], nil
}

// exists reports whether a query that selects 1 finds a row.
func exists(ctx context.Context, q querier, what, query string, args ...any) (bool, error) {
	found, err := all(ctx, q, what, scanInt, query, args...)
	return len(found) > 0, err
}

func scanInt(n *int64) []any     { return []any{n} }
func scanString(s *string) []any { return []any{s} }
