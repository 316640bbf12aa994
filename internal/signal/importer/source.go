package importer

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// newestVersion is the latest format of signal-tools' database that can be imported.
const newestVersion = 2

// source is signal-tools' database, open for reading.
type source struct {
	db   *sql.DB
	path string
	// accountUUID says whose history it is, or is empty if signal-tools did not record that.
	accountUUID string
	// version is its format, or 0 if it has no tables.
	version int
}

// scratchDir holds a copy of the database while that is read.
func scratchDir(l label.Label) string { return filepath.Join(l.Dir, "importing") }

// withSource calls use with the database that signal-tools kept for l, and changes none of its files.
//
// Even a read-only SQLite writes side files, unless it is told that the database
// is immutable. But then it ignores the write-ahead log (WAL), which has the
// newest messages. So a database with a WAL is read from a copy.
func withSource(ctx context.Context, l label.Label, use func(source) error) (err error) {
	path := l.SignalToolsMirrorPath()
	file, options := path, "mode=ro&immutable=1"
	if hasWAL(path) {
		defer func() { err = errors.Join(err, os.RemoveAll(scratchDir(l))) }()
		options = "mode=ro"
		file, err = copyWithWAL(path, scratchDir(l))
		if err != nil {
			return err
		}
	}
	database, err := sqlite.OpenBare(file, options)
	if err != nil {
		return err
	}
	defer database.Close()
	opened, err := newSource(ctx, database, path)
	if err != nil {
		return err
	}
	return use(opened)
}

// newSource reads a database's format and account. It refuses a format that is too new.
func newSource(ctx context.Context, database *sql.DB, path string) (source, error) {
	s := source{db: database, path: path}
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&s.version); err != nil {
		return source{}, err
	}
	if s.version > newestVersion {
		return source{}, fault.New(fault.Conflict, "%s is from a newer signal-tools (format %d; wigwag reads up to %d), so it was not imported. "+
			"Update wigwag, or move that file away to do without its history.", s.path, s.version, newestVersion)
	}
	if s.version > 0 {
		const query = `SELECT coalesce(max(value), '') FROM meta WHERE key = 'account_uuid'`
		if err := s.db.QueryRowContext(ctx, query).Scan(&s.accountUUID); err != nil {
			return source{}, err
		}
	}
	return s, nil
}

func hasWAL(path string) bool {
	wal, err := os.Stat(path + "-wal")
	if err != nil {
		return false
	}
	return wal.Size() > 0
}

// copyWithWAL copies a database and its WAL into dir, which it empties first. It returns the copy's path.
func copyWithWAL(path, dir string) (string, error) {
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	copied := filepath.Join(dir, "copy")
	if err := copyFile(path, copied); err != nil {
		return "", err
	}
	if err := copyFile(path+"-wal", copied+"-wal"); err != nil {
		return "", err
	}
	return copied, nil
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

// eachRow is [db.EachRow] for a visit that can fail. It stops at the first failure, and returns it.
func eachRow[T any](ctx context.Context, from *sql.DB, query string, args []any, columns func(*T) []any, visit func(T) error) error {
	var visitErr error
	err := db.EachRow(ctx, from, columns, func(row T) bool {
		visitErr = visit(row)
		return visitErr == nil
	}, query, args...)
	if err != nil {
		return err
	}
	return visitErr
}
