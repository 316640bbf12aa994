package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

type notifyArgs struct {
	Text string `json:"text"`
	addressArgs
}

func (p *Provider) sendMessage() *Tool {
	return declareAsk(p, spec{
		name: "signal_send_message", class: Add,
		title:       phrase{"Notify the owner on Signal", "Signal でオーナーに通知"},
		intent:      phrase{"Send you a notification", "あなたに通知を送信します"},
		description: "Notify your owner on their phone, as when work is done. To write to a chat as the user, use signal_message_send.",
	}, func(ctx context.Context, asker account.Asker, args notifyArgs) (sentResult, error) {
		message, err := requiredText("text", args.Text)
		if err != nil {
			return sentResult{}, err
		}
		policy, err := p.askPolicy(asker.Account)
		if err != nil {
			return sentResult{}, err
		}
		sent, err := asker.Notify(ctx, policy, args.addressing(), message)
		if err != nil {
			return sentResult{}, err
		}
		return showReceipt(asker.Account, sent.Receipt, sent.Session), nil
	})
}
