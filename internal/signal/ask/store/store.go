// Package store holds all the SQL of asking on Signal. Its tables, named ask_*, are in the mirror's
// file, so that a reply is matched in the commit that ingests it, and an approval is spent in the
// commit that journals its write. Their schema is among the mirror's migrations.
//
// A lookup that finds nothing returns the zero value and no error. Times are Unix milliseconds.
package store

import (
	"context"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Reader runs queries under one context. Like a [mirror.Tx], it is made for one call and not kept.
type Reader struct {
	ctx context.Context
	db  db.Querier
}

// Read returns a reader of what has been committed.
func Read(ctx context.Context, m *mirror.Mirror) Reader { return Reader{ctx: ctx, db: m} }

// Tx is a write under way. Its Reader sees the write's own changes.
type Tx struct {
	Reader
	// Mirror is the same transaction, for the mirror's own tables.
	Mirror mirror.Tx
}

// Join takes part in a transaction that the mirror has begun.
func Join(tx mirror.Tx) Tx { return Tx{Reader: Reader{ctx: tx.Context(), db: tx}, Mirror: tx} }

// Update commits what change does. It may call change more than once.
func Update(ctx context.Context, m *mirror.Mirror, change func(Tx) error) error {
	return m.Update(ctx, func(tx mirror.Tx) error { return change(Join(tx)) })
}

// Now is the time of the write.
func (tx Tx) Now() int64 { return tx.Mirror.Now() }

func (tx Tx) exec(query string, args ...any) error { return tx.Mirror.Exec(query, args...) }

// erase is exec for a statement that may remove somebody's text, which the mirror then clears from the disk.
func (tx Tx) erase(query string, args ...any) error { return tx.Mirror.Erase(query, args...) }

// all reads every row. fields lists where a row's columns go.
func all[T any](r Reader, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.AllRows(r.ctx, r.db, fields, query, args...)
	if err != nil {
		return nil, fmt.Errorf("read requests: %w", err)
	}
	return rows, nil
}

// first reads one row, or the zero value if there is none.
func first[T any](r Reader, fields func(*T) []any, query string, args ...any) (T, error) {
	var none T
	rows, err := all(r, fields, query, args...)
	if err != nil {
		return none, err
	}
	if len(rows) == 0 {
		return none, nil
	}
	return rows[0], nil
}

// value is [first] for a row of one column.
func value[T any](r Reader, query string, args ...any) (T, error) {
	return first(r, oneColumn[T], query, args...)
}

func oneColumn[T any](v *T) []any { return []any{v} }
