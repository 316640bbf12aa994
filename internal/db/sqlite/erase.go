package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	driver "modernc.org/sqlite"
)

// codeBusy is SQLITE_BUSY. The low byte of an extended result code is its primary code.
const codeBusy = 5

// IsBusy reports whether err comes of waiting too long for another writer.
func IsBusy(err error) bool {
	e, ok := errors.AsType[*driver.Error](err)
	return ok && e.Code()&0xff == codeBusy
}

// Vacuum rewrites the database, leaving nothing of deleted rows in it after
// the next [DB.EmptyLog]. Every writer waits meanwhile.
func (d *DB) Vacuum(ctx context.Context) error {
	return d.withOwnConnection(func(pool *sql.DB) error {
		_, err := pool.ExecContext(ctx, "VACUUM")
		return err
	})
}

// EmptyLog moves the write-ahead log into the database and truncates it. It
// reports false if a reader was in the way.
func (d *DB) EmptyLog(ctx context.Context) (emptied bool, err error) {
	return d.EmptyLogWithin(ctx, 500*time.Millisecond)
}

// EmptyLogWithin is [DB.EmptyLog] with a limit on the wait for readers. Writers queue behind it meanwhile.
func (d *DB) EmptyLogWithin(ctx context.Context, wait time.Duration) (emptied bool, err error) {
	err = d.withOwnConnection(func(pool *sql.DB) error {
		if _, err := pool.ExecContext(ctx, fmt.Sprintf("PRAGMA busy_timeout = %d", wait.Milliseconds())); err != nil {
			return err
		}
		var busy, logged, moved int
		if err := pool.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &moved); err != nil {
			return err
		}
		emptied = busy == 0
		return nil
	})
	return emptied, err
}

// withOwnConnection lends a connection to work that cannot be part of a transaction.
func (d *DB) withOwnConnection(fn func(*sql.DB) error) error {
	pool, err := d.pool(1, "secure_delete(1)")
	if err != nil {
		return err
	}
	return errors.Join(fn(pool), pool.Close())
}
