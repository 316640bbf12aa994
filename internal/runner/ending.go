package runner

// This file posts what came of a turn.

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// mayHaveActed ends every notice of a turn that was cut short.
const mayHaveActed = "It is not run again, since it may have done part of the work. Your next message goes on with the session."

// An ending is how a turn ended.
type ending struct {
	stopReason string
	err        error
}

// finish posts a turn's answer, with a line on how it ended where that does not go without saying.
func (c *chat) finish(t *turn, result ending) {
	c.mu.Lock()
	t.finishing, t.prompted = true, false
	c.mu.Unlock()
	t.end(errTurnOver) // Its open requests are withdrawn.

	if !t.reachedHost() && c.ctx.Err() != nil {
		return // The host never had the message, so it waits for the next run.
	}
	clears := t.crashPost.Clears
	if !t.reachedHost() {
		clears = []string{t.task.ID}
	}
	answer := t.transcript.Answer()
	if onlyRepeats(answer, result.err) {
		answer = "" // The remark gives the reason.
	}
	remark := c.describeEnding(t, result, strings.TrimSpace(answer) != "")
	posts := c.withRemark(c.posts(answer, nil), remark)
	// An answer quotes its message wherever it could be taken for another's.
	if t.task.InGroup || t.task.waited || c.hasQueue() {
		posts[0].ReplyingTo = t.task.ID
	}
	last := &posts[len(posts)-1]
	last.Record, last.Clears = t.transcript.Record(), clears
	c.run.replaceHeld(t.crashPost.Key, posts...)
	c.postPictures(t.transcript.Pictures())
}

// onlyRepeats reports whether an answer says no more than the host's refusal does.
func onlyRepeats(answer string, err error) bool {
	refusal, refused := acp.AsRefusal(err)
	if !refused {
		return false
	}
	return len(answer) < transcript.MaxReason && strings.Contains(refusal.Message, strings.TrimSpace(answer))
}

// withRemark gives a remark a post of its own, since the answer may have stopped inside a code block.
func (c *chat) withRemark(answer []work.Post, remark string) []work.Post {
	if remark == "" {
		return answer
	}
	post := work.Post{ChatID: c.id, Text: remark, Aside: true}
	if answer[0].Text == "" {
		return []work.Post{post}
	}
	return append(answer, post)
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
	case errors.Is(cause, errStoppedByOwner) && !t.reachedHost() && len(t.task.Files) > 0:
		return "Stopped. The agent got neither the message nor its files:" + listFiles(t.task.Files)
	case errors.Is(cause, errStoppedByOwner):
		return "Stopped."
	case !errors.Is(cause, errTurnOver) && !ranToItsEnd:
		return "This turn was interrupted, because " + describeRunEnd(cause) + ". " + mayHaveActed
	case result.err != nil && !t.reachedHost():
		return "The turn could not start. " + c.explain(result.err) + "\n\nSend your message again when that is put right."
	case hostEnded:
		return "This turn was interrupted. " + c.explain(result.err) + "\n\n" + mayHaveActed
	case result.err != nil:
		return "The turn failed. " + c.explain(result.err)
	case result.stopReason == "max_tokens", result.stopReason == "max_turn_requests":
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
