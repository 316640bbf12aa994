// Package loop holds what long-running loops share: resting, backing off and being woken.
package loop

import (
	"context"
	"time"
)

// Sleep waits for d or the end of ctx, and reports whether ctx still lives.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Nudge wakes whoever reads wake, and never blocks. With a buffer of one, a burst becomes one wake-up and none is lost.
func Nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
