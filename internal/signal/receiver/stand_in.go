package receiver

// This file lets a long-running process other than `wigwag sync` be a linked device's receiver.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// standInLookEvery is how often a stand-in that must not receive looks whether it now may.
const standInLookEvery = 2 * time.Second

// standInRetries end at the service's own pause, since each try starts signal-cli.
var standInRetries = loop.Backoff{First: 5 * time.Second, Longest: time.Minute}

// CreateMirror gives a device that was just linked its mirror, so that the
// account can be opened before anything receives. It does nothing for any other.
func CreateMirror(ctx context.Context, l label.Label) error {
	status, err := Inspect(ctx, l)
	if err != nil {
		return err
	}
	if status.Linked != label.Linked || status.Service != NeverRun {
		return nil
	}
	link, err := l.Link()
	if err != nil {
		return err
	}
	created, err := mirror.Open(ctx, l.MirrorPath(), mirror.Options{})
	if err != nil {
		return err
	}
	defer created.Close()
	return created.Claim(ctx, link.UUID, link.PhoneNumber())
}

// StandIn is [RunAsFallback] for a linked device, and returns only when ctx ends. As a service
// would, it starts again after a failure, which it passes to failed, and after the device is linked anew.
func StandIn(ctx context.Context, l label.Label, receive func(context.Context) error, failed func(error)) {
	failures := 0
	for ctx.Err() == nil {
		if !mayStandIn(ctx, l) {
			loop.Sleep(ctx, standInLookEvery)
			continue
		}
		began := time.Now()
		err := receiveUntilPreempted(ctx, l, receive)
		if err == nil {
			failures = 0
			loop.Sleep(ctx, precedenceCheckEvery)
			continue
		}
		failed(err)
		if time.Since(began) > standInRetries.Longest {
			failures = 0 // It had been working.
		}
		loop.Sleep(ctx, standInRetries.Wait(failures))
		failures++
	}
}

// mayStandIn is false while the account's lock is for another: `wigwag sync`,
// `wigwag link`, or signal-tools, whose history would lack what wigwag received.
func mayStandIn(ctx context.Context, l label.Label) bool {
	if precedenceIsTaken(l) {
		return false
	}
	status, err := Inspect(ctx, l)
	if err != nil {
		return false // The bridge's status shows that failure.
	}
	if status.SignalToolsPID != 0 || installationOf(l).signalToolsService {
		return false
	}
	return status.Linked == label.Linked
}
