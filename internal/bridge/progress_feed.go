package bridge

import (
	"context"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// watchProgress returns a channel that receives after each change of an agent's progress or status.
// It watches until ctx ends, and wait returns once it has stopped.
func (b *Bridge) watchProgress(ctx context.Context) (_ <-chan struct{}, wait func()) {
	changed := make(chan struct{}, 1)
	var watching sync.WaitGroup
	watching.Go(func() {
		for ctx.Err() == nil {
			b.followFeed(ctx, changed)
			loop.Sleep(ctx, pauseAfterError)
		}
	})
	return changed, watching.Wait
}

// followFeed returns when its feed fails, which only makes the phone show a change late.
func (b *Bridge) followFeed(ctx context.Context, changed chan<- struct{}) {
	feed, err := b.hub.FollowLive(ctx)
	if err != nil {
		return
	}
	defer feed.Close()
	for {
		loop.Nudge(changed)
		if _, err := feed.Next(ctx); err != nil {
			return
		}
	}
}
