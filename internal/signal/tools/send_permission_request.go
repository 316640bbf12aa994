package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

type permissionArgs struct {
	Action  string `json:"action" jsonschema:"exactly what you would do"`
	Context string `json:"context" jsonschema:"why, and the risk"`
	opening
}

type permissionResult struct {
	delivered
	RequestedAt string `json:"permission_requested_at"`
	ReplyVia    string `json:"expected_reply_via"`
	standing
}

func (p *Provider) sendPermissionRequest() *Tool {
	return declareAsk(p, spec{
		name: "signal_send_permission_request", class: Add,
		title:       phrase{"Ask permission on Signal", "Signal で許可を求める"},
		intent:      phrase{"Ask you for permission", "あなたに許可を求めます"},
		description: "Ask your owner's permission on their phone before a risky action. Act only on status approved, never on a reply's words.",
	}, func(ctx context.Context, a *account.Account, args permissionArgs) (none permissionResult, err error) {
		draft := ask.Draft{Kind: request.Approval}
		if draft.Text, err = required("action", args.Action); err != nil {
			return none, err
		}
		if draft.Context, err = required("context", args.Context); err != nil {
			return none, err
		}
		sent, now, err := p.open(ctx, a, args.opening, draft)
		return permissionResult{sent, sent.SentAt, replyTool, now}, err
	})
}
