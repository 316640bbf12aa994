package tools

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

func (p *Provider) requestCancel() *Tool {
	return declareAsk(p, spec{
		name: "signal_request_cancel", class: Overwrite,
		title:       phrase{"Withdraw a request made on Signal", "Signal のリクエストを取り消し"},
		intent:      phrase{"Withdraw a request to you", "あなたへのリクエストを取り消します"},
		description: "Withdraw a request that you no longer need answered.",
	}, func(ctx context.Context, a *account.Account, args namedRequest) (none requestResult, _ error) {
		desk, err := p.readingDesk(ctx, a.Desk())
		if err != nil {
			return none, err
		}
		r, err := desk.Cancel(ctx, strings.TrimSpace(args.ID))
		if err == nil {
			r, err = desk.WaitForPage(ctx, r.ID, 0, fitsInPage(a, 0))
		}
		return showFound(ctx, a, r, err)
	})
}
