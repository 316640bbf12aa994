package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// A chat is an agent's side of one chat: its queue, its turn and its host.
//
// The listener calls receive, which never waits for the host. One worker takes the
// tasks from the queue, and it alone starts and closes the host. A reporter shows the progress.
type chat struct {
	run *run
	id  string
	// ctx ends with the run, or when the agent is no longer in the chat.
	ctx   context.Context
	leave context.CancelCauseFunc
	// queueChanged wakes the worker, and progressChanged the reporter.
	queueChanged, progressChanged chan struct{}

	// listed are the sessions that /resume last showed. Only the worker uses them.
	listed []acp.Listed

	mu    sync.Mutex
	queue []*task
	// held are the tasks that wait for the owner's approval.
	held []*task
	// overheard is what others wrote since the last turn, and overheardLost counts what did not fit.
	overheard     []work.Message
	overheardLost int
	// scope is the context of all that a /stop cancels: turns, requests and uploads. Each /stop replaces it.
	scope    context.Context
	endScope context.CancelCauseFunc
	// turn and host are nil while there is none.
	turn *turn
	host *host
	// openRequests counts the host's requests that have no answer yet.
	openRequests int
}

var (
	errStoppedByOwner = errors.New("the owner said /stop")
	errLeftChat       = errors.New("the agent is no longer in the chat")
)

func (r *run) startChat(id string) *chat {
	c := &chat{run: r, id: id, queueChanged: make(chan struct{}, 1), progressChanged: make(chan struct{}, 1)}
	c.ctx, c.leave = context.WithCancelCause(r.ctx)
	c.scope, c.endScope = context.WithCancelCause(c.ctx)
	r.workers.Go(c.work)
	r.workers.Go(c.reportProgress)
	return c
}

// work does the tasks one by one, and closes the host when it has been idle.
func (c *chat) work() {
	defer c.closeHost()
	for c.ctx.Err() == nil {
		if t := c.nextTurn(); t != nil {
			c.runTurn(t)
			continue
		}
		select {
		case <-c.queueChanged:
		case <-c.idleAlarm():
			c.closeHostIfIdle()
		case <-c.ctx.Done():
		}
	}
}

// nextTurn starts a turn for the first task of the queue, or returns nil.
func (c *chat) nextTurn() *turn {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == 0 {
		return nil
	}
	c.turn = newTurn(c.scope, c.queue[0])
	c.queue = slices.Delete(c.queue, 0, 1)
	return c.turn
}

// runTurn does a turn's task, and posts what came of it.
func (c *chat) runTurn(t *turn) {
	if t.task.command != "" {
		c.say(c.runSessionCommand(t, t.task), t.task.ID)
	} else {
		c.finish(t, c.prompt(t))
	}
	t.end(errTurnOver)
	c.mu.Lock()
	c.turn = nil
	c.mu.Unlock()
	loop.Nudge(c.progressChanged)
}

// say posts in the runner's own words, for the owner alone, and clears messages. text may be empty.
func (c *chat) say(text string, clears ...string) {
	posts := c.posts(transcript.Clean(text), clears)
	for i := range posts {
		posts[i].Aside = true
	}
	c.run.enqueue(posts...)
}

// clearMessages takes messages out of the agent's inbox, and posts nothing.
func (c *chat) clearMessages(ids []string) { c.say("", ids...) }

// posts cuts a text into posts, of which the last clears the messages.
func (c *chat) posts(text string, clears []string) []work.Post {
	var posts []work.Post
	for _, part := range markdown.Parts(text, c.run.longestPost()) {
		posts = append(posts, work.Post{ChatID: c.id, Text: part})
	}
	if len(posts) == 0 {
		posts = []work.Post{{ChatID: c.id}}
	}
	posts[len(posts)-1].Clears = clears
	return posts
}

func (c *chat) currentScope() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scope
}

func (c *chat) currentHost() *host {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.host
}

// idleAlarm receives when the host may have been idle for long enough. It is nil without a host.
func (c *chat) idleAlarm() <-chan time.Time {
	h := c.currentHost()
	if h == nil {
		return nil
	}
	idleAfter := c.run.runner.options.IdleAfter
	// The floor keeps the worker from spinning beside a silent host that waits for the owner.
	return time.After(max(idleAfter-h.Silence(), idleAfter/10))
}

// closeHostIfIdle spares a host that still writes or asks, as one with work in the background does.
func (c *chat) closeHostIfIdle() {
	c.mu.Lock()
	idle := c.openRequests == 0 && c.host.Silence() >= c.run.runner.options.IdleAfter
	c.mu.Unlock()
	if idle {
		c.closeHost()
	}
}
