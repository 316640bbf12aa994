package tools

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

type namedRequest struct {
	ID string `json:"request_id"`
	onAccount
}

type requestReadArgs struct {
	namedRequest
	waiting
}

type requestResult struct {
	OK      bool   `json:"ok"`
	Session string `json:"session_id"`
	standing
}

func (p *Provider) requestRead() *Tool {
	return declareAsk(p, spec{
		name: "signal_request_read", class: Read,
		title:       phrase{"Read a request made on Signal", "Signal のリクエストを確認"},
		description: "Get a question's or permission request's status, or wait until it is settled or commented on. Requests outlive restarts.",
	}, func(ctx context.Context, a *account.Account, args requestReadArgs) (none requestResult, _ error) {
		wait, err := args.duration()
		if err != nil {
			return none, err
		}
		desk, err := p.readingDesk(ctx, a.Desk())
		if err != nil {
			return none, err
		}
		r, err := desk.WaitForPage(ctx, strings.TrimSpace(args.ID), wait, fitsInPage(a, 0))
		return showFound(ctx, a, r, err)
	})
}

var errNoRequest = fault.New(fault.NotFound, "There is no such request. Use the request_id that asking returned, on the same account.")

// showFound treats a request in a hidden chat as one that is not there.
func showFound(ctx context.Context, a *account.Account, r ask.Request, err error) (none requestResult, _ error) {
	if fault.Is(err, fault.NotFound) || err == nil && a.Hides(r.To) {
		return none, errNoRequest
	} else if err != nil {
		return none, err
	}
	return requestResult{true, r.Session, showRequest(ctx, a, r)}, nil
}
