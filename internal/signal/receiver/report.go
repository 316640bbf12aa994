package receiver

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// stateUnlinked is the one stored state that is not a [Service]: the receiver ended because the device was unlinked.
	stateUnlinked = string(label.Unlinked)
	// downPrefix starts the stored error of a receiver that runs but is not receiving.
	downPrefix = "receiving is down: "
)

// report stores the receiver's status in the mirror, where [Inspect] finds it from any process.
// The methods below each change the status for one event, and then store it.
func (r *receiver) report(ctx context.Context) error {
	err := r.mirror.UpdateReceiver(context.WithoutCancel(ctx), func(stored *mirror.Receiver) { *stored = r.status })
	if err != nil {
		return r.storageFailure(err)
	}
	return nil
}

// reportStarting replaces the previous receiver's status, and keeps its gap.
func (r *receiver) reportStarting(ctx context.Context) error {
	previous, err := r.mirror.Status(ctx)
	if err != nil {
		return err
	}
	r.previous = previous
	r.status = mirror.Receiver{
		State:        string(Starting),
		StartedAt:    time.Now().UnixMilli(),
		SubscribedAt: previous.SubscribedAt,
		Gap:          gapAfterExit(r.label, previous),
	}
	r.logf("starting for account %s", r.label.Name)
	return r.report(ctx)
}

// reportEnded stores why the receiver ended. A nil failure means that it was told to stop.
func (r *receiver) reportEnded(ctx context.Context, failure error) error {
	r.status.Receiving = false
	r.status.DisconnectedSince = 0
	r.status.Error = ""
	r.status.NextStep = ""
	known, isKnown := errors.AsType[*signalcli.StartFailure](failure)
	switch {
	case failure == nil:
		r.status.State = string(Stopped)
	case errors.Is(failure, errUnlinked):
		r.status.State = stateUnlinked
	case isKnown:
		r.status.State = string(Failed)
		r.status.Error = known.Cause
		r.status.NextStep = known.NextStep
	default:
		r.status.State = string(Failed)
		r.status.Error = text.RedactPhones(failure.Error())
	}
	return r.report(ctx)
}

// reportUp stores that messages are arriving, and closes any open gap. In the log, how follows "receiving".
func (r *receiver) reportUp(ctx context.Context, how string) error {
	now := time.Now().UnixMilli()
	r.status.State = string(Running)
	r.status.Receiving = true
	r.status.Error = ""
	r.status.NextStep = ""
	r.status.SubscribedAt = now
	if gap := r.status.Gap; isOpen(gap) {
		r.status.Gap = &mirror.Gap{From: gap.From, To: now, Reason: gap.Reason}
		r.logf("messages since %s may be missing: %s", time.UnixMilli(gap.From).UTC().Format(time.RFC3339), gap.Reason)
	}
	// The log comes second, so that whoever sees the line finds the new status.
	err := r.report(ctx)
	r.logf("receiving %s", how)
	return err
}

// reportDown stores that the receiver runs but no messages arrive. nextStep may be empty.
// It does not repeat a reason, so a daemon that stays away does not fill the log.
func (r *receiver) reportDown(ctx context.Context, reason, nextStep string) error {
	message := text.RedactPhones(downPrefix + reason)
	if message == r.status.Error {
		return nil
	}
	r.status.State = string(Running)
	r.status.Receiving = false
	r.status.Error = message
	r.status.NextStep = nextStep
	err := r.report(ctx)
	if nextStep != "" {
		message += ". You can " + nextStep
	}
	r.logf("%s", message)
	return err
}
