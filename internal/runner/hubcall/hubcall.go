// Package hubcall says when to give up on one attempt to call a hub, and when on all.
package hubcall

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// IsFinal reports whether repeating a call would get the same refusal.
func IsFinal(err error) bool {
	refusal, refused := fault.As(err)
	return refused && refusal.Code != fault.RateLimited && refusal.Code != fault.Internal
}

// stallsAfter is how long a transfer may stand still before its connection counts as dead.
const stallsAfter = time.Minute

// UntilStalled returns the context for one transfer, however long. It ends once moved has not been called for a while.
func UntilStalled(ctx context.Context) (_ context.Context, moved, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	alarm := time.AfterFunc(stallsAfter, cancel)
	moved = func() { alarm.Reset(stallsAfter) }
	stop = func() {
		alarm.Stop()
		cancel()
	}
	return ctx, moved, stop
}

// GiveUpTransfer turns the error of a transfer's last attempt into a final one. One that is final already stays as it is.
func GiveUpTransfer(err error) error {
	if IsFinal(err) {
		return err
	}
	return fault.New(fault.Upstream, "A file did not get through: %v. If that happens again, check that any proxy in front of the hub passes /files on.", err)
}
