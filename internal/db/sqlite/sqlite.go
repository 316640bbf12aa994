// Package sqlite opens a database file that several processes share.
//
// Reads use a pool. Writes go through one connection, and those that arrive
// together share one commit. If the files are moved or replaced meanwhile, all
// later work fails, and the new files are left alone. A [DB] is safe for concurrent use.
package sqlite

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

const maxReaders = 4

// DB is an open database.
type DB struct {
	// Path is the file's real path, after which its lock and bell are named.
	Path string

	lock      fileLock
	readPool  *sql.DB
	writePool *sql.DB
	reads     *statements
	writer    *writer
	guard     *guard
}

// Open opens or creates the database at path, private to the user, and
// migrates it. Each pragma, such as "secure_delete(1)", is set on the writer.
func Open(ctx context.Context, path string, s db.Schema, pragmas ...string) (*DB, error) {
	db := &DB{}
	if err := db.open(ctx, path, s, pragmas); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

func (database *DB) open(ctx context.Context, path string, s db.Schema, pragmas []string) (err error) {
	if err := CheckLog(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := CreatePrivate(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if database.Path, err = RealPath(path); err != nil {
		return err
	}

	// fullfsync makes a commit survive power loss on macOS too. Without temp_store,
	// each write that shares a commit would copy the pages it touches to a temporary file.
	if database.writePool, err = database.pool(1, append(pragmas, "foreign_keys(1)", "fullfsync(1)", "temp_store(memory)")...); err != nil {
		return err
	}
	if database.readPool, err = database.pool(maxReaders, "query_only(1)"); err != nil {
		return err
	}
	database.lock = fileLock{flock.New(database.Path + ".lock")}
	if !database.isReady(ctx, s) {
		if err := database.prepare(ctx, s); err != nil {
			return err
		}
	}
	if database.guard, err = startGuard(database.Path); err != nil {
		return err
	}
	database.reads, database.writer = &statements{source: database.readPool}, startWriter(database.writePool, database.guard)
	return nil
}

// RealPath is the absolute path of a file that exists, without symbolic links.
func RealPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// isReady reports whether there is nothing to prepare or refuse. It asks a
// reader, so that a process that only reads opens no connection for writing.
func (pool *DB) isReady(ctx context.Context, s db.Schema) bool {
	if err := pool.lock.Share(ctx); err != nil {
		return false
	}
	if err := s.Require(ctx, pool.readPool, goose.DialectSQLite3); err != nil {
		return false
	}
	var mode string
	if err := pool.readPool.QueryRowContext(ctx, "PRAGMA journal_mode").Scan(&mode); err != nil {
		return false
	}
	inFile, err := readFileMark(pool.Path)
	return err == nil && mode == "wal" && inFile.id != 0
}

func (pool *DB) prepare(ctx context.Context, s db.Schema) error {
	if err := s.Ensure(ctx, pool.writePool, goose.DialectSQLite3, pool.lock); err != nil {
		return err
	}
	// Only now, because these write to the file, which may have been refused.
	if err := ensureMark(ctx, pool.writePool, pool.Path); err != nil {
		return err
	}
	return useWAL(ctx, pool.writePool)
}

// CreatePrivate creates an empty file that only the user can read. SQLite
// gives its side files the same mode. It fails if the file exists.
func CreatePrivate(path string) error {
	// Closing a descriptor of an existing database would drop SQLite's locks.
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

// OpenBare opens a file with no lock, migration or writer. options is the query of SQLite's URI.
func OpenBare(path, options string) (*sql.DB, error) {
	return sql.Open("sqlite", fileURI(path, options))
}

func fileURI(path, options string) string {
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?" + options
}

// guardedConnector makes no connection to a file that has taken the place of ours.
type guardedConnector struct {
	sqldriver.Connector
	db *DB
}

func (c guardedConnector) Connect(ctx context.Context) (sqldriver.Conn, error) {
	// There is no guard yet while the database is being opened.
	if c.db.guard != nil {
		if err := c.db.guard.check(); err != nil {
			return nil, err
		}
	}
	return c.Connector.Connect(ctx)
}

func (db *DB) pool(size int, pragmas ...string) (*sql.DB, error) {
	// mode=rw does not create a file that has gone.
	options := url.Values{"mode": {"rw"}, "_pragma": append([]string{"busy_timeout(10000)"}, pragmas...)}
	connector, err := driver.NewConnector(fileURI(db.Path, options.Encode()))
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(guardedConnector{connector, db})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool, nil
}

// useWAL retries, since SQLite's busy timeout does not cover two processes
// that switch a new file at once.
func useWAL(ctx context.Context, pool *sql.DB) (err error) {
	for range 100 {
		if _, err = pool.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

type slowKey struct{}

// MayBeSlow marks a read that should stop when ctx ends.
func MayBeSlow(ctx context.Context) context.Context { return context.WithValue(ctx, slowKey{}, true) }

// QueryContext reads what has been committed. Once started it runs to its end, unless
// it [MayBeSlow]: watching ctx takes two goroutines, which cost more than a look-up.
func (db *DB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := db.guard.knownLoss(); err != nil {
		return nil, err
	}
	if ctx.Err() == nil && ctx.Value(slowKey{}) == nil {
		ctx = context.WithoutCancel(ctx)
	}
	return db.reads.QueryContext(ctx, query, args...)
}

// Snapshot starts a read that sees the database at one moment. Roll it back when done.
func (db *DB) Snapshot(ctx context.Context) (*sql.Tx, error) {
	if err := db.Check(); err != nil {
		return nil, err
	}
	return db.readPool.BeginTx(ctx, nil)
}

// Check fails if the files were moved, deleted, replaced or overwritten since
// they were opened. Every write does this by itself.
func (db *DB) Check() error { return db.guard.check() }

// Close waits for the writes under way and closes the database.
func (db *DB) Close() error {
	var errs []error
	pools := []*sql.DB{db.readPool, db.writePool}
	if db.writer != nil {
		errs = append(errs, db.writer.stop())
		// The last connection to close moves the log into the file, unless it is the anchor.
		if db.guard.knownLoss() == nil {
			pools = []*sql.DB{db.guard.anchor, db.readPool, db.writePool}
		} else {
			pools = []*sql.DB{db.readPool, db.writePool, db.guard.anchor}
		}
	}
	for _, pool := range pools {
		if pool != nil {
			errs = append(errs, pool.Close())
		}
	}
	if db.lock.file != nil {
		errs = append(errs, db.lock.file.Close())
	}
	return errors.Join(errs...)
}

// fileLock is a [schema.Lock] that the system releases when a process dies.
type fileLock struct{ file *flock.Flock }

func (l fileLock) Share(ctx context.Context) error {
	_, err := l.file.TryRLockContext(ctx, 10*time.Millisecond)
	return err
}
func (l fileLock) TryExclusive(context.Context) (bool, error) { return l.file.TryLock() }
func (l fileLock) Release(context.Context) error              { return l.file.Unlock() }
