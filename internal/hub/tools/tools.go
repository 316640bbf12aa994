package tools

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// All declares the agent tools. They can be described anywhere, but run only
// behind [Handler], which says who is calling.
func All() []*tool.Tool {
	return []*tool.Tool{
		getBriefing(), reportSetup(), setWakeLink(),
		getNewMessages(), waitForMessages(), checkMessages(), markRead(),
		listChats(), readChat(), searchMessages(), readFile(), reply(), reportProgress(),
		requestApproval(), askOwner(), getRequest(), cancelRequest(),
	}
}

// declare makes a tool that runs as the agent who is calling.
func declare[Args, Result any](info tool.Info, run func(context.Context, *hub.Agent, Args) (Result, error)) *tool.Tool {
	return tool.New(info, func(ctx context.Context, args Args) (Result, error) { return run(ctx, agentIn(ctx), args) })
}

// reads annotates a tool that changes nothing. Marking messages as shown does
// not count: that is bookkeeping, and a host should not ask the user before it.
func reads() mcp.ToolAnnotations {
	return mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
}

// posts annotates a tool that adds something each time it is called.
func posts() mcp.ToolAnnotations {
	return mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
}

// sets annotates a tool that changes something, and is harmless to repeat.
func sets() mcp.ToolAnnotations {
	annotations := posts()
	annotations.IdempotentHint = true
	return annotations
}

type paging struct {
	Limit int `json:"limit,omitempty" jsonschema:"how many messages at most: 20 unless given, up to 100"`
}

// saved is the result of a tool that has nothing else to tell.
type saved struct {
	Saved bool `json:"saved"`
}

const toolReportProgress = "report_progress"

// uncounted names the tools that count against no limit. Progress is one by promise. A runner that
// could not wait or withdraw would miss its owner's Stop, or leave a request that nobody hears.
var uncounted = []string{toolReportProgress, work.ToolReportTurn, work.ToolListen, work.ToolAwait, work.ToolWithdraw}

// admit counts a call against the agent's limit.
func admit(ctx context.Context, agent *hub.Agent, toolName string) error {
	if slices.Contains(uncounted, toolName) {
		return nil
	}
	return agent.Admit(ctx)
}
