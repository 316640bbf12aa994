package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	mathrand "math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	maxPostgresConnections = 16
	postgresTimeout        = 10 * time.Second

	// maxWriteTime bounds a transaction, which its caller's context does not.
	maxWriteTime = 5 * time.Minute

	// sessionSettings keep a replica that froze or vanished from holding its locks
	// for long, and make a commit wait for the disk even where the server would not.
	// A shorter timeout, from the server or the URL, stands.
	sessionSettings = `SELECT set_config('idle_in_transaction_session_timeout', '15s', false)
		WHERE current_setting('idle_in_transaction_session_timeout')::interval NOT BETWEEN '1ms' AND '15s';
		SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET tcp_user_timeout = '30s';
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`
	// noIdleTimeout lifts the first of those for a transaction that waits on a file, as a backup does.
	noIdleTimeout = `SET LOCAL idle_in_transaction_session_timeout = 0`
)

// postgresEngine is the [engine] for PostgreSQL, which any number of processes may serve at once.
type postgresEngine struct {
	*sql.DB
	config *pgx.ConnConfig
	// instance tells this process's notifications from those of others.
	instance string
	// process is the key of its lock in processLockClass.
	process int32
	lock    advisoryLock
	// version is the schema's, once it is prepared.
	version atomic.Int64
	// outageEnded is when the listener last got through again, in Unix nanoseconds.
	outageEnded atomic.Int64
}

func openPostgres(ctx context.Context, url string, access Access) (engine, error) {
	e, err := dialPostgres(ctx, url)
	if err != nil {
		return nil, err
	}
	if access != Create {
		if err := e.requireTables(ctx); err != nil {
			_ = e.close()
			return nil, err
		}
	}
	if err := e.prepare(ctx); err != nil {
		_ = e.close()
		return nil, err
	}
	return e, nil
}

// requireTables fails with [ErrNoHub] if the database has none of the hub's tables.
func (e *postgresEngine) requireTables(ctx context.Context) error {
	var found bool
	if err := e.lock.conn.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, hubSchema().Table).Scan(&found); err != nil {
		return fmt.Errorf("look for the hub's tables: %w", err)
	}
	if !found {
		return ErrNoHub
	}
	return nil
}

// dialPostgres connects, and changes nothing.
func dialPostgres(ctx context.Context, url string) (*postgresEngine, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// pgx's message may quote a password.
		return nil, fault.Invalid("the PostgreSQL URL cannot be read; write it as postgres://user:password@host:5432/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresTimeout
	}
	e := &postgresEngine{config: config, instance: rand.Text(), process: mathrand.Int32()}
	e.lock.conn, err = e.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w; check that PostgreSQL runs and that its URL is right", err)
	}
	e.DB = stdlib.OpenDB(*config, stdlib.OptionAfterConnect(e.setUpPooledConnection), stdlib.OptionShouldPing(e.mayBeDead))
	e.SetMaxOpenConns(maxPostgresConnections)
	e.SetMaxIdleConns(maxPostgresConnections)
	return e, nil
}

// prepare checks that the server can hold a hub, and creates or migrates the tables.
func (e *postgresEngine) prepare(ctx context.Context) error {
	if encoding := e.lock.conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fault.Invalid("the PostgreSQL database has the encoding %s; create one with ENCODING 'UTF8'", encoding)
	}
	// The mailbox's lock needs this setting, which came with version 14.
	if _, err := e.lock.conn.Exec(ctx, `SET idle_session_timeout = 0`); err != nil {
		return fmt.Errorf("%w; wigwag needs PostgreSQL 14 or later", err)
	}
	if err := hubSchema().Ensure(ctx, e.DB, goose.DialectPostgres, e.lock); err != nil {
		return err
	}
	var version int64
	err := e.QueryRowContext(ctx, hubSchema().VersionQuery()).Scan(&version)
	e.version.Store(version)
	return err
}

// connect opens a connection outside the pool.
func (e *postgresEngine) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return nil, err
	}
	return conn, e.setUpConnection(ctx, conn)
}

