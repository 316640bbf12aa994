package hook

// This file puts a prompt to the owner, and gives the host their decision.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// forward asks the owner, until they answer, come back or the time is up. shown is the dialog at the desk, or nil.
func (v *invocation) forward(ctx context.Context, shown *dialog, out io.Writer) error {
	before, err := v.owner.latest()
	if err != nil {
		return err
	}
	asking, stop := v.untilBack(ctx, before)
	defer stop()
	ask := v.askPermission
	if v.event.Tool == questionTool {
		ask = v.askQuestions
	}
	decided, err := ask(asking)

	deskWasFirst := decided != nil && shown.isOver()
	if deskWasFirst || errors.Is(err, request.ErrAnsweredFirst) {
		v.warnOf(v.tellAnswerCameLate(ctx))
		return context.Cause(asking)
	}
	if decided != nil {
		return v.decide(ctx, decided, before, out)
	}
	if err == nil {
		return nil // Without a decision, the host's own prompt stays.
	}
	if asking.Err() != nil {
		return err
	}
	return v.explainFailure(ctx, err)
}

// tellAnswerCameLate goes on after ctx, which has usually ended with the dialog.
func (v *invocation) tellAnswerCameLate(ctx context.Context) error {
	late := notification{headline: "Your answer did not reach " + v.Host.Title + ": its prompt was no longer waiting for it."}
	return late.send(context.WithoutCancel(ctx), v.line)
}

func (v *invocation) decide(ctx context.Context, decided *decision, before request.Presence, out io.Writer) error {
	if !before.Away {
		// They have answered from the phone without saying /away, and would not hear how the turn ends.
		v.warnOf(v.Sessions.Follow(ctx, v.session))
	}
	return decided.write(out)
}

// explainFailure calls the owner to the desk, since their agent is blocked by a prompt that could not be put to them.
func (v *invocation) explainFailure(ctx context.Context, failure error) error {
	if fault.Is(failure, fault.InvalidArgument) {
		return v.callToDesk(ctx, "It asks for something that cannot be shown whole here.")
	}
	if fault.Is(failure, fault.RateLimited) {
		return errors.Join(failure, v.callToDesk(ctx, "Its request was refused, since too many are open or were made lately."))
	}
	return markIfOutage(failure)
}

// markIfOutage adds [errUnreached] to the failure of a channel that is down, and may soon be back.
func markIfOutage(err error) error {
	if err == nil {
		return nil
	}
	_, isRefusal := fault.As(err)
	isOutage := !isRefusal || fault.Is(err, fault.Upstream) || fault.Is(err, fault.Internal)
	if !isOutage {
		return err
	}
	return fmt.Errorf("%w: %w", errUnreached, err)
}

// callToDesk tells the owner of a prompt that they cannot answer from the phone. remark may be empty.
func (v *invocation) callToDesk(ctx context.Context, remark string) error {
	v.markDialog()
	return markIfOutage(v.event.needsYou(v.Host, remark).send(ctx, v.line))
}

// put asks the owner one thing, for as long as the hook still has.
func (v *invocation) put(ctx context.Context, spec request.Spec) (request.Outcome, error) {
	warner := newCommentWarner(v.line, v.Host, spec.Kind)
	left := max(v.Timeout-time.Since(v.began), time.Millisecond)
	outcome, err := request.Put(ctx, v.line, spec, left, func(pending request.Outcome) {
		_ = warner.warn(ctx, pending.Comments) // A warning that fails is tried again the next time.
	})
	// The caller passes on the words that come with a verdict.
	if outcome.Status != request.Approved && outcome.Status != request.Declined {
		v.warnOf(warner.warn(ctx, outcome.Comments))
	}
	return outcome, err
}
