package hub

// An outcome must be acted on once, though several programs may hold one key.
// So it goes to the call that waits for it, and is a message only otherwise.

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// askerPatience is how long an outcome is kept for the call that awaits it.
// That call takes it within milliseconds, unless its process has died.
const askerPatience = 5 * time.Second

// awaitRequest returns a request as soon as it is settled, the owner says /back or the wait is over.
func (a *Agent) awaitRequest(ctx context.Context, id string, wait time.Duration) (RequestState, error) {
	var r store.Request
	cameBack := a.watchReturn()
	err := a.until(ctx, wait, func() (done bool, err error) {
		if err := a.hub.expireDue(ctx, a.self.OwnerID); err != nil {
			return false, err
		}
		latest, err := a.ownRequest(ctx, a.hub.store.Reader, id)
		if err != nil {
			return false, err
		}
		r = latest
		if r.Status != request.Pending {
			return true, nil
		}
		if wait > 0 && !r.Awaited && !r.Private {
			if err := a.setAwaited(ctx, r.ID, true); err != nil {
				return false, err
			}
		}
		return cameBack(ctx)
	})
	if err == nil && r.Status != request.Pending {
		err = a.takeOutcome(ctx, r)
		if err == nil {
			return stateOf(r), nil
		}
	}
	if wait > 0 && !r.Private && !fault.Is(err, fault.NotFound) {
		a.stopAwaiting(ctx, strings.TrimSpace(id))
	}
	return stateOf(r), err
}

func (a *Agent) setAwaited(ctx context.Context, requestID string, awaited bool) error {
	return a.hub.store.UpdateUnsynced(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		return tx.SetAwaited(ctx, a.ID(), requestID, awaited)
	})
}

// stopAwaiting lets the outcome come as a message, also when the caller has hung up.
// If it fails, that only delays the message by [askerPatience].
func (a *Agent) stopAwaiting(ctx context.Context, requestID string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), askerPatience)
	defer cancel()
	if err := a.setAwaited(ctx, requestID, false); err != nil {
		a.hub.log.Warn("could not record the end of a wait", "agent", a.ID(), "error", err)
	}
}

// takeOutcome removes the message that says what the agent now knows, so that
// it never acts twice. For that reason it waits for the disk.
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
		return ctx.Err()
	})
}

func isAwaited(m store.Seen) bool { return m.Awaited }

// afterAskers reads messages. While one of them is an outcome that another call
// awaits, it lets that call take it, and reads again.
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
	patience := time.NewTicker(askerPatience)
	defer patience.Stop()
	for {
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
