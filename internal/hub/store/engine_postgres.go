package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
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

	// The first key of our advisory locks spells "wigw".
	schemaLockKeys = "2003396471, 1"
	hubLockKeys    = "2003396471, 2"

	// sessionSettings keep a replica that froze or vanished from holding its locks
	// for long, and make a commit wait for the disk even where the server would not.
	// A shorter timeout, from the server or the URL, stands.
	sessionSettings = `SELECT set_config('idle_in_transaction_session_timeout', '15s', false)
		WHERE current_setting('idle_in_transaction_session_timeout')::interval NOT BETWEEN '1ms' AND '15s';
		SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET tcp_user_timeout = '30s';
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`
	// mayIdle is for a transaction that waits on a file.
	mayIdle = `SET LOCAL idle_in_transaction_session_timeout = 0`
)

type postgresEngine struct {
	*sql.DB
	config   *pgx.ConnConfig
	instance string
	lock     advisoryLock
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
		err = e.requireTables(ctx)
	}
	if err == nil {
		err = e.prepare(ctx)
	}
	if err != nil {
		_ = e.close()
		return nil, err
	}
	return e, nil
}

// requireTables fails with [ErrNoHub] where preparing would make the first ones.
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
	e := &postgresEngine{config: config, instance: rand.Text()}
	if e.lock.conn, err = e.connect(ctx); err != nil {
		return nil, fmt.Errorf("%w; check that PostgreSQL runs and that its URL is right", err)
	}
	e.DB = stdlib.OpenDB(*config, stdlib.OptionAfterConnect(e.join), stdlib.OptionShouldPing(e.mayBeDead))
	e.SetMaxOpenConns(maxPostgresConnections)
	e.SetMaxIdleConns(maxPostgresConnections)
	return e, nil
}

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
	return conn, e.join(ctx, conn)
}

// join readies a new connection, or closes it. A restart of PostgreSQL frees the
// schema lock, so each takes it again and checks that nobody migrated meanwhile.
func (e *postgresEngine) join(ctx context.Context, conn *pgx.Conn) (err error) {
	defer func() {
		if err != nil {
			_ = conn.Close(ctx)
		}
	}()
	prepared := e.version.Load()
	if _, err := conn.Exec(ctx, sessionSettings); err != nil || prepared == 0 {
		return err
	}
	if err := (advisoryLock{conn}).Share(ctx); err != nil {
		return err
	}
	var found int64
	if err := conn.QueryRow(ctx, hubSchema().VersionQuery()).Scan(&found); err != nil || found == prepared {
		return err
	}
	return fmt.Errorf("the database went from format %d to %d while this wigwag was cut off from it; stop this one, and start the wigwag that changed it", prepared, found)
}

// mayBeDead picks the pooled connections that are tried before use: the idle, and those from before an outage.
func (e *postgresEngine) mayBeDead(_ context.Context, c stdlib.ShouldPingParams) bool {
	return c.IdleDuration > min(time.Second, time.Since(time.Unix(0, e.outageEnded.Load())))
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
	// A commit that is cut short may still happen, and then nobody here would be woken.
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Minute)
	defer cancel()
	// The owner's lock orders the writes, and each statement after it must see the last one.
	tx, err := e.BeginTx(lasting, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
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

func (e *postgresEngine) snapshot(ctx context.Context) (*sql.Tx, error) {
	tx, err := e.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, mayIdle); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

func (e *postgresEngine) file() string { return "" }

func (e *postgresEngine) check() error { return nil }

func (e *postgresEngine) close() error {
	_ = e.lock.conn.Close(context.Background())
	return e.Close()
}

// advisoryLock is a schema lock that ends with its connection.
type advisoryLock struct{ conn *pgx.Conn }

func (l advisoryLock) Share(ctx context.Context) error {
	_, err := l.conn.Exec(ctx, `SELECT pg_advisory_lock_shared(`+schemaLockKeys+`)`)
	return err
}

func (l advisoryLock) TryExclusive(ctx context.Context) (got bool, err error) {
	err = l.conn.QueryRow(ctx, `SELECT pg_try_advisory_lock(`+schemaLockKeys+`)`).Scan(&got)
	return got, err
}

func (l advisoryLock) Release(ctx context.Context) error {
	_, err := l.conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
	return err
}
