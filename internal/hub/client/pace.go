package client

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// This file holds the timing that every caller who waits on a hub shares.

const (
	// replyGrace is how late an answer may be before the connection counts as dead.
	replyGrace = 15 * time.Second
	// shortestEmptyWait is the least time between two waits that bring nothing.
	shortestEmptyWait = time.Second
)

// paceEmptyWait keeps a caller from spinning, since a hub that is stopping ends every wait at once.
func paceEmptyWait(ctx context.Context, began time.Time) {
	loop.Sleep(ctx, shortestEmptyWait-time.Since(began))
}
