package db

import (
	"context"
	"database/sql"
)

// Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// EachRow visits rows until visit returns false. fields lists where a row's columns go.
// visit must not query, since it holds one of the few connections.
// Errors are the driver's, for the caller to name.
func EachRow[T any](ctx context.Context, q Querier, fields func(*T) []any, visit func(T) bool, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var row, blank T
	targets := fields(&row)
	for rows.Next() {
		// Without this, a column of JSON would be decoded over the last row's list.
		row = blank
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if !visit(row) {
			return nil
		}
	}
	return rows.Err()
}

// AllRows reads every row.
func AllRows[T any](ctx context.Context, q Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var found []T
	collect := func(row T) bool {
		found = append(found, row)
		return true
	}
	if err := EachRow(ctx, q, fields, collect, query, args...); err != nil {
		return nil, err
	}
	return found, nil
}
