package tools

// This file declares the tools of desk sessions. No model sees them, so package work describes their arguments.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// ForDesks declares the tools that hooks call, and those with which `wigwag up` takes the replies to them.
func ForDesks() []*tool.Tool {
	return []*tool.Tool{
		declare(tool.Info{Name: work.ToolDeskPost, Description: "Write to the owner for a session.", Annotations: posts()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskPost) (saved, error) {
				return saved{Saved: true}, agent.PostFromDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskAsk, Description: "Open a request for a session.", Annotations: posts()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskAsk) (work.DeskRequest, error) {
				return agent.AskFromDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskAwait, Description: "Wait for the outcome of such a request.", Annotations: reads()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskRequest) (request.Outcome, error) {
				return agent.AwaitFromDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskWithdraw, Description: "Withdraw such a request.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskWithdraw) (saved, error) {
				return saved{Saved: true}, agent.WithdrawFromDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskReset, Description: "Withdraw a runner's requests for a session.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskReset) (saved, error) {
				return saved{Saved: true}, agent.ResetDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskPresence, Description: "Get, or wait for, the owner's /away or /back.", Annotations: reads()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskPresence) (request.Presence, error) {
				return agent.PresenceForDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskReport, Description: "Show how a session's turn is going.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.Report) (saved, error) {
				return saved{Saved: true}, agent.ReportFromDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskListen, Description: "Wait for the owner's replies to sessions.", Annotations: reads()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskListen) (work.DeskReplies, error) {
				return agent.ListenForDesk(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolDeskTake, Description: "Say that replies are stored, and need not come again.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.DeskTake) (saved, error) {
				return saved{Saved: true}, agent.TakeForDesk(ctx, in)
			}),
	}
}

// admitDesk counts no call, since a model that shares the key could otherwise use up a prompt's way
// to the owner. What a session stores is bounded by the limits on messages and requests.
func admitDesk(ctx context.Context, _ string, _ struct{}) (context.Context, error) {
	return callContext(ctx), nil
}
