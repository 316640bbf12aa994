package runner

// This file deals with what the owner writes while a turn runs.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// steerTimeout bounds the wait for a host to say whether it took a message.
const steerTimeout = 30 * time.Second

// serveDuringTurn takes from the queue what need not wait for the turn's end.
func (c *chat) serveDuringTurn(t *turn, h *host) {
	for {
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

// takeForRunningTurn lets a change of mode or model overtake messages, but no message overtake another.
func (c *chat) takeForRunningTurn(t *turn, h *host) *task {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.ctx.Err() != nil || len(c.queue) == 0 {
		return nil
	}
	// Only the first command counts, so that none overtakes a /new or /resume.
	at := slices.IndexFunc(c.queue, func(queued *task) bool { return queued.command != "" })
	changesSetting := at >= 0 && (c.queue[at].command == work.Mode || c.queue[at].command == work.Model)
	if !changesSetting {
		// A host that is waiting for a yes, or has just had a no, may end its turn without reading more.
		hostListens := h.CanSteer() && c.asking == 0 && !t.declined
		if !hostListens || !c.queue[0].canSteer() {
			return nil
		}
		at = 0
	}
	taken := c.queue[at]
	c.queue = slices.Delete(c.queue, at, at+1)
	return taken
}

// steer adds a message to the running turn. Like the turn's first, it is recorded before the host can act on it.
func (c *chat) steer(t *turn, h *host, next *task) {
	before := t.held
	t.held.Clears = append(slices.Clone(before.Clears), next.ID)
	if err := c.run.store.Hold(c.run.lingering, c.run.id, t.held); err == nil {
		c.syncStart()
		ctx, cancel := context.WithTimeout(t.ctx, steerTimeout)
		defer cancel()
		if h.Steer(ctx, []string{wordsOf(next)}) {
			return
		}
	}

	// The host does not have the message, so it goes back to wait for a turn of its own.
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.ctx.Err() != nil {
		return // It is stopped with the turn.
	}
	t.held = before
	if err := c.run.store.Hold(c.run.lingering, c.run.id, t.held, next.ID); err != nil {
		c.run.log.Warn("could not record that a message waits", "error", err)
	}
	next.cannotSteer = true
	c.queue = slices.Insert(c.queue, 0, next)
}
