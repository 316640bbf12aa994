package runner

// This file deals with what the owner writes while a turn runs.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// steerTimeout bounds the wait for a host to say whether it took a message, and lateSteerTimeout that wait once its turn has ended.
const steerTimeout, lateSteerTimeout = 30 * time.Second, 2 * time.Second

// serveDuringTurn takes from the queue what need not wait for the turn's end.
func (c *chat) serveDuringTurn(t *turn, h *host) {
	for {
		c.fetchForSteering(t, h)
		next := c.takeForRunningTurn(t, h)
		if next == nil {
			return
		}
		if next.command != "" {
			c.say(c.runSessionCommand(t, next), next.ID)
		} else {
			c.steer(t, h, next)
		}
		loop.Nudge(c.progressChanged)
	}
}

// takeForRunningTurn takes the first of the queue, if that changes a setting or can steer. Nothing overtakes
// what is ahead of it, or a message could run in a mode that was chosen after it was sent.
func (c *chat) takeForRunningTurn(t *turn, h *host) *task {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.ctx.Err() != nil || len(c.queue) == 0 {
		return nil
	}
	first := c.queue[0]
	changesSetting := first.command == work.Mode || first.command == work.Model
	steers := c.canSteerLocked(t, h) && !first.lacksFiles()
	if !changesSetting && !steers {
		return nil
	}
	c.queue = slices.Delete(c.queue, 0, 1)
	return first
}

// canSteerLocked reports whether the first of the queue may be added to the running turn.
func (c *chat) canSteerLocked(t *turn, h *host) bool {
	// A host that is waiting for a yes, or has just had a no, may end its turn without reading more.
	hostListens := h.CanSteer() && c.openRequests == 0 && !t.declined
	return hostListens && len(c.queue) > 0 && c.queue[0].canSteer()
}

// fetchForSteering copies the files of a message that is about to steer. That stays in the queue
// meanwhile, where a /stop finds it. If its files do not come, its own turn tries again and says why not.
func (c *chat) fetchForSteering(t *turn, h *host) {
	var first *task
	c.mu.Lock()
	if c.canSteerLocked(t, h) {
		first = c.queue[0]
	}
	c.mu.Unlock()
	if first == nil || !first.lacksFiles() {
		return
	}
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	stopWatching := context.AfterFunc(t.hostDone, cancel) // The answer must not wait for them.
	defer stopWatching()
	if err := c.fetchFiles(ctx, first, func(attachment.File) {}); err != nil {
		first.cannotSteer = true
	}
}

// steer adds a message to the running turn. Like the turn's first, it is recorded before the host can act on it.
func (c *chat) steer(t *turn, h *host, next *task) {
	before := t.crashPost
	t.crashPost.Clears = append(slices.Clone(before.Clears), next.ID)
	if err := c.run.store.Hold(c.run.shutdownCtx, c.run.id, t.crashPost); err == nil {
		c.syncStart()
		if c.sendSteering(t, h, next) != acp.NotSteered {
			return
		}
	}

	// The host does not have the message, so it goes back to wait for a turn of its own.
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.ctx.Err() != nil {
		return // It is stopped with the turn.
	}
	t.crashPost = before
	if err := c.run.store.Hold(c.run.shutdownCtx, c.run.id, t.crashPost, next.ID); err != nil {
		c.run.log.Warn("could not record that a message waits", "error", err)
	}
	next.cannotSteer = true
	c.queue = slices.Insert(c.queue, 0, next)
}

// sendSteering gives the host a message for its turn. One that may have arrived is never given again, so the owner is told.
func (c *chat) sendSteering(t *turn, h *host, next *task) acp.Steering {
	ctx, cancel := context.WithTimeout(t.ctx, steerTimeout)
	defer cancel()
	stopWatching := context.AfterFunc(t.hostDone, func() { time.AfterFunc(lateSteerTimeout, cancel) })
	defer stopWatching()

	steering := h.Steer(ctx, blocksOf(next, h))
	if steering == acp.MaybeSteered && t.ctx.Err() == nil {
		c.say(c.run.host.Title + " did not say whether it got this. Send it again if the answer shows no sign of it:" + listTasks([]*task{next}))
	}
	return steering
}
