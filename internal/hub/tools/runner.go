package tools

// This file declares the tools that a runner calls. No model sees them, so package work describes their arguments.

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// ForRunners declares a runner's own tools, and those of [All] that it offers to its agent's model.
func ForRunners() []*tool.Tool {
	return []*tool.Tool{
		getBriefing(), readChat(), askOwner(),
		declare(tool.Info{Name: work.ToolSetWorkplace, Description: "Say where the agent runs.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.Workplace) (work.Identity, error) {
				return agent.SetWorkplace(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolListen, Description: "Wait for messages that are not cleared.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.Listen) (work.Inbox, error) {
				return agent.Listen(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolReportTurn, Description: "Show how a turn is going.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.TurnReport) (saved, error) {
				return saved{Saved: true}, agent.ReportTurn(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolPost, Description: "Post once, and clear messages by their ids.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.Post) (work.Posted, error) {
				return agent.Post(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolAsk, Description: "Open a request that ends with this run.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.Ask) (saved, error) {
				return saved{Saved: true}, agent.Ask(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolAwait, Description: "Wait for the outcome of such a request.", Annotations: reads()},
			func(ctx context.Context, agent *hub.Agent, in work.RequestKey) (work.Outcome, error) {
				return agent.Await(ctx, in)
			}),
		declare(tool.Info{Name: work.ToolWithdraw, Description: "Withdraw requests.", Annotations: sets()},
			func(ctx context.Context, agent *hub.Agent, in work.Withdraw) (saved, error) {
				return saved{Saved: true}, agent.Withdraw(ctx, in)
			}),
	}
}

var runnerToolsByName = sync.OnceValue(func() map[string]*tool.Tool {
	byName := map[string]*tool.Tool{}
	for _, t := range ForRunners() {
		byName[t.Name] = t
	}
	return byName
})

// InProcess calls the tools of /mcp/runner in a hub of this process. It signs in
// and counts each call as that endpoint does, and only leaves the network out.
type InProcess struct {
	Hub *hub.Hub
	Key string
	Log *slog.Logger
}

// Call runs a tool and decodes its result into result, unless that is nil.
func (c InProcess) Call(ctx context.Context, toolName string, args, result any) error {
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	called, known := runnerToolsByName()[toolName]
	if !known {
		return fault.Invalid("A runner has no tool %q. Call one of those at /mcp/runner.", toolName)
	}
	agent, err := c.Hub.SignInAgent(ctx, c.Key)
	if err != nil {
		return err
	}
	if err := admit(ctx, agent, toolName); err != nil {
		return err
	}
	answer, failure := called.Call(withAgent(ctx, agent), c.Log, encoded)
	if failure != nil {
		return failure
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(answer, result)
}
