// Package mirror keeps a local SQLite copy of one Signal account's chats.
//
// Events give the same state in any order and however often they come, so
// callers may replay after a crash. What is deleted or expired is hidden at
// once, and erased from disk by the next [Mirror.Scrub]. Any number of processes
// may have a mirror open, and a [Mirror] is safe for concurrent use.
package mirror

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

//go:embed migrations/*.sql
var migrations embed.FS

func schema() db.Schema {
	files, _ := fs.Sub(migrations, "migrations") // Only a malformed name can fail.
	return db.Schema{Table: "mirror_version", Migrations: files}
}

// busyTries is how often a write waits for the lock, for ten seconds each time.
// Together they outlast the vacuum of a large mirror.
const busyTries = 30

// Mirror is an open mirror.
type Mirror struct {
	db      *sqlite.DB
	options Options
	// close closes db, or hands the mirror back to its [Keeper].
	close func() error
	// attachments is nil until [Mirror.JoinLongTexts].
	attachments Attachments
	// scrubbing lets one [Mirror.Scrub] run at a time.
	scrubbing sync.Mutex
}

// Open opens or creates the mirror at path.
func Open(ctx context.Context, path string, options Options) (*Mirror, error) {
	const (
		zeroDeletedText = "secure_delete(1)"
		cacheOf16MB     = "cache_size(-16000)"
	)
	pool, err := sqlite.Open(ctx, path, schema(), zeroDeletedText, cacheOf16MB)
	if err != nil {
		return nil, err
	}
	m := &Mirror{db: pool, options: options.withDefaults(), close: pool.Close}
	if err := m.completeIndex(ctx); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// OpenExisting is [Open], but gives a [fault.NotFound] if there is no mirror.
func OpenExisting(ctx context.Context, path string, options Options) (*Mirror, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		// A write-ahead log without its database means that the file was moved away, not that there never was one.
		if err := sqlite.CheckLog(path); err != nil {
			return nil, err
		}
		return nil, errNeverRun
	}
	return Open(ctx, path, options)
}

var errNeverRun = fault.New(fault.NotFound, "This account has received nothing yet. %s can start receiving with `wigwag service install` or `wigwag sync`.", fault.TheUser)

// Close waits for the writes under way and closes the mirror.
func (m *Mirror) Close() error { return m.close() }

// Checkpoint moves the log into the mirror's file, unless a reader is in the way.
// [Mirror.Close] does that too, but only if no other process has the mirror open.
func (m *Mirror) Checkpoint(ctx context.Context) error {
	_, err := m.db.EmptyLog(ctx)
	return err
}

// Watch calls changed after each later write by any process, until ctx ends.
func (m *Mirror) Watch(ctx context.Context, changed func()) error { return m.db.Watch(ctx, changed) }

func (m *Mirror) now() int64 { return m.options.Now().UnixMilli() }

// write commits what fn does, and then wakes every [Mirror.Watch]. It may call fn more than once.
func (m *Mirror) write(ctx context.Context, fn func(*batch) error) error {
	if err := m.writeQuietly(ctx, fn); err != nil {
		return err
	}
	if err := m.db.Ring(); err != nil {
		slog.Warn("saved, but other processes may notice late", "error", err)
	}
	return nil
}

// writeQuietly is [Mirror.write] for changes that no read shows. It wakes nobody.
func (m *Mirror) writeQuietly(ctx context.Context, fn func(*batch) error) (err error) {
	for range busyTries {
		err = m.db.Write(ctx, sqlite.Durable, func(tx *sqlite.Tx) error { return m.runBatch(ctx, tx, fn) })
		if !sqlite.IsBusy(err) {
			break
		}
	}
	return err
}
