package runner

// This file decides what becomes of each message: it is overheard, obeyed at once, held for approval or queued.

import (
	"context"
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxOverheard is how many messages of others go into a turn at most. Those are the latest.
const maxOverheard = 100

// receive takes new messages, in order. No turn starts for one before all of them have been read.
func (c *chat) receive(messages []work.Message) {
	var ready, stale, inherited, untrusted []*task
	var unneeded []string
	for _, message := range messages {
		if !message.ExpectsReply {
			unneeded = append(unneeded, c.overhear(message)...)
			continue
		}
		t := newTask(message)
		c.dropFilesOfCommand(t)
		switch {
		case t.command == work.Stop:
			c.stop(t, slices.Concat(inherited, stale, untrusted, ready))
			ready, stale, inherited, untrusted = nil, nil, nil, nil
		case t.command == work.Status:
			c.say(c.status()+unusedWords(t), t.ID)
		case t.command == work.Help:
			c.say(c.help()+unusedWords(t), t.ID)
		case !t.FromOwner && !c.run.trusts(message):
			untrusted = append(untrusted, t)
		case t.Inherited:
			inherited = append(inherited, t)
		case t.isStale():
			stale = append(stale, t)
		default:
			ready = append(ready, t)
		}
	}
	c.addToQueue(c.currentScope(), ready)
	for _, t := range untrusted {
		c.hold([]*task{t}, c.handOffRequest(t))
	}
	if len(inherited) > 0 {
		c.hold(inherited, c.inheritedRequest(inherited))
	}
	if len(stale) > 0 {
		c.hold(stale, c.staleRequest(stale))
	}
	if len(unneeded) > 0 {
		c.clearMessages(unneeded)
	}
}

// overhear keeps a message for the next turn, and returns the ids of those that no turn will get.
func (c *chat) overhear(message work.Message) (unneeded []string) {
	fromHub := !message.FromOwner && message.FromAgentID == ""
	if fromHub && message.Outcome == "" {
		return []string{message.ID} // It is a welcome, or the like.
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.overheard = append(c.overheard, message)
	if len(c.overheard) <= maxOverheard {
		return nil
	}
	// A quarter goes at once, so that a busy group does not cost a post for each message.
	const dropped = maxOverheard / 4
	for _, old := range c.overheard[:dropped] {
		unneeded = append(unneeded, old.ID)
	}
	c.overheard = slices.Delete(c.overheard, 0, dropped)
	c.overheardLost += dropped
	return unneeded
}

// forgetOverheard drops the messages that a turn has taken.
func (c *chat) forgetOverheard(ids []string) {
	if len(ids) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.overheard = slices.DeleteFunc(c.overheard, func(message work.Message) bool { return slices.Contains(ids, message.ID) })
	c.overheardLost = 0
}

// addToQueue queues tasks, unless the owner has said /stop since scope began. It reports false if so.
func (c *chat) addToQueue(scope context.Context, tasks []*task) (inTime bool) {
	if len(tasks) == 0 {
		return true
	}
	var refused []*task
	c.mu.Lock()
	inTime = scope.Err() == nil
	if inTime {
		refused = c.insertLocked(tasks)
	}
	c.mu.Unlock()
	loop.Nudge(c.queueChanged)
	if len(refused) > 0 {
		full := fmt.Sprintf("%d messages are queued already, so these were set aside. Send them again later, or /stop.", work.MaxQueued)
		c.say(full+listTasks(refused), idsOf(refused)...)
	}
	return inTime
}

// insertLocked returns the tasks that a full queue has no room for. A note always has room.
func (c *chat) insertLocked(tasks []*task) (refused []*task) {
	for _, t := range tasks {
		c.held = slices.DeleteFunc(c.held, func(held *task) bool { return held == t })
		if len(c.queue) >= work.MaxQueued && !t.isNote() {
			refused = append(refused, t)
			continue
		}
		t.waited = c.turn != nil || len(c.queue) > 0
		c.queue = slices.Insert(c.queue, placeInQueue(c.queue, t), t)
	}
	if c.turn != nil {
		loop.Nudge(c.progressChanged)
	}
	return refused
}

// placeInQueue puts a note ahead of other messages, since it is about what the agent has just asked.
func placeInQueue(queue []*task, t *task) int {
	if !t.isNote() {
		return len(queue)
	}
	at := 0
	for at < len(queue) && queue[at].isNote() {
		at++
	}
	return at
}
