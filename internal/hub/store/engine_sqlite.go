package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// sqliteEngine is the [engine] for SQLite. One process at a time may listen for
// commits. The others tell it of theirs by touching a file that it watches,
// which is what Ring does. That carries no topic and wakes every watcher, so the
// listener does not ring for its own commits.
type sqliteEngine struct {
	*sqlite.DB
	listenerLock *flock.Flock
	listening    atomic.Bool
}

func openSQLite(ctx context.Context, path string, access Access) (engine, error) {
	if access != Create {
		if err := requireFile(path); err != nil {
			return nil, err
		}
	}
	// What retention removes must not linger in free pages.
	db, err := sqlite.Open(ctx, path, hubSchema(), "secure_delete(1)")
	if err != nil {
		return nil, err
	}
	return &sqliteEngine{DB: db, listenerLock: flock.New(db.Path + ".serve")}, nil
}

func (e *sqliteEngine) write(ctx context.Context, durability sqlite.Durability, fn func(execer) ([]string, error)) error {
	var topics []string
	err := e.Write(ctx, durability, func(tx *sqlite.Tx) (err error) {
		topics, err = fn(tx)
		return err
	})
	if err != nil {
		return err
	}
	if len(topics) > 0 && !e.listening.Load() {
		if err := e.Ring(); err != nil {
			slog.Warn("saved, but a running hub may notice late", "error", err)
		}
	}
	return nil
}

// lockHub has nothing to do, since SQLite has one writer.
func (e *sqliteEngine) lockHub(context.Context, execer) error { return nil }

// rowLock is not needed either.
func (e *sqliteEngine) rowLock() string { return "" }

func (e *sqliteEngine) listen(ctx context.Context, w *watchers) error {
	alone, err := e.listenerLock.TryLock()
	if err != nil {
		return fmt.Errorf("lock %s: %w", e.listenerLock.Path(), err)
	}
	if !alone {
		return fault.New(fault.Conflict, "another wigwag serve is running on %s; "+
			"stop it, or use PostgreSQL to run several", e.Path)
	}
	e.listening.Store(true)
	// Any lease or upload is that of a dead process, so nobody need wait for it to run out.
	err = e.Write(ctx, sqlite.Relaxed, func(tx *sqlite.Tx) error {
		if _, err := tx.ExecContext(ctx, `UPDATE deliveries SET leased_until = 0`); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE files SET state = 'removed' WHERE state = 'arriving'`)
		return err
	})
	if err != nil {
		return fmt.Errorf("release what the last process held: %w", err)
	}
	return e.Watch(ctx, w.wakeAll)
}

// broadcast has nothing to do, since no other process can listen.
func (e *sqliteEngine) broadcast(context.Context, any) error { return nil }

func (e *sqliteEngine) snapshot(ctx context.Context) (*sql.Tx, error) { return e.Snapshot(ctx) }

// processKey is the same for all, since only the one that listens receives files.
func (e *sqliteEngine) processKey() int32 { return 0 }

// keptFree is the room that files leave. On a full disk, SQLite could not even delete the file that had filled it.
const keptFree = 8 << 20

func (e *sqliteEngine) checkRoom(ctx context.Context, db querier, bytes int64) error {
	free, err := durable.FreeSpace(filepath.Dir(e.Path))
	if err != nil {
		return err
	}
	file, err := os.Stat(e.Path)
	if err != nil {
		return err
	}
	// The file has pages that can be used again, and lacks those that are still in the log.
	const q = `SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`
	used, err := one(ctx, db, "measure the database", scanInt, q)
	if err != nil {
		return err
	}
	if free+uint64(file.Size()) < uint64(used+bytes+keptFree) {
		return fmt.Errorf("keep room for messages: %w", syscall.ENOSPC)
	}
	return nil
}

func (e *sqliteEngine) logBacklog(ctx context.Context) (int, error) { return e.LogBacklog(ctx) }

func (e *sqliteEngine) emptyLog(ctx context.Context) error {
	_, err := e.EmptyLogWithin(ctx, 40*time.Millisecond)
	return err
}

func (e *sqliteEngine) file() string { return e.Path }

func (e *sqliteEngine) check() error { return e.Check() }

func (e *sqliteEngine) close() error { return errors.Join(e.Close(), e.listenerLock.Close()) }
