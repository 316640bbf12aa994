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
func (a *Agent) Wait(ctx context.Context, wait Wait) (Arrivals, error) {
	var in input
	limit := in.limit(wait.Limit, DefaultAgentPage, MaxAgentPage)
	timeout := DefaultWait
	if wait.TimeoutSeconds != nil {
		timeout = in.wait("timeout_seconds", *wait.TimeoutSeconds)
	}
	if in.err != nil {
		return Arrivals{}, in.err
	}

	// position is the seq of the cursor that the caller gets back.
	var position int64
	var err error
	hasCursor := wait.Since != ""
	if hasCursor {
		position, err = a.hub.readCursor(ctx, a.self.OwnerID, a.ID(), wait.Since)
		if err != nil {
			return Arrivals{}, err
		}
	}
	read := func() ([]store.Seen, error) {
		if hasCursor {
			return a.hub.store.Arrived(ctx, a.self, position, limit+1)
		}
		// The head is read first, so that the cursor cannot pass a message that lands in between.
		head, err := a.hub.store.InboxHead(ctx, a.ID())
		if err != nil {
			return nil, err
		}
		position = head
		return a.hub.store.WaitingUpTo(ctx, a.self, head, wait.Peek, limit+1)
	}
	var found []store.Seen
	err = a.waitUntil(ctx, timeout, func() (done bool, err error) {
		found, err = a.readUnawaited(ctx, read)
		return len(found) > 0, err
	})
	if err != nil {
		return Arrivals{}, err
	}

	// arrivals is the result for a page, which holds the first messages of found.
	arrivals := func(page Page, cursor string) Arrivals {
		result := Arrivals{Page: page, Cursor: cursor}
		for _, message := range found[:len(page.Messages)] {
			if wait.Peek && message.Unshown {
				result.Unshown = append(result.Unshown, message.ID)
			}
		}
		return result
	}
	longestCursor := newCursor(a.ID(), math.MaxInt64)
	found, more := a.fit(found, limit, func(candidate Page) any { return arrivals(candidate, longestCursor) })
	// The cursor is the inbox's head only if the caller gets all up to there. Otherwise it is the page's end.
	reachesHead := !hasCursor && !more
	if len(found) > 0 && !reachesHead {
		position = found[len(found)-1].Seq
	}
	if !wait.Peek {
		if err := a.markShown(ctx, found); err != nil {
			return Arrivals{}, err
		}
	}
	return arrivals(a.page(found, more), newCursor(a.ID(), position)), nil
}

// waitUntil calls look now and after each commit that concerns the agent, until it
// is done, the timeout passes or the hub drains.
func (a *Agent) waitUntil(ctx context.Context, timeout time.Duration, look func() (done bool, err error)) error {
	return a.waitOn(ctx, a.ID(), timeout, look)
}

// waitOn is [Agent.waitUntil] for the commits that announce a topic.
func (a *Agent) waitOn(ctx context.Context, topic string, timeout time.Duration, look func() (done bool, err error)) error {
	if timeout > 0 {
		release, err := a.hub.waits.take(a.waitHolder())
		if err != nil {
			return err
		}
		defer release()
	}
	woken, stop := a.hub.store.Watch(topic)
	defer stop()
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	// Other replicas cannot see this wait, so they go by when the agent was last seen.
	stillHere := time.NewTicker(saveLastSeenEvery)
	defer stillHere.Stop()
	for mustLook := true; ; {
		if mustLook {
			done, err := a.lookWithKey(ctx, look)
			if err != nil {
				return err
			}
			if done {
				return nil
			}
		}
		select {
		case <-woken:
			mustLook = true
		case <-stillHere.C:
			a.markSeen()
			mustLook = false // Thousands of waits would each read the database for nothing.
		case <-deadline.C:
			return nil
		case <-a.hub.draining:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// waitHolder keeps the waits of desk sessions apart, since an open wait shows its holder as listening.
func (a *Agent) waitHolder() string {
	if a.forDesk {
		return "desk " + a.ID()
	}
	return a.ID()
}

// lookWithKey checks the key after the look, so that nothing posted since it was replaced is handed over.
func (a *Agent) lookWithKey(ctx context.Context, look func() (done bool, err error)) (done bool, err error) {
	done, lookErr := look()
	if err := a.checkKey(ctx, a.hub.store.Reader); err != nil {
		return false, err
	}
	return done, lookErr
}
