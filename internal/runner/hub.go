package runner

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/hubcall"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Hub calls the tools of a hub's /mcp/runner as one agent.
type Hub interface {
	// Call decodes the tool's result into result, unless that is nil. The hub's refusals
	// are faults. After any other error, the call may or may not have taken effect.
	Call(ctx context.Context, tool string, args, result any) error
	// Upload and Download move a file's bytes. Their errors are like those of Call.
	Upload(context.Context, attachment.Upload) (attachment.File, error)
	received.Hub
}

// callTimeout is how long a call may take before its connection counts as dead.
const callTimeout = work.LongestWait + 15*time.Second

// hubBackoff stays short even after a rate limit, since the owner's next message lifts that.
var hubBackoff = loop.Backoff{First: 100 * time.Millisecond, Longest: 3 * time.Second}

// callOnce makes one attempt.
func (r *run) callOnce(ctx context.Context, tool string, args, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return r.endIfRefused(r.hub.Call(ctx, tool, args, result))
}

// endIfRefused ends this run if err says that the key no longer works, or that another run has the agent. It returns err.
func (r *run) endIfRefused(err error) error {
	if fault.Is(err, fault.Unauthenticated) || fault.Is(err, fault.Conflict) {
		r.end(err)
	}
	return err
}

// call repeats a call until the hub has taken or refused it, or ctx ends.
func (r *run) call(ctx context.Context, tool string, args, result any) error {
	return r.repeat(ctx, func() error { return r.callOnce(ctx, tool, args, result) })
}

// repeat is the loop of [run.call]. attempt calls the hub once.
func (r *run) repeat(ctx context.Context, attempt func() error) error {
	for failures := 0; ; failures++ {
		err := attempt()
		if err == nil {
			r.noteOutage(nil)
			return nil
		}
		if hubcall.IsFinal(err) {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		r.noteOutage(err)
		if !loop.Sleep(ctx, hubBackoff.Wait(failures)) {
			return context.Cause(ctx)
		}
	}
}

// noteOutage logs the start and the end of a time in which calls fail.
func (r *run) noteOutage(err error) {
	if fault.Is(err, fault.RateLimited) {
		return
	}
	isDown := err != nil
	wasDown := r.hubIsDown.Swap(isDown)
	switch {
	case isDown && !wasDown:
		r.log.Warn("cannot use the hub; turns go on, and their answers wait", "error", err)
	case wasDown && !isDown:
		r.log.Info("the hub is back")
	}
}

// pace keeps a loop from spinning, since a hub that is stopping ends every wait at once.
func pace(ctx context.Context, began time.Time) {
	loop.Sleep(ctx, 250*time.Millisecond-time.Since(began))
}
