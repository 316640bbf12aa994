package account

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

var errNoRequest = fault.New(fault.NotFound, "There is no such request. Use the request_id that asking returned, on the same account.")

// Read returns a request, after waiting as [ask.Service.WaitForPage] does.
func (a Asker) Read(ctx context.Context, id string, waiting Waiting) (ask.Request, error) {
	asks, err := a.Caller.ForReading(ctx, a.Account.Asks())
	if err != nil {
		return ask.Request{}, err
	}
	return a.unlessHidden(asks.WaitForPage(ctx, id, waiting.For, waiting.Fits))
}

// Cancel withdraws a request, and returns it with the comments that fit.
func (a Asker) Cancel(ctx context.Context, id string, fits ask.Fits) (ask.Request, error) {
	asks, err := a.Caller.ForReading(ctx, a.Account.Asks())
	if err != nil {
		return ask.Request{}, err
	}
	cancelled, err := asks.Cancel(ctx, id)
	if err != nil {
		return a.unlessHidden(cancelled, err)
	}
	return a.unlessHidden(asks.WaitForPage(ctx, id, 0, fits))
}

// unlessHidden gives one error for a request that is not there and for one in a hidden chat, so that an agent cannot tell them apart.
func (a Asker) unlessHidden(found ask.Request, err error) (ask.Request, error) {
	switch {
	case fault.Is(err, fault.NotFound):
		return ask.Request{}, errNoRequest
	case err != nil:
		return ask.Request{}, err
	case a.Account.Hides(found.To):
		return ask.Request{}, errNoRequest
	}
	return found, nil
}

// Replies is [ask.Service.Replies] for this agent, within the chat filters.
func (a Asker) Replies(ctx context.Context, query ask.ReplyQuery) (replies []ask.Reply, next string, err error) {
	asks, err := a.Caller.ForReading(ctx, a.Account.FilteredAsks())
	if err != nil {
		return nil, "", err
	}
	return asks.Replies(ctx, query)
}
