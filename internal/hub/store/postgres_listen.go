package store

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	notifyChannel   = "wigwag"
	listenStatement = `LISTEN ` + broadcastChannel + `; LISTEN ` + notifyChannel
	// maxNotifyPayload is just below PostgreSQL's limit, in bytes.
	maxNotifyPayload = 7900

	reconnectPause = 250 * time.Millisecond
	// heartbeat is how long the connection may be silent before it is pinged.
	heartbeat = 5 * time.Second
)

// notify tells other processes of topics when tx commits. The payload is the
// sender and then the topics. If that is too long, it is the sender alone, which
// wakes every watcher.
func (e *postgresEngine) notify(ctx context.Context, tx execer, topics []string) error {
	payload := e.instance + " " + strings.Join(topics, " ")
	if len(payload) > maxNotifyPayload {
		payload = e.instance
	}
	_, err := tx.ExecContext(ctx, `SELECT pg_notify($1, $2)`, notifyChannel, payload)
	return err
}

func (e *postgresEngine) listen(ctx context.Context, w *watchers) error {
	// This process may be taking the place of one that died while it received a file.
	const abandon = `UPDATE files SET state = 'removed'
		WHERE CASE WHEN state = 'arriving' THEN pg_try_advisory_xact_lock(` + processLockClass + `, CAST(process AS INTEGER)) END`
	if _, err := e.ExecContext(ctx, abandon); err != nil {
		return fmt.Errorf("give up the uploads of dead processes: %w", err)
	}
	conn, err := e.session(ctx, listenStatement)
	if err != nil {
		return fmt.Errorf("listen to PostgreSQL: %w", err)
	}
	go e.keepRelaying(ctx, conn, w)
	return nil
}

// keepRelaying relays notifications until ctx ends, and reconnects after each outage.
func (e *postgresEngine) keepRelaying(ctx context.Context, conn *pgx.Conn, w *watchers) {
	for {
		err := e.relay(ctx, conn, w)
		_ = conn.Close(ctx)
		if ctx.Err() != nil {
			return
		}
		slog.Warn("lost PostgreSQL; calls fail until it is back", "error", err)
		conn, err = e.awaitSession(ctx, listenStatement)
		if err != nil {
			return
		}
		slog.Info("PostgreSQL is back")
		e.outageEnded.Store(time.Now().UnixNano())
		w.wakeAll() // Whatever was announced meanwhile has been missed.
		w.reportMissedNotes()
	}
}

// relay wakes the watchers of other processes' topics and delivers their notes, until the connection fails.
func (e *postgresEngine) relay(ctx context.Context, conn *pgx.Conn, w *watchers) error {
	var notes noteJoiner
	for {
		notification, err := nextNotification(ctx, conn)
		if err != nil {
			return err
		}
		sender, content, _ := strings.Cut(notification.Payload, " ")
		switch {
		case sender == e.instance:
			// Our own commit has already woken our watchers.
		case notification.Channel == broadcastChannel:
			if note, complete := notes.add(content); complete {
				w.deliver(note)
			}
		case content == "":
			w.wakeAll()
		default:
			w.wake(strings.Fields(content))
		}
	}
}

// session opens a connection of its own, on which statement has run.
func (e *postgresEngine) session(ctx context.Context, statement string) (*pgx.Conn, error) {
	conn, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, statement); err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// awaitSession is session, repeated until PostgreSQL is back. It fails only when ctx ends.
func (e *postgresEngine) awaitSession(ctx context.Context, statement string) (*pgx.Conn, error) {
	logged := time.Now()
	for {
		conn, err := e.session(ctx, statement)
		if err == nil {
			return conn, nil
		}
		if !loop.Sleep(ctx, reconnectPause) {
			return nil, ctx.Err()
		}
		if time.Since(logged) > time.Minute {
			slog.Warn("still cannot use PostgreSQL", "error", err)
			logged = time.Now()
		}
	}
}

// nextNotification waits for a notification. It pings a silent connection, since a
// failover can end one without any error.
func nextNotification(ctx context.Context, conn *pgx.Conn) (*pgconn.Notification, error) {
	for {
		waitCtx, cancel := context.WithTimeout(ctx, heartbeat)
		notification, err := conn.WaitForNotification(waitCtx)
		cancel()
		if notification != nil {
			return notification, nil
		}
		wasOnlyQuiet := pgconn.Timeout(err) && ctx.Err() == nil
		if !wasOnlyQuiet {
			return nil, err
		}
		pingCtx, cancel := context.WithTimeout(ctx, postgresTimeout)
		err = conn.Ping(pingCtx)
		cancel()
		if err != nil {
			return nil, err
		}
	}
}
