package importer

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

const newestVersion = 2

// source is signal-tools' database, open for reading.
type source struct {
	db            *sql.DB
	path, account string
	version       int
}

func scratchDir(l label.Label) string { return filepath.Join(l.Dir, "importing") }

// read opens l's old database for fn.
//
// Even a read-only SQLite writes side files, unless told that the database is
// immutable, and then it ignores the WAL. So one with a WAL is read from a copy.
func read(ctx context.Context, l label.Label, fn func(source) error) (err error) {
	s := source{path: l.SignalToolsMirrorPath()}
	file, options := s.path, "mode=ro&immutable=1"
	if wal, statErr := os.Stat(s.path + "-wal"); statErr == nil && wal.Size() > 0 {
		file, options = filepath.Join(scratchDir(l), "copy"), "mode=ro"
		defer func() { err = errors.Join(err, os.RemoveAll(scratchDir(l))) }()
		if err := errors.Join(os.RemoveAll(scratchDir(l)), os.Mkdir(scratchDir(l), 0o700)); err != nil {
			return err
		}
		if err := errors.Join(copyFile(s.path, file), copyFile(s.path+"-wal", file+"-wal")); err != nil {
			return err
		}
	}
	if s.db, err = sqlite.OpenBare(file, options); err != nil {
		return err
	}
	defer s.db.Close()
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&s.version); err != nil {
		return err
	}
	if s.version > newestVersion {
		return fault.New(fault.Conflict, "%s is from a newer signal-tools (format %d; wigwag reads up to %d), so it was not imported. "+
			"Update wigwag, or move that file away to do without its history.", s.path, s.version, newestVersion)
	}
	if s.version > 0 {
		const query = `SELECT coalesce(max(value), '') FROM meta WHERE key = 'account_uuid'`
		if err := s.db.QueryRowContext(ctx, query).Scan(&s.account); err != nil {
			return err
		}
	}
	return fn(s)
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// each scans one row after another into columns, and calls fn.
func (s source) each(ctx context.Context, query string, args, columns []any, fn func() error) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := fn(); err != nil {
			return err
		}
	}
	return rows.Err()
}
