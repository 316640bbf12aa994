package ask

// This file expires requests. A reply counts by when Signal's server received it, so a
// request expires only once no reply from before its deadline can still be waiting there.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// longestOutage bounds how long an unreachable server holds up expiry.
	longestOutage = 24 * time.Hour
	// A probe is a call of [Connection.Online], and Signal rations the look-up that it may end in.
	// minProbeGap is the least time between two, and maxProbeGap the most while they fail.
	minProbeGap = 30 * time.Second
	maxProbeGap = time.Hour
)

// expire ends the requests whose time has run out, and the approvals of held writes that were not spent in time.
func (s *Settler) expire(ctx context.Context, m *mirror.Mirror, connection Connection, current *round) error {
	deadline, err := store.Read(ctx, m).NextDeadline()
	if err != nil {
		return err
	}
	if deadline == 0 {
		return nil
	}
	if !current.reached(max(deadline+1, s.noExpiryBefore)) {
		return nil
	}
	drainedUpTo, err := s.serverDrainedUpTo(ctx, m, connection, deadline, current)
	if err != nil {
		return err
	}
	if drainedUpTo <= deadline {
		return nil
	}
	return store.Update(ctx, m, func(tx store.Tx) error { return expireBefore(tx, drainedUpTo) })
}

func expireBefore(tx store.Tx, before int64) error {
	overdue, err := tx.Overdue(before)
	if err != nil {
		return err
	}
	for _, stored := range overdue {
		whatHappened := "expired without an answer"
		if stored.Status == request.Approved {
			whatHappened = "was approved, but lapsed unused"
		}
		if err := closeRequest(tx, stored, request.Expired, whatHappened+"."); err != nil {
			return err
		}
	}
	return nil
}

// serverDrainedUpTo returns a time before which no reply can still be waiting
// on Signal's server. It probes only if that is needed to get past deadline.
func (s *Settler) serverDrainedUpTo(ctx context.Context, m *mirror.Mirror, connection Connection, deadline int64, current *round) (int64, error) {
	now := s.options.now()
	if connection.Online == nil {
		return now, nil
	}
	withoutServer := min(now, max(s.receivedUpTo.Load(), now-longestOutage.Milliseconds()))
	if withoutServer > deadline {
		return withoutServer, nil
	}
	status, err := m.Status(ctx)
	if err != nil {
		return 0, err
	}
	if isReconnecting(status, current) {
		return withoutServer, nil
	}
	if showsDrained(status, now) && status.ReachedAt > deadline {
		return status.ReachedAt, nil
	}
	if !s.probe(ctx, connection, status, deadline, current) {
		return withoutServer, nil
	}

	// The probe itself may have ended an outage.
	status, err = m.Status(ctx)
	if err != nil {
		return 0, err
	}
	if isReconnecting(status, current) {
		return withoutServer, nil
	}
	return now, nil
}

// isReconnecting reports whether signal-cli may not be fetching replies yet, even though the server can be reached.
// After an outage it first sleeps out its own pause, unless it was subscribed to anew.
func isReconnecting(status mirror.Status, current *round) bool {
	if status.DisconnectedSince != 0 {
		return true
	}
	if status.BackAt <= status.SubscribedAt || isInFuture(status.BackAt, current.now) {
		return false
	}
	return !current.reached(status.BackAt + reconnectGrace.Milliseconds())
}

// showsDrained reports whether the last call that reached the server can stand in for a probe.
// It must be recent, and made while replies were being fetched.
func showsDrained(status mirror.Status, now int64) bool {
	isRecent := status.ReachedAt <= now && now-status.ReachedAt <= minProbeGap.Milliseconds()
	return isRecent && status.UnreachableSince == 0 && status.ReachedAt > max(status.SubscribedAt, status.BackAt)
}

// probe reports whether Signal's server can be reached. It is false without asking if it is too soon to ask again.
func (s *Settler) probe(ctx context.Context, connection Connection, status mirror.Status, deadline int64, current *round) bool {
	if max(s.backlogAt.Load(), status.ReachedAt) > s.lastProbeAt {
		// Something has succeeded since the last probe, so an outage may be over.
		s.nextProbeAt = min(s.nextProbeAt, s.lastProbeAt+minProbeGap.Milliseconds())
	}
	if !current.reached(s.nextProbeAt) {
		return false
	}

	now := s.options.now()
	s.lastProbeAt = now
	if connection.Online(ctx) {
		s.nextProbeAt = now + minProbeGap.Milliseconds()
		return true
	}
	// The longer the request has been overdue, the longer the pause before the next probe.
	overdueFor := now - deadline
	s.nextProbeAt = now + min(max(overdueFor, reconnectGrace.Milliseconds()), maxProbeGap.Milliseconds())
	return false
}