// setUpConnection readies a new connection, or closes it. A restart of PostgreSQL
// frees the schema lock, so each connection takes it again and checks that
// nobody migrated meanwhile.
func (e *postgresEngine) setUpConnection(ctx context.Context, conn *pgx.Conn) (err error) {
	defer func() {
		if err != nil {
			_ = conn.Close(ctx)
		}
	}()
	prepared := e.version.Load()
	if _, err := conn.Exec(ctx, sessionSettings); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared(`+processLockClass+`, $1)`, e.process); err != nil {
		return err
	}
	if prepared == 0 {
		return nil // The schema is still to be prepared, which takes the lock itself.
	}
	if err := (advisoryLock{conn}).Share(ctx); err != nil {
		return err
	}
	var found int64
	if err := conn.QueryRow(ctx, hubSchema().VersionQuery()).Scan(&found); err != nil {
		return err
	}
	if found == prepared {
		return nil
	}
	return fmt.Errorf("the database went from format %d to %d while this wigwag was cut off from it; stop this one, and start the wigwag that changed it", prepared, found)
}

// setUpPooledConnection also limits the wait for a lock, unless the server or the URL has.
// The limit outlasts the 15 s for which a replica that froze keeps its locks.
func (e *postgresEngine) setUpPooledConnection(ctx context.Context, conn *pgx.Conn) error {
	if err := e.setUpConnection(ctx, conn); err != nil {
		return err
	}
	_, err := conn.Exec(ctx, `SELECT set_config('lock_timeout', '40s', false) WHERE current_setting('lock_timeout') = '0'`)
	if err != nil {
		_ = conn.Close(ctx)
	}
	return err
}

// mayBeDead picks the pooled connections that are pinged before use: those that
// have been idle for a while, and those from before an outage.
func (e *postgresEngine) mayBeDead(_ context.Context, c stdlib.ShouldPingParams) bool {
	sinceOutage := time.Since(time.Unix(0, e.outageEnded.Load()))
	return c.IdleDuration > time.Second || c.IdleDuration > sinceOutage
}

func (e *postgresEngine) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	rows, err := e.DB.QueryContext(ctx, query, args...)
	return rows, markOutage(err)
}

func (e *postgresEngine) write(ctx context.Context, durability sqlite.Durability, fn func(execer) ([]string, error)) (err error) {
	defer func() { err = markOutage(err) }()
	if err := ctx.Err(); err != nil {
		return err
	}
	// The caller cannot cancel the commit: one that is cut short may still happen,
	// and then no watcher in this process would be woken.
	uncancelled, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxWriteTime)
	defer cancel()
	// The owner's lock orders the writes, and each statement after it must see the last one.
	tx, err := e.BeginTx(uncancelled, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	if durability == sqlite.Relaxed {
		if _, err := tx.ExecContext(ctx, `SET LOCAL synchronous_commit = off`); err != nil {
			return fmt.Errorf("relax commit: %w", err)
		}
	}
	topics, err := fn(tx)
	if err != nil {
		return err
	}
	if len(topics) > 0 {
		if err := e.notify(ctx, tx, topics); err != nil {
			return fmt.Errorf("notify: %w", err)
		}
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

func (e *postgresEngine) lockHub(ctx context.Context, tx execer) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(`+hubLockKeys+`)`)
	return err
}

// rowLock is the lock that an UPDATE takes, which lets others still add rows that refer to these.
func (e *postgresEngine) rowLock() string { return ` FOR NO KEY UPDATE` }

func (e *postgresEngine) snapshot(ctx context.Context) (*sql.Tx, error) {
	tx, err := e.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, noIdleTimeout); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

func (e *postgresEngine) processKey() int32 { return e.process }

// checkRoom cannot see the server's disk.
func (e *postgresEngine) checkRoom(context.Context, querier, int64) error { return nil }

// logBacklog has none to count, since no read holds up PostgreSQL's checkpoints.
func (e *postgresEngine) logBacklog(context.Context) (int, error) { return 0, nil }

// emptyLog leaves erased rows to PostgreSQL's vacuum.
func (e *postgresEngine) emptyLog(context.Context) error { return nil }

func (e *postgresEngine) file() string { return "" }

func (e *postgresEngine) check() error { return nil }

func (e *postgresEngine) close() error {
	_ = e.lock.conn.Close(context.Background())
	return e.Close()
}
