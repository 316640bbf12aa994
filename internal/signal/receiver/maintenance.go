package receiver

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
)

const (
	// pauseBetweenRuns keeps a burst of messages from causing a burst of maintenance.
	pauseBetweenRuns  = time.Second
	pauseAfterFailure = time.Minute
	// longestScrubWait is short because timers stand still while a laptop sleeps.
	longestScrubWait = time.Minute
	// finalScrubTimeout is short because stopping signal-cli may have used most of the time that a stop is given.
	finalScrubTimeout = 5 * time.Second
)

// repeatTask runs a maintenance task until ctx ends: at once, whenever wake receives, and after the wait that
// the task returns. A failure never stops receiving. It is logged as "could not " followed by what.
func (r *receiver) repeatTask(ctx context.Context, what string, wake <-chan struct{}, task func() (wait time.Duration, err error)) {
	for {
		wait, err := task()
		if ctx.Err() != nil {
			return
		}
		pause := pauseBetweenRuns
		if err != nil {
			r.logf("could not %s, and will try again in a minute: %v", what, err)
			pause = pauseAfterFailure
			wait = 0
		}
		due := time.After(wait) // The pause counts towards the wait, but wake cannot cut it short.
		if !loop.Sleep(ctx, pause) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-due:
		}
	}
}

// keepScrubbed erases deleted and expired text from the disk until ctx ends, whichever process deleted it.
func (r *receiver) keepScrubbed(ctx context.Context) {
	changed := make(chan struct{}, 1)
	if err := r.mirror.Watch(ctx, func() { loop.Nudge(changed) }); err != nil {
		r.logf("deleted text may stay on disk for a minute: %v", err)
	}
	r.repeatTask(ctx, "scrub deleted and expired text", changed, func() (time.Duration, error) {
		files.StoreOf(r.label).Sweep()
		scrubbed, err := r.mirror.Scrub(ctx)
		if err != nil {
			return 0, err
		}
		if scrubbed.Next.IsZero() {
			return longestScrubWait, nil // Nothing is due to expire.
		}
		return min(time.Until(scrubbed.Next), longestScrubWait), nil
	})
}

// scrubBeforeExit erases what was deleted just before a stop.
func (r *receiver) scrubBeforeExit(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finalScrubTimeout)
	defer cancel()
	if _, err := r.mirror.Scrub(ctx); err != nil {
		r.logf("deleted text may stay on disk until the next start: %v", err)
	}
}
