// Package store keeps the hub in SQLite or PostgreSQL, with each query written
// once for both.
//
// Each owner has a sequence, from which every event draws the next number, its
// seq. All of an owner's data changes under that owner's lock, so the order of
// commits is the order of their seqs. Times are Unix milliseconds. A [Store] is safe for concurrent use.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
)

// ErrNotFound is returned by a look-up of one row that is not there.
var ErrNotFound = errors.New("not found")

//go:embed migrations/*.sql
var migrations embed.FS

func hubSchema() db.Schema {
	files, _ := fs.Sub(migrations, "migrations") // This fails only on a malformed name.
	return db.Schema{Table: "hub_schema", Migrations: files}
}

// engine is what differs between the two databases.
type engine interface {
	querier
	// write commits fn's work and tells other processes of the topics that it returns.
	write(ctx context.Context, durability sqlite.Durability, fn func(execer) (topics []string, err error)) error
	// lockHub excludes other callers of lockHub until the transaction ends.
	lockHub(ctx context.Context, tx execer) error
	// rowLock ends a SELECT whose rows nobody else may change until the transaction ends.
	rowLock() string
	// listen passes other processes' topics to w until ctx ends.
	listen(ctx context.Context, w *watchers) error
	// broadcast passes a note to the other processes that listen.
	broadcast(ctx context.Context, note any) error
	// snapshot starts a transaction that reads the database as it is at one moment.
	snapshot(ctx context.Context) (*sql.Tx, error)
	// processKey tells this process from others that are alive.
	processKey() int32
	// checkRoom fails if so many more bytes of files would leave the disk too full for messages.
	checkRoom(ctx context.Context, db querier, bytes int64) error
	// logBacklog counts the pages that wait in SQLite's write-ahead log.
	logBacklog(ctx context.Context) (int, error)
	// emptyLog empties SQLite's write-ahead log, unless a long read is in the way.
	emptyLog(ctx context.Context) error
	// file is the real path of a SQLite database, and empty for PostgreSQL.
	file() string
	// check fails if that file is no longer the one that was opened.
	check() error
	close() error
}

// Store is an open hub database. Its [Reader] sees what has been committed.
type Store struct {
	Reader
	engine   engine
	watchers watchers
	listens  atomic.Bool

	searchTurns turns

	stateDir string
	location dbLocation
	restored bool
	// record is told of each commit that advances an owner's sequence, under the
	// name timeline. By that, an older copy of the database is recognized later.
	record   record.Folder
	timeline string
}

// IsPostgres tells a PostgreSQL URL from the path of a SQLite file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Listen makes commits of other processes reach [Store.Watch], until ctx ends.
// Only one process at a time can listen to a SQLite file.
func (s *Store) Listen(ctx context.Context) error {
	if err := s.engine.listen(ctx, &s.watchers); err != nil {
		return err
	}
	s.listens.Store(true)
	go s.watchForSplit(ctx)
	return nil
}

// Ping fails if the database cannot be read, or is no longer the one that was opened.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.engine.check(); err != nil {
		return err
	}
	_, err := s.Settings(ctx)
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.engine.close() }

// Tx is a write to what one owner has. Its [Reader] sees its own changes.
type Tx struct {
	Reader
	db      execer
	engine  engine
	ownerID string
	// seq is the last number drawn from the owner's sequence.
	seq    int64
	topics []string
	// secrets are the revocations that go into the record just before the commit.
	secrets record.Changes
	// heads has the last seq of each owner who drew one. It goes into the record after the commit.
	heads map[string]int64
}

// Update runs fn under the owner's lock. What it did survives power loss, or,
// if it fails, is undone.
func (s *Store) Update(ctx context.Context, ownerID string, fn func(*Tx) error) error {
	return s.update(ctx, sqlite.Durable, ownerID, fn)
}

// UpdateUnsynced is [Store.Update] without the wait for the disk. It is for facts
// whose loss in a power cut costs at most a repeat.
//
// If fn adds an event, it is undone and runs again as an Update: a cursor that
// had passed a lost event would skip the one that takes its number.
func (s *Store) UpdateUnsynced(ctx context.Context, ownerID string, fn func(*Tx) error) error {
	err := s.update(ctx, sqlite.Relaxed, ownerID, func(tx *Tx) error {
		before := tx.seq
		if err := fn(tx); err != nil {
			return err
		}
		if tx.seq != before {
			return errNeedsDisk
		}
		return nil
	})
	if errors.Is(err, errNeedsDisk) {
		return s.Update(ctx, ownerID, fn)
	}
	return err
}

var errNeedsDisk = errors.New("an event must wait for the disk")

func (s *Store) update(ctx context.Context, durability sqlite.Durability, ownerID string, fn func(*Tx) error) error {
	return s.write(ctx, durability, func(tx *Tx) error { return tx.AsOwner(ctx, ownerID, fn) })
}

// AsOwner runs fn under the owner's lock. Call it inside [Store.UpdateOwners];
// the other kinds of update already hold that lock.
func (tx *Tx) AsOwner(ctx context.Context, ownerID string, fn func(*Tx) error) error {
	before, err := one(ctx, tx.db, "lock owner", scanInt, `SELECT seq FROM owners WHERE id = $1`+tx.engine.rowLock(), ownerID)
	if err != nil {
		return err
	}
	tx.ownerID, tx.seq = ownerID, before
	if err := fn(tx); err != nil {
		return err
	}
	if tx.seq == before {
		return nil // fn added no event.
	}
	tx.Announce(ownerID)
	tx.heads[ownerID] = tx.seq
	return tx.exec(ctx, "advance sequence", `UPDATE owners SET seq = $2 WHERE id = $1`, ownerID, tx.seq)
}

// write runs fn in a transaction, and wakes the watchers of what it announced.
func (s *Store) write(ctx context.Context, durability sqlite.Durability, fn func(*Tx) error) error {
	var tx *Tx
	err := s.engine.write(ctx, durability, func(db execer) ([]string, error) {
		tx = &Tx{Reader: Reader{db}, db: db, engine: s.engine, heads: map[string]int64{}}
		if err := fn(tx); err != nil {
			return nil, err
		}
		if err := s.location.recordRevocations(ctx, tx); err != nil {
			return nil, err
		}
		return tx.topics, nil
	})
	if err != nil {
		return err
	}
	for ownerID, seq := range tx.heads {
		s.record.AdvanceHead(ownerID, s.timeline, seq)
	}
	s.watchers.wake(tx.topics)
	return nil
}

// Announce wakes the watchers of topic after the commit.
func (tx *Tx) Announce(topic string) { tx.topics = append(tx.topics, topic) }

// exec runs a statement. what names the step in its error.
func (tx *Tx) exec(ctx context.Context, what, query string, args ...any) error {
	if _, err := tx.db.ExecContext(ctx, query, args...); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}
