package hub

// An outcome must be acted on once, though several programs may hold one key.
// So it goes to the call that waits for it, and is a message only otherwise.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// AskerPatience is how long an outcome is kept for the call that awaits it.
// That call takes it within milliseconds, unless its process has died.
const AskerPatience = 5 * time.Second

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
			if err := a.setAwaited(ctx, asked.ID, true); err != nil {
				return false, err
			}
		}
		return ownerCameBack(ctx)
	})
	return asked, err
}

func (a *Agent) setAwaited(ctx context.Context, requestID string, awaited bool) error {
	return a.hub.store.UpdateUnsynced(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		return tx.SetAwaited(ctx, a.ID(), requestID, awaited)
	})
}

// stopAwaiting lets the outcome come as a message, also when the caller has hung up.
// If it fails, that only delays the message by [AskerPatience].
func (a *Agent) stopAwaiting(ctx context.Context, requestID string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), AskerPatience)
	defer cancel()
	if err := a.setAwaited(ctx, requestID, false); err != nil {
		a.hub.log.Warn("could not record the end of a wait", "agent", a.ID(), "error", err)
	}
}

// takeOutcome removes the outcome's message from the agent's inbox, since the agent
// gets the outcome from this call. The write is synced: were it lost, the agent would act twice.
func (a *Agent) takeOutcome(ctx context.Context, r store.Request) error {
	unread, err := a.hub.store.InInbox(ctx, a.ID(), r.OutcomeSeq)
	if err != nil {
		return err
	}
	if !unread {
		return nil
	}
	return a.update(ctx, func(tx *store.Tx) error {
		a.hub.receipts.add(a.self.OwnerID, r.OutcomeSeq)
		if err := tx.DropFromInbox(ctx, a.ID(), r.OutcomeSeq); err != nil {
			return err
		}
		if err := tx.SetAwaited(ctx, a.ID(), r.ID, false); err != nil {
			return err
		}
		// A caller who has hung up gets no result, so the message has to stay.
		return ctx.Err()
	})
}

func isAwaited(m store.Seen) bool { return m.Awaited }

// afterAskers reads messages with read, but lets the calls that wait for a request go
// first. While a message is an outcome that such a call awaits, it waits and reads again.
func (a *Agent) afterAskers(ctx context.Context, read func() ([]store.Seen, error)) ([]store.Seen, error) {
	found, err := read()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(found, isAwaited) {
		return found, nil
	}

	woken, stop := a.hub.store.Watch(a.ID())
	defer stop()
	patience := time.NewTicker(AskerPatience)
	defer patience.Stop()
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
		case <-patience.C:
			if err := a.giveUpOnAskers(ctx, found); err != nil {
				return nil, err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// giveUpOnAskers releases outcomes whose waiting calls died with their process.
func (a *Agent) giveUpOnAskers(ctx context.Context, messages []store.Seen) error {
	for _, m := range messages {
		if !m.Awaited {
			continue
		}
		if err := a.setAwaited(ctx, m.RequestID, false); err != nil {
			return err
		}
	}
	return nil
}
