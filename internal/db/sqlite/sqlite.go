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
func Open(ctx context.Context, path string, schema db.Schema, pragmas ...string) (*DB, error) {
	d := &DB{}
	if err := d.open(ctx, path, schema, pragmas); err != nil {
		_ = d.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return d, nil
}

func (d *DB) open(ctx context.Context, path string, schema db.Schema, pragmas []string) (err error) {
	if err := CheckLog(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := CreatePrivate(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if d.Path, err = RealPath(path); err != nil {
		return err
	}

	// Without temp_store, each write that shares a commit would copy the pages it touches to a temporary file.
	pragmas = append(pragmas, "foreign_keys(1)", "temp_store(memory)")
	if d.writePool, err = d.pool(1, pragmas...); err != nil {
		return err
	}
	if d.readPool, err = d.pool(maxReaders, "query_only(1)"); err != nil {
		return err
	}
	d.lock = fileLock{flock.New(d.Path + ".lock")}
	if !d.isReady(ctx, schema) {
		if err := d.prepare(ctx, schema); err != nil {
			return err
		}
	}
	if d.guard, err = startGuard(d.Path); err != nil {
		return err
	}
	d.reads = &statements{source: d.readPool}
	d.writer = startWriter(d.writePool, d.guard)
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
func (d *DB) isReady(ctx context.Context, schema db.Schema) bool {
	if err := d.lock.Share(ctx); err != nil {
		return false
	}
	if err := schema.Require(ctx, d.readPool, goose.DialectSQLite3); err != nil {
		return false
	}
	var mode string
	if err := d.readPool.QueryRowContext(ctx, "PRAGMA journal_mode").Scan(&mode); err != nil {
		return false
	}
	if mode != "wal" {
		return false
	}
	inFile, err := readFileMark(d.Path)
	if err != nil {
		return false
	}
	return inFile.id != 0
}

// prepare migrates the database, gives it a [mark], and switches it to write-ahead logging.
func (d *DB) prepare(ctx context.Context, schema db.Schema) error {
	if err := schema.Ensure(ctx, d.writePool, goose.DialectSQLite3, d.lock); err != nil {
		return err
	}
	// These write to the file, so they wait until Ensure has accepted it as ours.
	if err := ensureMark(ctx, d.writePool, d.Path); err != nil {
		return err
	}
	return useWAL(ctx, d.writePool)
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

// fileURI is how every connection names its file. It adds fullfsync, without which macOS does not flush the drive's cache.
// Readers need that too: the last connection to close moves the log into the file, and then deletes the log.
func fileURI(path, options string) string {
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?_pragma=fullfsync(1)&" + options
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

func (d *DB) pool(size int, pragmas ...string) (*sql.DB, error) {
	// mode=rw does not create a file that has gone.
	options := url.Values{"mode": {"rw"}, "_pragma": append([]string{"busy_timeout(10000)"}, pragmas...)}
	connector, err := driver.NewConnector(fileURI(d.Path, options.Encode()))
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(guardedConnector{connector, d})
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

// QueryContext reads what has been committed. Once started, the query runs to its
// end even if ctx is cancelled, because watching ctx takes two goroutines, which
// cost more than a look-up. Mark a long query with [MayBeSlow] to have it stopped.
func (d *DB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := d.guard.knownLoss(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if ctx.Value(slowKey{}) == nil {
		ctx = context.WithoutCancel(ctx)
	}
	return d.reads.QueryContext(ctx, query, args...)
}

// Snapshot starts a read that sees the database at one moment. Roll it back when done.
func (d *DB) Snapshot(ctx context.Context) (*sql.Tx, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	return d.readPool.BeginTx(ctx, nil)
}

// Check fails if the files were moved, deleted, replaced or overwritten since
// they were opened. Every write does this by itself.
func (d *DB) Check() error { return d.guard.check() }

// Close waits for the writes under way and closes the database.
func (d *DB) Close() error {
	var errs []error
	pools := []*sql.DB{d.readPool, d.writePool}
	if d.writer != nil {
		errs = append(errs, d.writer.stop())
		// On Windows, an open log could not be deleted. It was only read, so closing it cannot fail to save anything.
		_ = d.guard.logFile.Close()
		// The last connection to close moves the log into the file, which a read-only
		// one cannot do. So the guard's closes last if the file is no longer ours.
		if d.guard.knownLoss() == nil {
			pools = []*sql.DB{d.guard.anchor, d.readPool, d.writePool}
		} else {
			pools = []*sql.DB{d.readPool, d.writePool, d.guard.anchor}
		}
	}
	for _, pool := range pools {
		if pool != nil {
			errs = append(errs, pool.Close())
		}
	}
	if d.lock.file != nil {
		errs = append(errs, d.lock.file.Close())
	}
	return errors.Join(errs...)
}

// fileLock is a [db.Lock] that the system releases when a process dies.
type fileLock struct{ file *flock.Flock }

func (l fileLock) Share(ctx context.Context) error {
	_, err := l.file.TryRLockContext(ctx, 10*time.Millisecond)
	return err
}
func (l fileLock) TryExclusive(context.Context) (bool, error) { return l.file.TryLock() }
func (l fileLock) Release(context.Context) error              { return l.file.Unlock() }
