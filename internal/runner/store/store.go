// Package store keeps what a runner must not forget: its agents and their keys,
// each chat's session, the turns that have begun and the posts that have yet to go out.
//
// It is one SQLite file that only the user can read. Any process may change the
// agents, and the one that runs them is told. A [Store] is safe for concurrent use.
package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open runner's file.
type Store struct{ db *sqlite.DB }

// Path is where the file lies in a state folder.
func Path(stateDir string) string { return filepath.Join(stateDir, "runner.db") }

// Open opens or creates the file in a state folder.
func Open(ctx context.Context, stateDir string) (*Store, error) {
	files, _ := fs.Sub(migrations, "migrations") // This fails only on a malformed name.
	// Answers pass through the outbox, and must not linger in free pages.
	opened, err := sqlite.Open(ctx, Path(stateDir), db.Schema{Table: "runner_schema", Migrations: files}, "secure_delete(1)")
	if err != nil {
		return nil, err
	}
	return &Store{db: opened}, nil
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// A statement is SQL with its arguments.
type statement struct {
	query string
	args  []any
}

func newStatement(query string, args ...any) statement { return statement{query, args} }

// write runs the statements in one commit. what names the step in an error.
func (s *Store) write(ctx context.Context, durability sqlite.Durability, what string, statements ...statement) error {
	err := s.db.Write(ctx, durability, func(tx *sqlite.Tx) error {
		for _, next := range statements {
			if _, err := tx.ExecContext(ctx, next.query, next.args...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s in %s: %w", what, s.db.Path, err)
	}
	return nil
}
