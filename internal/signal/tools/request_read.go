package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

type requestIDArgs struct {
	ID string `json:"request_id"`
	onAccount
}

type requestReadArgs struct {
	requestIDArgs
	waitArgs
}

type requestResult struct {
	OK      bool   `json:"ok"`
	Session string `json:"session_id"`
	requestState
}

func (p *Provider) requestRead() *Tool {
	return declareAsk(p, spec{
		name: "signal_request_read", class: Read,
		title:       phrase{"Read a request made on Signal", "Signal のリクエストを確認"},
		description: "Get a question's or permission request's status, or wait until it is settled or commented on. Requests outlive restarts.",
	}, func(ctx context.Context, asker account.Asker, args requestReadArgs) (requestResult, error) {
		wait, err := args.duration()
		if err != nil {
			return requestResult{}, err
		}
		found, err := asker.Read(ctx, args.ID, account.Waiting{For: wait, Fits: fitsInPage(asker.Account, 0)})
		if err != nil {
			return requestResult{}, err
		}
		return showRequestResult(ctx, asker.Account, found), nil
	})
}

func showRequestResult(ctx context.Context, a *account.Account, found ask.Request) requestResult {
	return requestResult{OK: true, Session: found.Session, requestState: showRequest(ctx, a, found)}
}
