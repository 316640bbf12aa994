package bridge

import (
	"cmp"
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	firstRetry, longestRetry = time.Second, 15 * time.Second
	// slowRetry is for when trying again does harm: it prolongs a rate limit, or may put another copy on the phone.
	slowRetry, slowestRetry = 10 * time.Minute, time.Hour
	longestProbeGap         = 2 * time.Minute
	// A parcel is passed over after so many refusals, or sends that were not confirmed though Signal could be reached.
	maxRefused, maxUnconfirmed = 3, 2

	unconfirmedAdvice = "Signal did not confirm the last message, as when the network is down. Check this machine's connection."
)

// attempts is how the sends of one parcel have failed.
type attempts struct{ failed, refused, unconfirmed int }

// note counts a failure. It returns how long to wait and, once the parcel itself may be at fault, what to tell the owner of it.
func (a *attempts) note(failure *fault.Error) (pause time.Duration, passOver string) {
	pause = loop.Backoff{First: firstRetry, Longest: longestRetry}.Wait(a.failed)
	a.failed++
	switch {
	case failure.Code == fault.RateLimited:
		pause = cmp.Or(failure.RetryAfter(), slowRetry)
	case failure.Code == fault.InvalidArgument:
		if a.refused++; a.refused >= maxRefused {
			passOver = "was refused by signal-cli"
		}
	case mayHaveArrived(failure):
		if a.unconfirmed++; a.unconfirmed >= maxUnconfirmed {
			return loop.Backoff{First: slowRetry, Longest: slowestRetry}.Wait(a.unconfirmed - maxUnconfirmed), "may not have arrived"
		}
	}
	return pause, passOver
}

// mayHaveArrived includes a send that could not be recorded.
func mayHaveArrived(failure *fault.Error) bool {
	return failure.Code == fault.Uncertain || failure.Code == fault.Internal
}

// insist sends p, however long that takes, so that nothing overtakes it. It gives up only when a line
// about p gets through where p does not, which shows that p is at fault and leaves the owner told.
func (o *outbound) insist(ctx context.Context, p *parcel) error {
	if err := o.pace.Wait(ctx); err != nil {
		return err
	}
	for tries := new(attempts); ctx.Err() == nil; {
		err := o.send(ctx, p)
		failure, isFault := fault.As(err)
		if err == nil {
			o.health.setSending("")
		}
		if !isFault || ctx.Err() != nil {
			return err
		}
		if failure.Code == fault.Uncertain {
			o.health.setSending(unconfirmedAdvice)
		} else {
			o.health.setSending(failure.Message)
		}
		if mayHaveArrived(failure) {
			if p.repeat = true; o.waitedForNetwork(ctx) {
				continue
			}
		}
		pause, passOver := tries.note(failure)
		if passOver != "" {
			err := o.standIn(ctx, p, passOver)
			if err == nil {
				o.log.Warn("the bridge passed over a message that "+passOver, "message", p.first.ID)
				o.health.setSending("")
				return nil
			} else if also, ok := fault.As(err); ok && also.Code != fault.InvalidArgument {
				longer, _ := tries.note(also)
				pause = max(pause, longer)
			}
		}
		loop.Sleep(ctx, pause)
	}
	return ctx.Err()
}

// waitedForNetwork is false if Signal can be reached at once. The wait is bounded, since the probe may be all that is down.
func (o *outbound) waitedForNetwork(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, slowestRetry)
	defer cancel()
	probes := 0
	for ctx.Err() == nil && !o.signal.Online(ctx) {
		loop.Sleep(ctx, loop.Backoff{First: firstRetry, Longest: longestProbeGap}.Wait(probes))
		probes++
	}
	return probes > 0
}
