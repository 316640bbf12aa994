package account

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// NotApprovedError says that a held write may not leave now. If its request is approved,
// the owner has also written a comment, which the agent must see before it repeats the call.
type NotApprovedError struct{ Request ask.Request }

func (e *NotApprovedError) Error() string {
	return fmt.Sprintf("the write is held, and the request for its approval is %s", e.Request.Status)
}

// Hold asks the owner to approve the write with this digest, which description shows, and waits for that. It returns what
// spends the approval, or fails with a [NotApprovedError]. A repeat of the call picks up the same request.
func (a Asker) Hold(ctx context.Context, digest, description string) (ask.Spend, error) {
	// The approval is the caller's own, whatever session its arguments name.
	session := a.Caller.Session
	asks, err := a.Caller.ForSending(a.Account.Asks())
	if err != nil {
		return nil, err
	}
	// The time that the send takes counts towards the wait.
	waitUntil := time.Now().Add(cmp.Or(a.HoldWait, callTime))
	held, err := asks.Hold(ctx, session, digest, description)
	if held.ID == "" {
		return nil, couldNotAsk(err)
	}
	// With an id, an error only says that the request's own delivery is in doubt, so an answer may still come.

	latest, err := asks.WaitForPage(ctx, held.ID, time.Until(waitUntil), a.HoldFits)
	switch {
	case err == nil:
		held = latest
	case ctx.Err() == nil:
		return nil, err
	default: // The call was cut short, so the request is taken as it stood before the wait.
	}

	// A write's result has no place for comments, so the agent gets them before the write leaves.
	hasUnreadComments := held.NewComments+held.LaterComments > 0
	if held.Status != request.Approved || hasUnreadComments {
		return nil, &NotApprovedError{Request: held}
	}
	return ask.SpendApproval(held.ID, session, digest), nil
}

func couldNotAsk(cause error) error {
	failure, isFault := fault.As(cause)
	if !isFault {
		return cause
	}
	return fault.New(failure.Code, "This write needs the owner's approval, and they could not be asked, so nothing was sent. %s", failure.Wording())
}
