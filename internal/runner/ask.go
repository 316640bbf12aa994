package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

var askAgainBackoff = loop.Backoff{First: time.Second, Longest: 5 * time.Minute}

// ask puts a request to the owner, and returns once they have settled it or it has expired.
// If ctx ends first, it withdraws the request and fails, even if an answer came at that moment.
func (c *chat) ask(ctx context.Context, ask work.Ask) (work.Outcome, error) {
	ask.ChatID, ask.RunID = c.id, c.run.runID
	for attempt := 0; ; attempt++ {
		ask.Key = rand.Text()
		outcome, err := c.askOnce(ctx, ask)
		if ctx.Err() != nil {
			return work.Outcome{}, context.Cause(ctx)
		}
		if fault.Is(err, fault.NotFound) {
			c.leave(errLeftChat)
		}
		if err != nil {
			return work.Outcome{}, err
		}
		if outcome.Status != request.Cancelled {
			return outcome, nil
		}
		// The hub withdrew it while this runner was cut off, and the host still waits.
		if !loop.Sleep(ctx, askAgainBackoff.Wait(attempt)) {
			return work.Outcome{}, context.Cause(ctx)
		}
	}
}

func (c *chat) askOnce(ctx context.Context, ask work.Ask) (outcome work.Outcome, err error) {
	defer func() {
		if ctx.Err() != nil {
			c.withdraw(ask.Key, c.withdrawalAfter(context.Cause(ctx)))
		}
	}()
	if err := c.open(ctx, ask); err != nil {
		return work.Outcome{}, err
	}
	for {
		began := time.Now()
		err := c.run.call(ctx, work.ToolAwait, work.RequestKey{ChatID: c.id, Key: ask.Key}, &outcome)
		if fault.Is(err, fault.NotFound) {
			return work.Outcome{Status: request.Cancelled}, nil // A restore has undone it, or the chat is gone.
		}
		if err != nil {
			return work.Outcome{}, err
		}
		if outcome.Status != request.Pending {
			return outcome, nil
		}
		pace(ctx, began)
	}
}

// open puts a request on the hub. Unlike [run.call], it lets an attempt that is
// under way finish after ctx has ended, so that withdrawing cannot overtake it.
func (c *chat) open(ctx context.Context, ask work.Ask) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return c.run.repeat(ctx, func() error { return c.run.callOnce(c.run.shutdownCtx, work.ToolAsk, ask, nil) })
}

// withdrawalAfter says why the host waits no more, given the cause that ended its wait.
func (c *chat) withdrawalAfter(cause error) request.Withdrawal {
	switch {
	case errors.Is(cause, errStoppedByOwner):
		return request.Stopped
	case c.run.ctx.Err() != nil:
		return request.RunEnded
	case errors.Is(cause, errTurnOver):
		return request.TurnEnded
	}
	return request.NotNeeded
}

// withdrawQuestions cancels the questions that the model has asked in the chat. The hub takes a call without a key for that.
func (c *chat) withdrawQuestions(why request.Withdrawal) { c.withdraw("", why) }

// withdraw cancels the request with that key. It does not wait for that, since the hub may be down.
func (c *chat) withdraw(key string, why request.Withdrawal) {
	c.run.withdrawals.Go(func() {
		// If this never gets through, the hub withdraws a run's requests by itself.
		_ = c.run.call(c.run.shutdownCtx, work.ToolWithdraw, work.Withdraw{ChatID: c.id, Key: key, Reason: why}, nil)
	})
}
