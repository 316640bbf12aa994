package bridge

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// standByEvery is how often a replica tries to take over, since a holder that dies announces nothing.
const standByEvery = time.Second

// Supervise runs a bridge until ctx ends, and closes it. While another process
// has the lease or the account, it stands by to take over. opened is what
// [Open] returned, or nil to begin by standing by.
func Supervise(ctx context.Context, opened *Bridge, owner *hub.Owner, phone Phone, log *slog.Logger) {
	if opened == nil {
		opened = standBy(ctx, owner, phone, log)
	}
	for opened != nil {
		err := errors.Join(opened.Run(ctx), opened.Close())
		if errors.Is(err, hub.ErrBridgeTaken) {
			opened = standBy(ctx, owner, phone, log)
			continue
		}
		if err != nil {
			log.Error("the bridge to "+phone.Channel().Title+" has stopped; the hub goes on", "error", err)
		}
		return
	}
}

// standBy tries [Open] until it succeeds, and logs each new reason why it does not. It returns nil when ctx ends.
func standBy(ctx context.Context, owner *hub.Owner, phone Phone, log *slog.Logger) *Bridge {
	title := phone.Channel().Title
	var logged string
	for ctx.Err() == nil {
		opened, err := Open(ctx, owner, phone, log)
		switch {
		case err == nil:
			return opened
		case ctx.Err() != nil:
			return nil
		case err.Error() == logged:
			// Nothing has changed.
		case fault.Is(err, fault.Conflict):
			log.Info("another wigwag serve has the bridge to " + title + " or its account; this one stands by")
		default:
			log.Warn("cannot see who has the bridge to "+title+"; this one stands by", "error", err)
		}
		logged = err.Error()
		loop.Sleep(ctx, standByEvery)
	}
	return nil
}
