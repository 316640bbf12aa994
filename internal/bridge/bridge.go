// Package bridge puts one owner's hub on their phone, through any channel that implements [Phone].
//
// It sends agents' messages and requests in order, posts what the owner writes
// back, settles requests with their verdicts, and shows a typing sign while an
// agent works. An owner has one bridge for each channel, and the bridges run independently.
//
// Nothing is lost in either direction, whenever the process dies. A message to
// the phone may be repeated; one to the hub never is. The hub has the last word on a request.
package bridge

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	pauseAfterError = 2 * time.Second
	// longestIdle bounds the delay that a missed wake-up can cause.
	longestIdle = time.Minute
	// closeTimeout bounds the write that gives up the lease.
	closeTimeout = 5 * time.Second
)

// Bridge joins an owner's hub to one phone. While it is open, no other process
// can use that phone's account, or that channel for the owner.
type Bridge struct {
	hub     *hub.Bridge
	ownerID string
	phone   Phone
	channel Channel
	log     *slog.Logger
	sending sendingHealth
	// openedAt is when this process took the bridge.
	openedAt time.Time
	// intake belongs to the goroutine that posts the owner's messages.
	intake intake
	// phoneChanged wakes the goroutine that posts the owner's messages and settles requests.
	phoneChanged chan struct{}
}

// Open locks the phone's account and takes the owner's lease on its channel. It
// fails with [fault.Conflict] if another process has either. It sends nothing.
func Open(ctx context.Context, owner *hub.Owner, phone Phone, log *slog.Logger) (*Bridge, error) {
	holder, err := phone.Lock(ctx)
	if err != nil {
		return nil, err
	}
	b := &Bridge{phone: phone, channel: phone.Channel(), log: log, openedAt: time.Now(), phoneChanged: make(chan struct{}, 1)}
	err = b.takeLease(ctx, owner, holder)
	if errors.Is(err, hub.ErrBridgeTaken) {
		err = fault.New(fault.Conflict, "Another wigwag serve runs this owner's bridge to %s. "+
			"It lets go when it stops, or within a minute of a crash.", b.channel.Title)
	}
	if err != nil {
		return nil, errors.Join(err, phone.Unlock())
	}
	return b, nil
}

func (b *Bridge) takeLease(ctx context.Context, owner *hub.Owner, holder string) error {
	profile, err := owner.Profile(ctx)
	if err != nil {
		return err
	}
	b.ownerID = profile.ID
	// Look before attaching. An account that was attached without the lease
	// would keep the owner's messages, and post them long after they were written.
	if err := owner.CheckBridgeFree(ctx, b.channel.ID, holder); err != nil {
		return err
	}
	holder, err = b.phone.Attach(ctx, b.ownerID)
	if err != nil {
		return err
	}
	b.hub, err = owner.OpenBridge(ctx, b.channel.ID, holder)
	return err
}

// Close gives up the lease and unlocks the account. Call it once [Bridge.Run] has returned.
func (b *Bridge) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = b.hub.Report(ctx, hub.BridgeStatus{Running: false}) // If this fails, the lease runs out by itself.
	return b.phone.Unlock()
}

// Run carries messages both ways until ctx ends. Once it has started, it
// outlasts every failure but [hub.ErrBridgeTaken].
func (b *Bridge) Run(ctx context.Context) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	working, stop := context.WithCancel(ctx)
	defer stop()

	if err := b.phone.Watch(working, func() { loop.Nudge(b.phoneChanged) }); err != nil {
		return err
	}
	// Asking for the status starts receiving. That must come before the first
	// send, since some channels do not keep a quick reply for later.
	status := b.status(working)

	workers.Go(func() {
		b.runOnChange(working, "send to "+b.channel.Title, nil, b.newOutbound().flush)
	})
	workers.Go(func() {
		b.runOnChange(working, "pass on what the owner said", b.phoneChanged, func(ctx context.Context) error {
			return errors.Join(b.postAll(ctx), b.settleAll(ctx))
		})
	})
	if b.channel.TypingEvery > 0 {
		workers.Go(func() { b.showTyping(working) })
	}
	if phone, canShow := b.phone.(ProgressPhone); canShow {
		workers.Go(func() { b.showProgress(working, phone) })
	}
	err := b.keepLease(working, status)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// runOnChange calls step now, and again whenever the hub changes or
// phoneChanged receives. task names the step in the log.
func (b *Bridge) runOnChange(ctx context.Context, task string, phoneChanged <-chan struct{}, step func(context.Context) error) {
	hubChanged, stop := b.hub.Watch()
	defer stop()
	for ctx.Err() == nil {
		if err := step(ctx); err != nil {
			b.logError(ctx, task, err)
			loop.Sleep(ctx, pauseAfterError)
			continue
		}
		select {
		case <-hubChanged:
		case <-phoneChanged:
		case <-time.After(longestIdle):
		case <-ctx.Done():
		}
	}
}

// logError leaves out the errors that stopping causes.
func (b *Bridge) logError(ctx context.Context, task string, err error) {
	if ctx.Err() == nil {
		b.log.Error("the bridge could not "+task+", and will try again", "error", err)
	}
}
