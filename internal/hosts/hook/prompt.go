package hook

// This file decides when a prompt goes to the owner, and when it is taken back.

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// UsualTimeout is under the 10 minutes after which hosts end a hook unless they are told otherwise.
const UsualTimeout = 9 * time.Minute

var (
	errUnreached = errors.New("the owner could not be reached")
	errTimeIsUp  = errors.New("the hook's time is up")
)

func (v *invocation) handlePrompt(ctx context.Context, out io.Writer) error {
	// This is taken first, since the host may move on while the channel is asked.
	transcriptEnd := hosts.TranscriptEnd(v.session.Transcript)
	var shown *dialog
	if v.canDecide() {
		shown = v.findDialogBesideHook(ctx)
	}
	if err := v.connect(ctx); err != nil {
		return err
	}

	var needsWatcher bool
	var err error
	if shown != nil {
		needsWatcher, err = v.stayBesideDialog(ctx, shown, out)
	} else {
		needsWatcher, err = v.holdPrompt(ctx, out)
	}
	if needsWatcher && v.canFollowDialog() {
		return errors.Join(err, v.LeaveWatcher(v.event.raw, transcriptEnd))
	}
	return err
}

// canDecide reports whether the event is a prompt that the hook can settle.
func (v *invocation) canDecide() bool {
	return v.event.Name == permissionEvent && v.Host.Hooks == hosts.HooksDecide
}

// holdPrompt is for a host that waits for its hook, so it ends at once unless the owner is away.
// needsWatcher says that the prompt stays open at the desk, and that the owner has yet to hear of it.
func (v *invocation) holdPrompt(ctx context.Context, out io.Writer) (needsWatcher bool, err error) {
	if v.Host.Name == hosts.ClaudeCode.Name && v.canDecide() {
		// No event says that a followed turn was interrupted, so the owner may be at the desk, and need the dialog.
		v.owner.followedAt = time.Time{}
	}
	if v.After > 0 {
		v.Timeout = min(v.Timeout, UsualTimeout) // A longer one was meant for dialogs that hold up nobody.
	}
	presence, err := v.owner.latest()
	if err != nil {
		return true, err
	}
	if !presence.Away {
		return true, nil
	}
	if v.canDecide() {
		ctx, stop := v.followOwnerAndDialog(ctx, nil)
		defer stop()
		err = v.forward(ctx, nil, out)
	} else {
		err = v.callToDesk(ctx, "")
	}
	if errors.Is(err, request.ErrOwnerBack) {
		return true, nil
	}
	return errors.Is(err, errUnreached), err
}

// stayBesideDialog is for a dialog that the owner can use while the hook runs. It returns as [invocation.holdPrompt] does.
func (v *invocation) stayBesideDialog(ctx context.Context, shown *dialog, out io.Writer) (needsWatcher bool, err error) {
	ctx, stop := v.followOwnerAndDialog(ctx, shown)
	defer stop()
	forward := func() error { return v.forward(ctx, shown, out) }
	err = v.whenAbsent(ctx, v.After, v.Timeout, forward)
	for errors.Is(err, request.ErrOwnerBack) {
		const onlyIfAway = 0
		err = v.whenAbsent(ctx, onlyIfAway, v.Timeout, forward)
	}
	if errors.Is(err, errTimeIsUp) {
		return true, nil
	}
	if errors.Is(err, request.ErrAnsweredAtDesk) {
		v.stopFollowing(ctx)
	}
	return false, ignoreEndOfDialog(err)
}

// whenAbsent calls reach after [invocation.awaitAbsence], and again for as long as the channel is down.
func (v *invocation) whenAbsent(ctx context.Context, after, limit time.Duration, reach func() error) error {
	for failures := 0; ; failures++ {
		if err := v.awaitAbsence(ctx, after, limit); err != nil {
			return err
		}
		if err := reach(); !errors.Is(err, errUnreached) {
			return err
		}
		if !loop.Sleep(ctx, channelBackoff.Wait(failures)) {
			return context.Cause(ctx)
		}
	}
}

func ignoreEndOfDialog(err error) error {
	if errors.Is(err, request.ErrAnsweredAtDesk) || errors.Is(err, errHostEnded) {
		return nil
	}
	return err
}

// followOwnerAndDialog follows the owner's presence and the dialog, which may be nil, until stop is called.
// The context that it returns ends with the dialog, and its cause says how.
func (v *invocation) followOwnerAndDialog(parent context.Context, shown *dialog) (ctx context.Context, stop func()) {
	var following sync.WaitGroup
	ctx, end := context.WithCancelCause(context.WithoutCancel(parent))
	following.Go(func() { v.owner.listen(ctx, v.line) })
	following.Go(func() { end(v.awaitEndOfDialog(ctx, parent, shown)) })
	return ctx, func() {
		end(nil)
		following.Wait()
	}
}

// awaitEndOfDialog returns how the dialog ended, or else why parent did. It returns nil when ctx ends.
func (v *invocation) awaitEndOfDialog(ctx, parent context.Context, shown *dialog) error {
	if shown == nil {
		select {
		case <-parent.Done():
		case <-ctx.Done():
		}
		return context.Cause(parent)
	}
	for {
		select {
		case <-time.After(lookEvery):
		case <-parent.Done():
			// Claude Code stops its hook when the user says no at the desk, and records that a moment later.
			time.Sleep(50 * time.Millisecond)
		case <-ctx.Done():
			return nil
		}
		if err := shown.ending(); err != nil {
			return err
		}
		if parent.Err() != nil {
			return context.Cause(parent)
		}
	}
}

// awaitAbsence returns nil once the owner is away. If after is not zero, it also does so once
// the hook has run for that long. It fails with [errTimeIsUp] once the hook has run for limit.
func (v *invocation) awaitAbsence(ctx context.Context, after, limit time.Duration) error {
	for {
		presence, err := v.owner.latest()
		if err != nil {
			return err
		}
		waited := time.Since(v.began)
		if waited >= limit {
			return errTimeIsUp
		}
		isNeglected := after > 0 && waited >= after
		if presence.Away || isNeglected {
			return nil
		}
		if !loop.Sleep(ctx, lookEvery) {
			return context.Cause(ctx)
		}
	}
}

// untilBack returns a context that ends with [request.ErrOwnerBack] when the owner next says that they are back.
func (v *invocation) untilBack(parent context.Context, before request.Presence) (ctx context.Context, stop func()) {
	ctx, end := context.WithCancelCause(parent)
	var watching sync.WaitGroup
	watching.Go(func() {
		for loop.Sleep(ctx, lookEvery) {
			presence, err := v.owner.latest()
			if err != nil {
				end(err)
			} else if !presence.Away && !presence.Equal(before) {
				end(request.ErrOwnerBack)
			}
		}
	})
	return ctx, func() {
		end(nil)
		watching.Wait()
	}
}
