package sqlite

import (
	"context"
	"database/sql"
	"sync"
)

// statements prepares each query once, since parsing costs more than running.
// Queries must therefore come from a fixed set, with values as arguments.
type statements struct {
	source interface {
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	prepared sync.Map
}

func (s *statements) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if stmt, ok := s.prepared.Load(query); ok {
		return stmt.(*sql.Stmt), nil
	}
	fresh, err := s.source.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	stmt, raced := s.prepared.LoadOrStore(query, fresh)
	if raced {
		_ = fresh.Close()
	}
	return stmt.(*sql.Stmt), nil
}

func (s *statements) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := s.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args...)
}

func (s *statements) close() {
	for _, stmt := range s.prepared.Range {
		_ = stmt.(*sql.Stmt).Close()
	}
}
