package signal

import (
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// This file implements [bridge.Requests].

// maxOpenRequests leaves half of the account's room for the requests of agents that use it without the hub.
const maxOpenRequests = ask.MaxPending / 2

func (p *Phone) Ask(ctx context.Context, asked bridge.Request) error {
	onPhone, err := p.OpenRequests(ctx)
	if err != nil {
		return err
	}
	isRepeat := slices.ContainsFunc(onPhone, func(open bridge.OpenRequest) bool { return open.ID == asked.ID })
	if !isRepeat && len(onPhone) >= maxOpenRequests {
		return bridge.ErrCannotShow
	}
	spec := asked.Spec
	return forBridge(p.asks.Forward(ctx, placeOf(asked.Origin), ask.Draft{
		Note: ask.Note{Session: asked.Author, Text: spec.Text()},
		Kind: spec.Kind, Context: spec.Context, Options: spec.Options, Expiry: spec.Expiry, Ref: asked.ID,
	}))
}

func (p *Phone) OpenRequests(ctx context.Context) ([]bridge.OpenRequest, error) {
	forwarded, err := p.asks.Forwarded(ctx)
	if err != nil {
		return nil, err
	}
	var open []bridge.OpenRequest
	for _, stored := range forwarded {
		open = append(open, bridge.OpenRequest{ID: stored.Ref, LocalID: stored.ID, Sent: stored.Sent, Decided: stored.Decided})
	}
	return open, nil
}

func (p *Phone) Verdict(ctx context.Context, open bridge.OpenRequest) (bridge.Verdict, error) {
	decided, err := p.asks.Read(ctx, open.LocalID)
	if err != nil {
		return bridge.Verdict{}, err
	}
	if decided.Status != request.Declined {
		return bridge.Verdict{Status: decided.Status, Text: decided.Answer}, nil
	}
	reason, err := p.asks.Reason(ctx, decided)
	return bridge.Verdict{Status: request.Declined, Text: reason}, err
}

func (p *Phone) Reopen(ctx context.Context, open bridge.OpenRequest, reason string) error {
	return p.asks.Reopen(ctx, open.LocalID, reason)
}

func (p *Phone) Conclude(ctx context.Context, open bridge.OpenRequest, outcome bridge.Outcome) error {
	return p.asks.Conclude(ctx, open.LocalID, outcome.Status, outcome.Elsewhere)
}
