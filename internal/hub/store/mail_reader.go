package store

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
)

// lockMailbox waits for the lock. The server ends a holder whose heartbeat has stopped.
const lockMailbox = `SET statement_timeout = 0; SET lock_timeout = 0; SET idle_session_timeout = '30s';
	SELECT pg_advisory_lock(` + mailboxLockKeys + `)`

// AsMailReader waits until no other process reads the mailbox, and runs read. If
// the lock is lost, read's context ends, and read runs again once the lock is back.
func (s *Store) AsMailReader(ctx context.Context, read func(context.Context) error) error {
	postgres, isPostgres := s.engine.(*postgresEngine)
	if !isPostgres {
		return read(ctx) // Only one process serves a SQLite file.
	}
	for {
		conn, err := postgres.awaitSession(ctx, lockMailbox)
		if err != nil {
			return err
		}
		lost, err := whileConnected(ctx, conn, read)
		shouldReconnect := lost && ctx.Err() == nil
		if !shouldReconnect {
			return err
		}
	}
}

// whileConnected runs fn with a context that ends with conn, and then closes conn.
// lost says that this context had ended by the time that fn returned.
func whileConnected(ctx context.Context, conn *pgx.Conn, fn func(context.Context) error) (lost bool, err error) {
	defer conn.Close(context.WithoutCancel(ctx))
	var watching sync.WaitGroup
	defer watching.Wait()
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()
	watching.Go(func() {
		defer disconnect()
		// No notification is sent here, so this returns only when the connection fails or fn has returned.
		_, _ = nextNotification(connected, conn)
	})
	err = fn(connected)
	return connected.Err() != nil, err
}
