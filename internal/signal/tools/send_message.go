package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

type notifyArgs struct {
	Text string `json:"text"`
	addressed
}

func (p *Provider) sendMessage() *Tool {
	return declareAsk(p, spec{
		name: "signal_send_message", class: Add,
		title:       phrase{"Notify the owner on Signal", "Signal でオーナーに通知"},
		intent:      phrase{"Send you a notification", "あなたに通知を送信します"},
		description: "Notify your owner on their phone, as when work is done. To write to a chat as the user, use signal_message_send.",
	}, func(ctx context.Context, a *account.Account, args notifyArgs) (none delivered, err error) {
		var draft ask.Draft
		if draft.Text, err = required("text", args.Text); err != nil {
			return none, err
		}
		if err := p.address(ctx, a, args.addressed, &draft); err != nil {
			return none, err
		}
		desk, err := p.sendingDesk(ctx, a.Desk())
		if err != nil {
			return none, err
		}
		receipt, err := desk.Notify(ctx, draft.Note)
		return showReceipt(a, receipt, draft.Session), err
	})
}
