package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

func (p *Provider) requestCancel() *Tool {
	return declareAsk(p, spec{
		name: "signal_request_cancel", class: Overwrite,
		title:       phrase{"Withdraw a request made on Signal", "Signal のリクエストを取り消し"},
		intent:      phrase{"Withdraw a request to you", "あなたへのリクエストを取り消します"},
		description: "Withdraw a request that you no longer need answered.",
	}, func(ctx context.Context, asker account.Asker, args requestIDArgs) (requestResult, error) {
		cancelled, err := asker.Cancel(ctx, args.ID, fitsInPage(asker.Account, 0))
		if err != nil {
			return requestResult{}, err
		}
		return showRequestResult(ctx, asker.Account, cancelled), nil
	})
}
