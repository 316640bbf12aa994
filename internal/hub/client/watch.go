package client

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// longestWait stays under the minute after which proxies cut a silent request.
	longestWait = 50 * time.Second
	// replyGrace is how late an answer may be before the connection counts as dead.
	replyGrace = 15 * time.Second

	firstReconnect, longestReconnect = time.Second, 30 * time.Second
	firstRerun, longestRerun         = 30 * time.Second, time.Hour
)

// Watch calls run, one call at a time, whenever a message expects the agent's
// reply, those that already wait included. It marks nothing as shown.
//
// A run that succeeds is not repeated until another such message arrives. One
// that fails is repeated, ever more slowly, while a reply is still expected.
// Watch outlasts outages and rate limits. It returns nil when ctx ends, and an
// error when the key is dead.
func Watch(ctx context.Context, c *Client, run func(context.Context) error, log *slog.Logger) error {
	w := watcher{client: c, log: log}
	var rerunPause time.Duration
	for {
		err := w.awaitWork(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		log.Info("a message expects a reply; running the command")
		if err := run(ctx); err != nil && ctx.Err() == nil {
			rerunPause = min(max(2*rerunPause, firstRerun), longestRerun)
			w.rerunAt = time.Now().Add(rerunPause)
			log.Warn("the command failed; it runs again if a reply is still expected", "in", rerunPause, "error", err)
		} else {
			rerunPause, w.rerunAt = 0, time.Time{}
		}
	}
}

type watcher struct {
	client *Client
	log    *slog.Logger
	// cursor is how far the watcher has looked. Empty means at all that waits.
	cursor string
	// rerunAt, when set, is when to look again at all that waits.
	rerunAt time.Time
}

// awaitWork returns once a message that it has not yet seen expects a reply.
// It reads to the last page first, so that one backlog runs the command once.
func (w *watcher) awaitWork(ctx context.Context) error {
	replyExpected := false
	for ctx.Err() == nil {
		paced := time.Now().Add(time.Second)
		// The rest of a backlog may be gone by now, and must not be waited for.
		wait := longestWait
		if replyExpected {
			wait = 0
		}
		arrivals, err := w.peekPatiently(ctx, wait)
		if err != nil {
			return err
		}
		w.cursor = arrivals.Cursor
		if slices.ContainsFunc(arrivals.Messages, func(m hub.Message) bool { return m.ExpectsYourReply }) {
			replyExpected = true
		}
		if replyExpected && !arrivals.More {
			return nil
		}
		if len(arrivals.Messages) == 0 {
			// A hub that is stopping ends every wait at once.
			loop.Sleep(ctx, time.Until(paced))
		}
	}
	return ctx.Err()
}

// peekPatiently tries until the hub answers, the key is dead or ctx ends.
func (w *watcher) peekPatiently(ctx context.Context, wait time.Duration) (hub.Arrivals, error) {
	for pause := firstReconnect; ; pause = min(2*pause, longestReconnect) {
		arrivals, err := w.peek(ctx, wait)
		if err == nil && pause > firstReconnect {
			w.log.Info("the hub answers again")
		}
		if err == nil || ctx.Err() != nil || fault.Is(err, fault.Unauthenticated) {
			return arrivals, err
		}
		delay := pause
		if refusal, ok := fault.As(err); ok {
			delay = max(pause, refusal.RetryAfter())
			if refusal.Code == fault.InvalidArgument {
				w.cursor = "" // The hub was restored from a backup, and no longer knows it.
			}
		}
		w.log.Warn("cannot watch; trying again", "in", delay, "error", err)
		loop.Sleep(ctx, delay)
	}
}

func (w *watcher) peek(ctx context.Context, wait time.Duration) (arrivals hub.Arrivals, err error) {
	if !w.rerunAt.IsZero() {
		if left := time.Until(w.rerunAt); left > 0 {
			wait = min(wait, left+time.Second-1)
		} else {
			w.cursor, w.rerunAt = "", time.Time{}
		}
	}
	args := map[string]any{"peek": true, "limit": 100, "timeout_seconds": int(wait / time.Second)}
	if w.cursor != "" {
		args["since"] = w.cursor
	}
	ctx, cancel := context.WithTimeout(ctx, wait+replyGrace)
	defer cancel()
	err = w.client.Call(ctx, "wait_for_messages", args, &arrivals)
	return arrivals, err
}
