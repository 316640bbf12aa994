package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// stopGrace is how long a host has to end a turn that was cancelled, before it is killed.
	stopGrace = 5 * time.Second
	// steerAfter lets the host begin a turn before anything is added to it.
	steerAfter = 250 * time.Millisecond
)

var errTurnOver = errors.New("the turn is over")

// A turn is the work on one task, from the host's start to the answer.
type turn struct {
	task *task
	// ctx ends when the turn is stopped or over, and its cause says which.
	ctx        context.Context
	end        context.CancelCauseFunc
	began      time.Time
	transcript transcript.Transcript

	// hostDone ends when the host has answered the prompt. It is set once the host has that.
	hostDone context.Context
	// cancelOnce is spent when the host has been told to stop, or has ended the turn by itself.
	cancelOnce sync.Once

	// crashPost is held in the outbox, and goes out only if this process dies. Only the worker uses it.
	crashPost work.Post

	// The chat's lock guards the rest.

	// preparing is the step to show until the host has its prompt.
	preparing string
	// prompted says that the host has its prompt, and declined that the owner has since refused it something.
	prompted, declined bool
	// lostRequest says that a request was cancelled with the turn. The host may then end as if it were done.
	lostRequest bool
	// finishing says that the host has ended the turn.
	finishing bool
}

func newTurn(scope context.Context, first *task) *turn {
	t := &turn{task: first, began: time.Now()}
	t.ctx, t.end = context.WithCancelCause(scope)
	return t
}

// reachedHost reports whether the turn may have reached the host. Only the worker calls it.
func (t *turn) reachedHost() bool { return t.crashPost.Key != "" }

// prompt gives the host a turn's message, and returns when that turn has ended.
func (c *chat) prompt(t *turn) ending {
	if err := c.fetchForTurn(t); err != nil {
		return ending{err: err}
	}
	h, err := c.readyHost(t)
	if err != nil {
		return ending{err: err}
	}
	h.postLateOutput()
	blocks, overheardIDs := c.composePrompt(t.task, h)
	if err := c.recordStart(t, h, overheardIDs); err != nil {
		return ending{err: err}
	}

	c.forgetOverheard(overheardIDs)

	ended := make(chan ending, 1)
	var markHostDone context.CancelFunc
	t.hostDone, markHostDone = context.WithCancel(context.Background())
	go func() {
		defer markHostDone()
		// Stopping is done with the protocol's own cancel, after which the host still answers.
		stopReason, err := h.Prompt(context.Background(), blocks)
		t.cancelOnce.Do(func() {}) // A cancel that came later would hit the next turn.
		ended <- ending{stopReason, err}
	}()
	steerable := time.After(steerAfter)
	var queueChanged <-chan struct{} // The queue is not watched until the turn can be steered.
	for {
		select {
		case result := <-ended:
			return result
		case <-t.ctx.Done():
			return cancelPrompt(t, h, ended)
		case <-steerable:
			queueChanged = c.queueChanged
			c.syncStart()
		case <-queueChanged:
		}
		c.serveDuringTurn(t, h)
	}
}

// recordStart stores that the turn has begun, before the host can act on it. That write survives
// kill -9. The wait for the disk comes a moment later, in syncStart, so that it does not hold up the prompt.
func (c *chat) recordStart(t *turn, h *host, overheardIDs []string) error {
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	if err := c.run.editSession(c.id, func(s *store.Session) { s.ID = h.State().SessionID }); err != nil {
		return err
	}
	held := work.Post{
		Key: rand.Text(), ChatID: c.id, ReplyingTo: t.task.ID, Aside: true, Clears: append(slices.Clone(overheardIDs), t.task.ID),
		Text: "This turn was interrupted, because wigwag up ended. " + mayHaveActed,
	}
	if err := c.run.store.Hold(c.run.shutdownCtx, c.run.id, held); err != nil {
		return err
	}
	t.crashPost = held
	c.mu.Lock()
	t.prompted, t.preparing = true, ""
	c.mu.Unlock()
	loop.Nudge(c.progressChanged)
	return nil
}

// syncStart makes the record of a turn's start survive a power cut. A turn that ends
// within steerAfter needs none, since its answer is stored with a wait for the disk.
func (c *chat) syncStart() {
	if err := c.run.store.Sync(c.run.shutdownCtx, c.run.id, c.id); err != nil {
		c.run.log.Warn("could not make sure that a power cut would not repeat a turn", "error", err)
	}
}

// cancelHost tells the host to end the turn, unless it knows. It waits for a host that does not read.
func (t *turn) cancelHost(h *host) { t.cancelOnce.Do(h.Cancel) }

// cancelPrompt asks the host to end its turn, and kills one that does not.
func cancelPrompt(t *turn, h *host, ended <-chan ending) ending {
	go t.cancelHost(h)
	select {
	case result := <-ended:
		return result
	case <-time.After(stopGrace):
		h.Kill()
		return <-ended
	}
}
