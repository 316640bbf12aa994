package receiver

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// finalNoticesTimeout is how long a stop waits for the notices that the owner has yet to get.
	finalNoticesTimeout = 5 * time.Second
	// settleRetry is the longest pause after a round of settling that failed.
	settleRetry = 5 * time.Second
)

// newSettler returns the hook that matches replies to requests as the mirror ingests them.
func (r *receiver) newSettler(address string) *ask.Settler {
	options := r.options.Asks
	options.Label = r.label.Name
	options.Address = address
	options.Dedicated = !r.label.Has(label.PersonalNumber)
	options.KeepExpired = r.options.KeepExpired
	return ask.NewSettler(options, relay.Router{})
}

// keepSettling returns a loop that expires requests and sends notices: when they are due, and
// whenever any process has written to the mirror. Stop it before the daemon, since it sends as it ends.
func (r *receiver) keepSettling(client *signalcli.Client, number string) func(context.Context) {
	connection := ask.Connection{Sender: client, Online: func(ctx context.Context) bool { return client.Online(ctx, number) }}
	return func(ctx context.Context) {
		changed := make(chan struct{}, 1)
		if err := r.mirror.Watch(ctx, func() { loop.Nudge(changed) }); err != nil {
			r.logf("the owner may be told of outcomes half a minute late: %v", err)
		}
		for ctx.Err() == nil {
			rest, err := r.settler.RunDue(ctx, r.mirror, connection)
			if ctx.Err() != nil {
				break
			}
			if err != nil {
				r.logf("could not see to the owner's requests, and will try again: %v", err)
				rest = min(rest, settleRetry)
			}
			select {
			case <-ctx.Done():
			case <-changed:
			case <-time.After(rest):
			}
		}
		// A command that receives for itself ends as soon as it has its answer, which is before the owner has seen the outcome.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finalNoticesTimeout)
		defer cancel()
		_ = r.settler.SendNotices(ctx, r.mirror, client) // The next receiver sends what is left.
	}
}
