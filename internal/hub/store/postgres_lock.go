package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// These are the arguments of our PostgreSQL advisory locks. The first number spells "wigw".
const (
	// schemaLockKeys is shared by every running process, and held alone by one that migrates.
	schemaLockKeys = "2003396471, 1"
	// hubLockKeys is held by a transaction that changes what no single owner has.
	hubLockKeys = "2003396471, 2"
	// mailboxLockKeys is held by the one process that reads the mailbox.
	mailboxLockKeys = "2003396471, 100"
	// processLockClass goes with a key of each process's own. All its connections share that lock, which shows that it is alive.
	processLockClass = "2003396472"
)

// advisoryLock is the lock on the schema that package db needs for migrating. It ends with its connection.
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
