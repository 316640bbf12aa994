package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

type querier = db.Querier

type execer interface {
	querier
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// Reader holds the queries that change nothing.
//
// Queries in this package say "LIMIT $1 + 0", because SQLite plans a query anew
// for each value of a bare parameter in a LIMIT.
type Reader struct{ q querier }

// all reads every row. what names the step in an error, and fields lists where a row's columns go.
func all[T any](ctx context.Context, q querier, what string, fields func(*T) []any, query string, args ...any) ([]T, error) {
	// No row can match such text. SQLite would find none, but PostgreSQL would fail.
	if slices.ContainsFunc(args, isUnstorableText) {
		return nil, nil
	}
	found, err := db.AllRows(ctx, q, fields, query, args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", what, err)
	}
	return found, nil
}

// isUnstorableText reports whether arg is a string with a NUL or with invalid UTF-8.
func isUnstorableText(arg any) bool {
	text, isString := arg.(string)
	return isString && (strings.ContainsRune(text, 0) || !utf8.ValidString(text))
}

// one reads the only row, or returns [ErrNotFound].
func one[T any](ctx context.Context, q querier, what string, fields func(*T) []any, query string, args ...any) (T, error) {
	var none T
	found, err := all(ctx, q, what, fields, query, args...)
	if err != nil {
		return none, err
	}
	if len(found) == 0 {
		return none, fmt.Errorf("%s: %w", what, ErrNotFound)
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
