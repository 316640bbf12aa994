package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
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

// mayHaveActed ends every notice of a turn that was cut short.
const mayHaveActed = "It is not run again, since it may have done part of the work. Your next message goes on with the session."

var errTurnOver = errors.New("the turn is over")

// A turn is the work on one task, from the host's start to the answer.
type turn struct {
	task *task
	// ctx ends when the turn is stopped or over, and its cause says which.
	ctx        context.Context
	end        context.CancelCauseFunc
	began      time.Time
	transcript transcript.Transcript

	// held is the post that goes out if this process dies. It has a key once the turn may have reached the host.
	// Only the worker uses it.
	held work.Post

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

// An ending is how a turn ended.
type ending struct {
	stopReason string
	err        error
}

// prompt gives the host a turn's message, and returns when that turn has ended.
func (c *chat) prompt(t *turn) ending {
	h, err := c.readyHost(t)
	if err != nil {
		return ending{err: err}
	}
	h.postAfterword()
	texts, overheardIDs := c.composePrompt(t.task)
	if err := c.recordStart(t, h, overheardIDs); err != nil {
		return ending{err: err}
	}

	ended := make(chan ending, 1)
	go func() {
		// Stopping is done with the protocol's own cancel, after which the host still answers.
		stopReason, err := h.Prompt(context.Background(), texts)
		ended <- ending{stopReason, err}
	}()
	for steerable := time.After(steerAfter); ; {
		var queueChanged <-chan struct{}
		if steerable == nil {
			queueChanged = c.queueChanged
		}
		select {
		case result := <-ended:
			return result
		case <-t.ctx.Done():
			return cancelPrompt(h, ended)
		case <-steerable:
			steerable = nil
			c.syncStart()
		case <-queueChanged:
		}
		c.serveDuringTurn(t, h)
	}
}

// recordStart stores that the turn has begun, before the host can act on it. That write survives
// kill -9. The wait for the disk comes a moment later, in syncStart, and so before any model has answered.
func (c *chat) recordStart(t *turn, h *host, overheardIDs []string) error {
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	if err := c.run.editSession(c.id, func(s *store.Session) { s.ID = h.State().SessionID }); err != nil {
		return err
	}
	held := work.Post{
		Key: rand.Text(), ChatID: c.id, ReplyingTo: t.task.ID, Aside: true, Clears: append(overheardIDs, t.task.ID),
		Text: "This turn was interrupted, because wigwag up ended. " + mayHaveActed,
	}
	if err := c.run.store.Hold(c.run.lingering, c.run.id, held); err != nil {
		return err
	}
	t.held = held
	c.mu.Lock()
	t.prompted, t.preparing = true, ""
	c.mu.Unlock()
	loop.Nudge(c.progressChanged)
	return nil
}

// syncStart is not needed for a turn that ends sooner, since its answer is stored with a wait for the disk.
func (c *chat) syncStart() {
	if err := c.run.store.Sync(c.run.lingering, c.run.id, c.id); err != nil {
		c.run.log.Warn("could not make sure that a power cut would not repeat a turn", "error", err)
	}
}

func cancelPrompt(h *host, ended <-chan ending) ending {
	h.Cancel()
	select {
	case result := <-ended:
		return result
	case <-time.After(stopGrace):
		h.Kill()
		return <-ended
	}
}

// finish posts a turn's answer, with a line on how it ended where that does not go without saying.
func (c *chat) finish(t *turn, result ending) {
	c.mu.Lock()
	t.finishing, t.prompted = true, false
	c.mu.Unlock()
	t.end(errTurnOver) // Its open requests are withdrawn.

	began := t.held.Key != ""
	if !began && c.ctx.Err() != nil {
		return // The host never had the message, so it waits for the next run.
	}
	clears := t.held.Clears
	if !began {
		clears = []string{t.task.ID}
	}
	answer := t.transcript.Answer()
	if refusal, failed := acp.AsRefusal(result.err); failed && len(answer) < maxReason && strings.Contains(refusal.Message, strings.TrimSpace(answer)) {
		answer = "" // It is only the reason, which the remark gives.
	}
	remark := c.describeEnding(t, result, strings.TrimSpace(answer) != "")
	posts := c.posts(answer, nil)
	if last := &posts[len(posts)-1]; remark != "" && last.Text == "" {
		last.Text, last.Aside = remark, true
	} else if remark != "" {
		// It is a post of its own, since the answer may have stopped inside a code block.
		posts = append(posts, work.Post{ChatID: c.id, Text: remark, Aside: true})
	}
	if t.task.InGroup || t.task.waited || c.hasQueue() {
		posts[0].ReplyingTo = t.task.ID
	}
	posts[len(posts)-1].Record = t.transcript.Record()
	posts[len(posts)-1].Clears = clears
	c.run.enqueue(t.held.Key, posts...)
}

func (c *chat) hasQueue() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.queue) > 0
}

// describeEnding is empty for a turn that simply gave its answer.
func (c *chat) describeEnding(t *turn, result ending, hasAnswer bool) string {
	c.mu.Lock()
	declined := t.declined
	ranToItsEnd := result.stopReason == "end_turn" && !t.lostRequest
	noteFollows := len(c.queue) > 0 && c.queue[0].isNote()
	c.mu.Unlock()
	_, hostEnded := errors.AsType[*acp.EndedError](result.err)

	switch cause := context.Cause(t.ctx); {
	case errors.Is(cause, errStoppedByOwner):
		return "Stopped."
	case !errors.Is(cause, errTurnOver) && !ranToItsEnd:
		return "This turn was interrupted, because " + describeRunEnd(cause) + ". " + mayHaveActed
	case result.err != nil && t.held.Key == "":
		return "The turn could not start. " + c.explain(result.err) + "\n\nSend your message again when that is put right."
	case hostEnded:
		return "This turn was interrupted. " + c.explain(result.err) + "\n\n" + mayHaveActed
	case result.err != nil:
		return "The turn failed. " + c.explain(result.err)
	case slices.Contains([]string{"max_tokens", "max_turn_requests"}, result.stopReason):
		return fmt.Sprintf("%s ended the turn at one of its limits (%s). Write to have it go on.", c.run.host.Title, result.stopReason)
	case result.stopReason == "refusal":
		return "The model refused to go on. Put it another way, or start again with /new."
	case declined && !hasAnswer && noteFollows:
		return "The turn ended there. Your note comes next."
	case declined && !hasAnswer:
		return "The turn ended when that was not allowed. Write what it should do instead."
	case result.stopReason == "cancelled" && !declined:
		return c.run.host.Title + " cancelled the turn. Write to have it go on."
	case !hasAnswer:
		return "The turn ended with no text."
	}
	return ""
}

func describeRunEnd(cause error) string {
	switch {
	case fault.Is(cause, fault.Unauthenticated):
		return "the agent's key was replaced or turned off"
	case fault.Is(cause, fault.Conflict):
		return "another wigwag up took the agent over"
	}
	return cause.Error()
}
