package client

import (
	"context"
	"log/slog"
	"math"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// longestWait stays under the minute after which proxies cut a silent request.
const longestWait = 50 * time.Second

var (
	reconnectBackoff = loop.Backoff{First: time.Second, Longest: 30 * time.Second}
	rerunBackoff     = loop.Backoff{First: 30 * time.Second, Longest: time.Hour}
)

// Watch calls run, one call at a time, whenever a message expects the agent's
// reply, those that already wait included. It marks nothing as shown.
//
// A run that succeeds is not repeated until another such message arrives. One
// that fails is repeated, ever more slowly, while a reply is still expected.
// If a run leaves its message unfetched, the owner is told once, with the text of run's error.
// Watch outlasts outages and rate limits. It returns nil when ctx ends, and an
// error when the key is dead.
func Watch(ctx context.Context, c *Client, run func(context.Context) error, log *slog.Logger) error {
	w := watcher{client: c, log: log}
	for {
		due, err := w.awaitWork(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		log.Info("a message expects a reply; running the command")
		err = run(ctx)
		if ctx.Err() != nil {
			return nil
		}
		w.planRerun(err)
		w.reportUnfetched(ctx, due, err)
	}
}

// A watcher is the state of one [Watch].
type watcher struct {
	client *Client
	log    *slog.Logger
	// cursor is how far the watcher has looked. Without one, it looks at every message that waits.
	cursor string
	// failedRuns counts the runs that have failed in a row.
	failedRuns int
	// rerunAt is when to drop the cursor, so that the messages of a failed run count again. It is zero if none failed.
	rerunAt time.Time
}

// planRerun records how a run ended.
func (w *watcher) planRerun(failure error) {
	if failure == nil {
		w.failedRuns = 0
		w.rerunAt = time.Time{}
		return
	}
	pause := rerunBackoff.Wait(w.failedRuns)
	w.failedRuns++
	w.rerunAt = time.Now().Add(pause)
	w.log.Warn("the command failed; it runs again if a reply is still expected", "in", pause, "error", failure)
}

// awaitWork waits for messages that it has not yet seen and that expect a reply, and returns their ids.
// It reads to the last page first, so that one backlog runs the command once.
func (w *watcher) awaitWork(ctx context.Context) (due map[string]bool, err error) {
	due = map[string]bool{}
	for ctx.Err() == nil {
		began := time.Now()
		wait := longestWait
		if len(due) > 0 {
			wait = 0 // The rest of the backlog may be gone by now, and must not be waited for.
		}
		arrivals, err := w.peekWithRetries(ctx, wait)
		if err != nil {
			return nil, err
		}
		w.cursor = arrivals.Cursor
		for _, message := range arrivals.Messages {
			if message.ExpectsYourReply {
				due[message.ID] = true
			}
		}
		if len(due) > 0 && !arrivals.More {
			return due, nil
		}
		if len(arrivals.Messages) == 0 {
			paceEmptyWait(ctx, began)
		}
	}
	return nil, ctx.Err()
}

// peekWithRetries tries until the hub answers, the key is dead or ctx ends.
func (w *watcher) peekWithRetries(ctx context.Context, wait time.Duration) (hub.Arrivals, error) {
	for failures := 0; ; failures++ {
		arrivals, err := w.peek(ctx, wait)
		if err == nil {
			if failures > 0 {
				w.log.Info("the hub answers again")
			}
			return arrivals, nil
		}
		if ctx.Err() != nil {
			return hub.Arrivals{}, err
		}
		if fault.Is(err, fault.Unauthenticated) {
			return hub.Arrivals{}, err // The key is dead, and no retry will help.
		}
		if fault.Is(err, fault.InvalidArgument) {
			w.cursor = "" // The hub was restored from a backup, and no longer knows the cursor.
		}
		delay := max(reconnectBackoff.Wait(failures), fault.RetryAfter(err))
		w.log.Warn("cannot watch; trying again", "in", delay, "error", err)
		loop.Sleep(ctx, delay)
	}
}

// peek waits for messages after the watcher's cursor. It returns in time for a planned rerun.
func (w *watcher) peek(ctx context.Context, wait time.Duration) (hub.Arrivals, error) {
	if !w.rerunAt.IsZero() {
		if left := time.Until(w.rerunAt); left > 0 {
			wait = min(wait, left)
		} else {
			w.cursor = ""
			w.rerunAt = time.Time{}
		}
	}
	return w.client.peek(ctx, w.cursor, wait)
}

// peek waits for messages after cursor or, without one, for any that wait. It marks nothing as shown.
func (c *Client) peek(ctx context.Context, cursor string, wait time.Duration) (hub.Arrivals, error) {
	args := map[string]any{"peek": true, "limit": hub.MaxAgentPage, "timeout_seconds": int(math.Ceil(wait.Seconds()))}
	if cursor != "" {
		args["since"] = cursor
	}
	ctx, cancel := context.WithTimeout(ctx, wait+replyGrace)
	defer cancel()
	var arrivals hub.Arrivals
	err := c.Call(ctx, "wait_for_messages", args, &arrivals)
	return arrivals, err
}
