package hub

import (
	"context"
	"math"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Wait says what to wait for.
type Wait struct {
	// TimeoutSeconds is [DefaultWait] when nil; 0 only looks.
	TimeoutSeconds *int
	// Since is a cursor. Without one, the wait is for what was never shown.
	Since string
	Limit int
	// Peek marks nothing as shown and, without Since, returns all that waits.
	// It is for a watcher, which is not the one who will reply.
	Peek bool
}

// Wait returns messages in strict order the moment there are any, and an empty
// page at the timeout. ctx must end when the client goes away.
func (a *Agent) Wait(ctx context.Context, w Wait) (Arrivals, error) {
	var in input
	limit, timeout := in.limit(w.Limit, DefaultAgentPage, MaxAgentPage), DefaultWait
	if w.TimeoutSeconds != nil {
		timeout = in.wait("timeout_seconds", *w.TimeoutSeconds)
	}
	if in.err != nil {
		return Arrivals{}, in.err
	}

	// position is how far the caller will have got once it has what read found.
	var position int64
	read := func() (_ []store.Seen, err error) {
		// The head is read first, so that the cursor cannot pass a message that lands in between.
		if position, err = a.hub.store.InboxHead(ctx, a.ID()); err != nil {
			return nil, err
		}
		return a.hub.store.WaitingUpTo(ctx, a.self, position, w.Peek, limit+1)
	}
	if w.Since != "" {
		var err error
		if position, err = a.hub.readCursor(ctx, a.self.OwnerID, a.ID(), w.Since); err != nil {
			return Arrivals{}, err
		}
		read = func() ([]store.Seen, error) {
			return a.hub.store.Arrived(ctx, a.self, position, limit+1)
		}
	}
	var found []store.Seen
	err := a.waitUntil(ctx, timeout, func() (done bool, err error) {
		found, err = a.afterAskers(ctx, read)
		return len(found) > 0, err
	})
	if err != nil {
		return Arrivals{}, err
	}

	found, more := a.fit(found, limit, func(p Page) any {
		return Arrivals{Page: p, Cursor: newCursor(a.ID(), math.MaxInt64)}
	})
	if len(found) > 0 && (more || w.Since != "") {
		position = found[len(found)-1].Seq
	}
	if !w.Peek {
		err = a.markShown(ctx, found)
	}
	return Arrivals{Page: a.page(found, more), Cursor: newCursor(a.ID(), position)}, err
}

// waitUntil calls look now and after each commit that concerns the agent, until it
// is done, the timeout passes or the hub drains.
func (a *Agent) waitUntil(ctx context.Context, timeout time.Duration, look func() (done bool, err error)) error {
	if timeout > 0 {
		release, err := a.hub.waits.take(a.ID())
		if err != nil {
			return err
		}
		defer release()
	}
	woken, stop := a.hub.store.Watch(a.ID())
	defer stop()
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	for {
		done, lookErr := look()
		// After the look, so that nothing posted since the key died is handed over.
		if err := a.checkKey(ctx, a.hub.store.Reader); err != nil {
			return err
		}
		if done || lookErr != nil {
			return lookErr
		}
		select {
		case <-woken:
		case <-deadline.C:
			return nil
		case <-a.hub.draining:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
