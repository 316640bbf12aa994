package bridge

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// A batch may be skipped after maxRefused refusals, or after maxUnconfirmed
	// sends that were not confirmed although the channel could be reached.
	maxRefused     = 3
	maxUnconfirmed = 2
)

// failures counts how the sends of one batch have failed.
type failures struct {
	// gateway is [Channel.Gateway].
	gateway string
	// hasFiles says that the batch has some. A failure that looks like an outage may then be
	// their own, as when the disk has no room for a copy or a proxy refuses their size.
	hasFiles                    bool
	total, refused, unconfirmed int
	// limited counts the rate limits after which the batch may have arrived.
	limited int
}

// record counts a failure, and returns how long to wait before the next try.
// Once the batch itself may be at fault, it also returns a reason to skip it, worded for the placeholder.
func (f *failures) record(failure *fault.Error) (pause time.Duration, skipReason string) {
	pause = loop.QuickRetries.Wait(f.total)
	f.total++
	switch {
	case failure.Code == fault.RateLimited && mayHaveArrived(failure):
		pause = loop.PauseAfterCopy(loop.RateLimitPause(failure.RetryAfter()), f.limited)
		f.limited++
	case failure.Code == fault.RateLimited:
		pause = loop.RateLimitPause(failure.RetryAfter())
	case failure.Code == fault.InvalidArgument:
		f.refused++
		if f.refused >= maxRefused {
			return pause, "was refused by " + f.gateway
		}
	case mayHaveArrived(failure):
		f.unconfirmed++
		if f.unconfirmed >= maxUnconfirmed {
			return loop.SlowRetries.Wait(f.unconfirmed - maxUnconfirmed), "may not have arrived"
		}
	case f.hasFiles && f.total >= maxRefused:
		return pause, "could not be sent"
	}
	return pause, ""
}

// mayHaveArrived is also true of an internal failure, which can be a send that left and could not be recorded.
func mayHaveArrived(failure *fault.Error) bool {
	return fault.MayHaveArrived(failure) || failure.Code == fault.Internal
}

// mayBeNetwork reports whether a failure would count against the batch, and yet may be an outage.
func (f *failures) mayBeNetwork(failure *fault.Error) bool {
	if failure.Code == fault.RateLimited {
		return false
	}
	isFailedUpload := f.hasFiles && failure.Code == fault.Upstream
	return mayHaveArrived(failure) || isFailedUpload
}

// sendWithRetries sends a batch however long that takes, so that no message
// overtakes it. It skips the batch only if a placeholder gets through where the
// batch does not. That shows that the batch is at fault, and leaves the owner told.
func (o *outbound) sendWithRetries(ctx context.Context, next *batch) error {
	if err := o.pace.Wait(ctx); err != nil {
		return err
	}
	failed := failures{gateway: o.channel.Gateway, hasFiles: len(next.files) > 0}
	waits := 0
	for ctx.Err() == nil {
		err := o.send(ctx, next)
		if err == nil {
			o.sending.set("")
			return nil
		}
		failure, isFault := fault.As(err)
		if !isFault || ctx.Err() != nil {
			return err
		}
		o.sending.set(o.describe(failure))

		if mayHaveArrived(failure) {
			next.repeat = true
		}
		if failed.mayBeNetwork(failure) && !o.phone.Online(ctx) {
			// The network is at fault, so this failure does not count against the batch.
			o.waitForNetwork(ctx, loop.NetworkWaits.Wait(waits))
			waits++
			continue
		}

		pause, skipReason := failed.record(failure)
		if skipReason != "" {
			err := o.skip(ctx, next, skipReason)
			if err == nil {
				return o.sendRemainingText(ctx, next)
			}
			pause = max(pause, failed.recordPlaceholder(err))
		}
		loop.Sleep(ctx, pause)
	}
	return ctx.Err()
}

// skip tries to send a placeholder for a batch that keeps failing.
func (o *outbound) skip(ctx context.Context, skipped *batch, reason string) error {
	if err := o.sendPlaceholder(ctx, skipped, reason); err != nil {
		return err
	}
	o.log.Warn("the bridge passed over a message that "+reason, "message", skipped.first.ID)
	o.sending.set("")
	return nil
}

// sendRemainingText sends the text that was to go with files which have been skipped.
func (o *outbound) sendRemainingText(ctx context.Context, skipped *batch) error {
	if len(skipped.files) == 0 || skipped.onlyFiles {
		return nil
	}
	skipped.files = nil
	return o.sendWithRetries(ctx, skipped)
}

// recordPlaceholder counts the failure of a placeholder, and returns the pause
// that it calls for. A refusal does not count, as it says nothing about the batch.
func (f *failures) recordPlaceholder(err error) time.Duration {
	failure, isFault := fault.As(err)
	if !isFault || failure.Code == fault.InvalidArgument {
		return 0
	}
	pause, _ := f.record(failure)
	return pause
}

// describe tells the owner why sending is down.
func (o *outbound) describe(failure *fault.Error) string {
	if failure.Code == fault.Uncertain {
		return o.channel.Title + " did not confirm the last message, as when the network is down. Check this machine's connection."
	}
	return failure.Message
}

// waitForNetwork returns once the channel can be reached again, or after longest.
func (o *outbound) waitForNetwork(ctx context.Context, longest time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	for probes := 0; loop.Sleep(ctx, loop.QuickRetries.Wait(probes)); probes++ {
		if o.phone.Online(ctx) {
			return
		}
	}
}
