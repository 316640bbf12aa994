package receiver

// This file follows outages of Signal's server. Any process may see one begin, in a failed send.
// The receiver also reads its own signal-cli's log, and looks for the end of each.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// keepProbing tries Signal's server for as long as the mirror has it as unreachable, until ctx ends.
// The client notes a success there, which ends the outage even if nothing is sent or received.
func (r *receiver) keepProbing(ctx context.Context, client *signalcli.Client, account string) {
	probes := 0
	var nextProbeAt time.Time
	for loop.Sleep(ctx, idleCheckEvery) {
		reach, err := r.mirror.Reach(ctx)
		if err != nil {
			continue // Ingesting reports a mirror that fails.
		}
		if reach.UnreachableSince == 0 {
			if probes > 0 {
				r.logf("Signal's server can be reached again")
			}
			probes, nextProbeAt = 0, time.Time{}
			continue
		}
		if time.Now().Before(nextProbeAt) {
			continue
		}
		if probes == 0 {
			r.logf("Signal's server cannot be reached")
		}
		nextProbeAt = time.Now().Add(loop.QuickRetries.Wait(probes))
		probes++
		client.Online(ctx, account)
	}
}

const (
	// disconnectedAtPause is the pause after the third failure in a row. The server closes a connection now and then, which is no outage.
	disconnectedAtPause = 400 * time.Millisecond
	// signal-cli logs no success. A try has succeeded if no failure is logged within
	// quickestFailure while the server can be reached, or within slowestFailure otherwise.
	quickestFailure = 2 * time.Second
	slowestFailure  = 45 * time.Second
)

// connectionWatch tells from a daemon's log whether it has its connection to Signal's server.
type connectionWatch struct {
	log *daemon.LogTail
	// failingSince is when the first of the failures in a row was seen, or zero. The daemon tries next at nextTryAt.
	failingSince, nextTryAt time.Time
}

// checkConnection reports when the daemon loses the connection on which it receives, and when it has it again.
func (s *spoolReceiver) checkConnection(ctx context.Context) error {
	watch := &s.connection
	now := time.Now()
	if pause, failed := watch.log.ReconnectPause(); failed {
		if watch.failingSince.IsZero() {
			watch.failingSince = now
		}
		watch.nextTryAt = now.Add(pause)
		if pause < disconnectedAtPause {
			return nil
		}
		return s.reportDisconnected(ctx, watch.failingSince)
	}
	if watch.failingSince.IsZero() {
		return nil
	}

	reach, err := s.mirror.Reach(context.WithoutCancel(ctx))
	if err != nil {
		return s.storageFailure(err)
	}
	failureShowsWithin := quickestFailure
	if reach.UnreachableSince != 0 {
		failureShowsWithin = slowestFailure
	}
	if now.Sub(watch.nextTryAt) < failureShowsWithin {
		return nil
	}
	return s.reportConnected(ctx)
}

func (s *spoolReceiver) reportDisconnected(ctx context.Context, since time.Time) error {
	if s.status.DisconnectedSince != 0 {
		return nil
	}
	// This is noted only once. If sends then get through, it is receiving alone that is down.
	if err := s.mirror.NoteReach(context.WithoutCancel(ctx), signalcli.Unreachable); err != nil {
		return s.storageFailure(err)
	}
	s.status.DisconnectedSince = since.UnixMilli()
	return s.report(ctx)
}

// reportConnected is for any sign that the daemon has its connection, and outdates the failures that it has logged.
func (s *spoolReceiver) reportConnected(ctx context.Context) error {
	s.connection.log.Skip()
	s.connection.failingSince = time.Time{}
	if s.status.DisconnectedSince == 0 {
		return nil
	}
	s.status.DisconnectedSince = 0
	return s.report(ctx)
}
