package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// Durability says what a finished write survives.
type Durability string

const (
	// Durable writes survive power loss.
	Durable Durability = "FULL"
	// Relaxed writes survive a crash of the process, and cost no fsync.
	Relaxed Durability = "NORMAL"
)

const (
	maxBatch = 128
	// checkFilesEvery is how often the files are checked while nothing is written.
	checkFilesEvery = time.Second
)

// ErrClosed is returned by a write that comes after [DB.Close].
var ErrClosed = errors.New("the database is closed")

// Tx is a write under way. It ignores the cancellation of contexts, because
// an interrupt would roll back the other writes that share its commit.
type Tx struct{ statements *statements }

func (tx *Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return tx.statements.QueryContext(context.WithoutCancel(ctx), query, args...)
}

func (tx *Tx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	ctx = context.WithoutCancel(ctx)
	stmt, err := tx.statements.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args...)
}

// Write runs fn alone among all writers and commits what it did, or nothing
// if it fails. Once fn has started, Write waits for the outcome whatever ctx does.
func (d *DB) Write(ctx context.Context, durability Durability, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j := &job{fn: fn, durability: durability, done: make(chan struct{})}
	select {
	case <-d.writer.turn:
		defer d.writer.endTurn()
		d.writer.lead(j)
		return j.err
	case d.writer.jobs <- j:
		<-j.done
		return j.err
	case <-d.writer.quit:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A job is one call of [DB.Write]. done is closed once err is final.
type job struct {
	fn         func(*Tx) error
	durability Durability
	err        error
	done       chan struct{}
}

// writer owns the writing connection. Whoever gets the turn writes for all who are
// waiting, so a write that comes alone is not handed to another goroutine and back.
type writer struct {
	// turn holds a token while nobody uses the connection. jobs is read only by whoever has taken that.
	turn chan struct{}
	jobs chan *job

	pool  *sql.DB
	guard *guard
	// rescued says that the log was moved into the file after the files were lost.
	rescued    bool
	tx         *Tx
	conn       *sql.Conn
	durability Durability
	quit       chan struct{}
	stop       func() error
}

func startWriter(pool *sql.DB, g *guard) *writer {
	w := &writer{pool: pool, guard: g, turn: make(chan struct{}, 1), jobs: make(chan *job), quit: make(chan struct{})}
	w.endTurn()
	var running sync.WaitGroup
	running.Go(w.watchFiles)
	w.stop = sync.OnceValue(func() error {
		close(w.quit)
		running.Wait()
		<-w.turn // It is never given back.
		w.checkFiles()
		if w.conn == nil {
			return nil
		}
		w.tx.statements.close()
		return w.conn.Close()
	})
	return w
}

// connect opens the writing connection, unless it is open. It is called at
// the first write, because many processes only read.
func (w *writer) connect() error {
	if w.conn != nil {
		return nil
	}
	conn, err := w.pool.Conn(context.Background())
	if err != nil {
		return err
	}
	w.conn = conn
	w.tx = &Tx{&statements{source: conn}}
	return nil
}

func (w *writer) endTurn() { w.turn <- struct{}{} }

// watchFiles checks the files regularly, until the writer stops.
func (w *writer) watchFiles() {
	ticker := time.NewTicker(checkFilesEvery)
	defer ticker.Stop()
	for {
		select {
		case <-w.quit:
			return
		case <-ticker.C:
			<-w.turn
			w.checkFiles()
			w.endTurn()
		}
	}
}

// lead commits first together with the writes that are waiting. Its caller has the turn.
func (w *writer) lead(first *job) {
	batch := w.gather(first)
	err := w.commit(batch)
	if err != nil {
		err = w.explain(err)
	}
	for _, j := range batch {
		if err != nil {
			j.err = err
		}
		close(j.done)
	}
}

// explain returns the loss of the files if that is what caused err, and otherwise err.
func (w *writer) explain(err error) error {
	w.checkFiles()
	return cmp.Or(w.guard.knownLoss(), err)
}

// checkFiles checks the files. If they are lost, it saves what can be saved at
// once, because the process may well be killed before it closes them.
func (w *writer) checkFiles() {
	_ = w.guard.check() // Only a loss matters here, and the guard keeps that.
	lost := w.guard.loss.Load()
	if lost == nil {
		return
	}
	// Our descriptors follow a moved file, and still reach a deleted log.
	if w.conn != nil && !lost.overwritten && !w.rescued {
		w.rescued = true
		if err := checkpoint(w.conn); err != nil {
			slog.Error("could not move the latest writes into the database's file", "error", err)
		}
	}
	w.guard.setLogAside()
}

// gather adds to first the writes that are already waiting, so that they share a commit.
func (w *writer) gather(first *job) []*job {
	batch := []*job{first}
	for len(batch) < maxBatch {
		select {
		case j := <-w.jobs:
			batch = append(batch, j)
		default:
			return batch
		}
	}
	return batch
}

// commit runs a batch in one transaction. A job that fails is rolled back alone,
// and keeps its error. An error that commit returns fails every job.
func (w *writer) commit(batch []*job) (err error) {
	if err := w.guard.knownLoss(); err != nil {
		return err
	}
	if err := w.connect(); err != nil {
		return err
	}
	durability := Relaxed
	if slices.ContainsFunc(batch, func(j *job) bool { return j.durability != Relaxed }) {
		durability = Durable
	}
	if durability != w.durability {
		// Never from the statement cache: this pragma acts when it is prepared.
		if _, err := w.conn.ExecContext(context.Background(), "PRAGMA synchronous = "+string(durability)); err != nil {
			return err
		}
		w.durability = durability
	}
	if err := w.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = w.exec("ROLLBACK")
		}
	}()
	if len(batch) == 1 {
		if err := w.call(batch[0]); err != nil {
			return err
		}
		return w.end()
	}
	for _, j := range batch {
		if err := w.exec("SAVEPOINT job"); err != nil {
			return err
		}
		if j.err = w.call(j); j.err != nil {
			// After some errors, such as a full disk, the whole transaction is gone.
			if err := w.exec("ROLLBACK TO job"); err != nil {
				return fmt.Errorf("a write in the same commit failed: %s: %w", j.err.Error(), err)
			}
		}
		if err := w.exec("RELEASE job"); err != nil {
			return err
		}
	}
	return w.end()
}

func (w *writer) end() error {
	return w.guard.commit(w.conn, w.tx)
}

// call runs one job, and turns its panic into an error: the job's caller may be on
// another goroutine, and could not recover it.
func (w *writer) call(j *job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return j.fn(w.tx)
}

func (w *writer) exec(statement string) error {
	_, err := w.tx.ExecContext(context.Background(), statement)
	return err
}
