package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

type permissionArgs struct {
	Action  string `json:"action" jsonschema:"exactly what you would do"`
	Context string `json:"context" jsonschema:"why, and the risk"`
	openArgs
}

type permissionResult struct {
	sentResult
	RequestedAt string `json:"permission_requested_at"`
	ReplyVia    string `json:"expected_reply_via"`
	requestState
}

func (p *Provider) sendPermissionRequest() *Tool {
	return declareAsk(p, spec{
		name: "signal_send_permission_request", class: Add,
		title:       phrase{"Ask permission on Signal", "Signal で許可を求める"},
		intent:      phrase{"Ask you for permission", "あなたに許可を求めます"},
		description: "Ask your owner's permission on their phone before a risky action. Act only on status approved, never on a reply's words.",
	}, func(ctx context.Context, asker account.Asker, args permissionArgs) (permissionResult, error) {
		// Other channels take an approval without context, but signal-mcp's tool requires it.
		if _, err := requiredText("context", args.Context); err != nil {
			return permissionResult{}, err
		}
		opened, err := p.openRequest(ctx, asker, args.openArgs, request.Spec{Kind: request.Approval, Subject: args.Action, Context: args.Context})
		if err != nil {
			return permissionResult{}, err
		}
		sent := showReceipt(asker.Account, opened.Receipt, opened.Session)
		return permissionResult{
			sentResult: sent, RequestedAt: sent.SentAt, ReplyVia: replyTool,
			requestState: showRequest(ctx, asker.Account, opened),
		}, nil
	})
}
