package hub

// A request's outcome must be acted on once, though several programs may hold one
// key. So it goes to the call that waits for that request. Only if no call takes it
// does the agent get it as a message.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// OutcomeHold is how long an outcome is kept for the call that awaits it.
// That call takes it within milliseconds, unless its process has died.
const OutcomeHold = 5 * time.Second

// awaitRequest returns a request as soon as it is settled, the owner says /back or the wait is over.
func (a *Agent) awaitRequest(ctx context.Context, id string, wait time.Duration) (RequestState, error) {
	asked, err := a.pollRequest(ctx, id, wait)
	// Unless this call takes the outcome, the request must not stay marked as awaited.
	release := func() {
		if wait > 0 && !asked.Private {
			a.stopAwaiting(ctx, id)
		}
	}
	if fault.Is(err, fault.NotFound) {
		return RequestState{}, err
	}
	if err != nil {
		release()
		return RequestState{}, err
	}
	if asked.Status == request.Pending {
		release()
		return stateOf(asked), nil
	}
	if err := a.takeOutcome(ctx, asked); err != nil {
		release()
		return RequestState{}, err
	}
	return stateOf(asked), nil
}

// pollRequest does the waiting for [Agent.awaitRequest], and marks the request as
// awaited meanwhile. It returns the request as it last saw it, also beside an error.
func (a *Agent) pollRequest(ctx context.Context, id string, wait time.Duration) (store.Request, error) {
	var asked store.Request
	ownerCameBack := a.watchForBack()
	err := a.waitUntil(ctx, wait, func() (done bool, err error) {
		if err := a.hub.expireDue(ctx, a.self.OwnerID); err != nil {
			return false, err
		}
		latest, err := a.ownRequest(ctx, a.hub.store.Reader, id)
		if err != nil {
			return false, err
		}
		asked = latest
		if asked.Status != request.Pending {
			return true, nil
		}
		// A private outcome is never a message, so there is nothing to hold back for this call.
		if wait > 0 && !asked.Awaited && !asked.Private {
			if err := a.markAwaited(ctx, asked.ID); err != nil {
				return false, err
			}
		}
		return ownerCameBack(ctx)
	})
	return asked, err
}

// markAwaited has other readers of the inbox leave the request's outcome to a waiting call.
func (a *Agent) markAwaited(ctx context.Context, requestID string) error {
	return a.hub.store.UpdateUnsynced(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		return tx.MarkAwaited(ctx, a.ID(), requestID)
	})
}

func (a *Agent) clearAwaited(ctx context.Context, requestID string) error {
	return a.hub.store.UpdateUnsynced(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		return tx.ClearAwaited(ctx, a.ID(), requestID)
	})
}

// stopAwaiting lets the outcome come as a message, also when the caller has hung up.
// If it fails, that only delays the message by [OutcomeHold].
func (a *Agent) stopAwaiting(ctx context.Context, requestID string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), OutcomeHold)
	defer cancel()
	if err := a.clearAwaited(ctx, requestID); err != nil {
		a.hub.log.Warn("could not record the end of a wait", "agent", a.ID(), "error", err)
	}
}

// takeOutcome removes the outcome's message from the agent's inbox, since the agent
// gets the outcome from this call. The write is synced: were it lost, the agent would act twice.
func (a *Agent) takeOutcome(ctx context.Context, settled store.Request) error {
	unread, err := a.hub.store.InInbox(ctx, a.ID(), settled.OutcomeSeq)
	if err != nil {
		return err
	}
	if !unread {
		return nil
	}
	return a.update(ctx, func(tx *store.Tx) error {
		a.hub.receipts.add(a.self, settled.OutcomeSeq)
		if err := tx.DropFromInbox(ctx, a.ID(), settled.OutcomeSeq); err != nil {
			return err
		}
		if err := tx.ClearAwaited(ctx, a.ID(), settled.ID); err != nil {
			return err
		}
		// A caller who has hung up gets no result, so the message has to stay.
		return ctx.Err()
	})
}

func isAwaited(m store.Seen) bool { return m.Awaited }

// readUnawaited returns what read finds, once none of it is an outcome that another
// call awaits. Until that call has taken its outcome, it waits and reads again.
func (a *Agent) readUnawaited(ctx context.Context, read func() ([]store.Seen, error)) ([]store.Seen, error) {
	found, err := read()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(found, isAwaited) {
		return found, nil
	}

	woken, stop := a.hub.store.Watch(a.ID())
	defer stop()
	timeout := time.NewTicker(OutcomeHold)
	defer timeout.Stop()
	for {
		// This reads before it waits, since the outcome may have been taken before the watch began.
		found, err := read()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, isAwaited) {
			return found, nil
		}
		select {
		case <-woken:
		case <-timeout.C:
			if err := a.releaseAwaited(ctx, found); err != nil {
				return nil, err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// releaseAwaited releases outcomes whose waiting calls died with their process.
func (a *Agent) releaseAwaited(ctx context.Context, messages []store.Seen) error {
	for _, m := range messages {
		if !m.Awaited {
			continue
		}
		if err := a.clearAwaited(ctx, m.RequestID); err != nil {
			return err
		}
	}
	return nil
}
