package receiver

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// stateUnlinked is stored beside the values of [Service].
const stateUnlinked = string(label.Unlinked)

// report stores the status.
func (r *run) report(ctx context.Context) error {
	err := r.mirror.UpdateReceiver(context.WithoutCancel(ctx), func(stored *mirror.Receiver) { *stored = r.status })
	if err != nil {
		return r.storageFailure(err)
	}
	return nil
}

func (r *run) begin(ctx context.Context) (err error) {
	if r.before, err = r.mirror.Status(ctx); err != nil {
		return err
	}
	r.status = mirror.Receiver{State: string(Starting), StartedAt: time.Now().UnixMilli(),
		SubscribedAt: r.before.SubscribedAt, Gap: gapOnceAbsent(r.label, r.before)}
	r.logf("starting for account %s", r.label.Name)
	return r.report(ctx)
}

func (r *run) end(ctx context.Context, outcome error) error {
	r.status.Receiving = false
	switch {
	case errors.Is(outcome, errUnlinked):
		r.status.State, r.status.Error = stateUnlinked, ""
	case outcome != nil:
		r.status.State, r.status.Error = string(Failed), text.RedactPhones(outcome.Error())
	default:
		r.status.State, r.status.Error = string(Stopped), ""
	}
	if err := r.report(ctx); outcome == nil {
		return err
	}
	return outcome
}

// reportUp also closes a gap that was still open.
func (r *run) reportUp(ctx context.Context, how string) error {
	now := time.Now().UnixMilli()
	r.status.State, r.status.Receiving, r.status.Error, r.status.SubscribedAt = string(Running), true, "", now
	if gap := r.status.Gap; gap != nil && gap.To == 0 {
		r.status.Gap = &mirror.Gap{From: gap.From, To: now, Reason: gap.Reason}
		r.logf("messages since %s may be missing: %s", time.UnixMilli(gap.From).UTC().Format(time.RFC3339), gap.Reason)
	}
	defer r.logf("receiving %s", how)
	return r.report(ctx)
}

const downPrefix = "receiving is down: "

// reportDown says nothing twice, however long a daemon stays away.
func (r *run) reportDown(ctx context.Context, why string) error {
	if why = text.RedactPhones(downPrefix + why); why == r.status.Error {
		return nil
	}
	r.status.State, r.status.Receiving, r.status.Error = string(Running), false, why
	defer r.logf("%s", why)
	return r.report(ctx)
}

// openGap notes, for the next report, that messages may be missed from a time on.
func (r *run) openGap(from int64, reason string) {
	if r.status.Gap == nil || r.status.Gap.To != 0 {
		r.status.Gap = &mirror.Gap{From: from, Reason: reason}
	}
}

const reasonNoReceiver = "nothing was receiving, and the daemon keeps no messages for later"

// gapOnceAbsent is the latest gap, given that the receiver who left this status is gone.
// One that was killed while on somebody else's daemon could not record its own.
func gapOnceAbsent(l label.Label, left mirror.Status) *mirror.Gap {
	if !l.Has(label.MessageBacklog) && left.Receiving {
		return &mirror.Gap{From: lastSignOfLife(left), Reason: reasonNoReceiver}
	}
	return left.Gap
}

func lastSignOfLife(s mirror.Status) int64 { return max(s.SubscribedAt, s.LastReceivedAt) }
