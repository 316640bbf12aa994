package tools

// This file declares the tools with which an agent learns its place and says how to reach it.
// The annotations are MCP's hints: reads() changes nothing, and sets() is safe to repeat.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

func getBriefing() *tool.Tool {
	type args struct {
		Cursor string `json:"cursor,omitempty" jsonschema:"from the last result, if its more was true"`
	}
	return declare(tool.Info{
		Name: "get_briefing", Title: "Get the briefing", Annotations: reads(),
		Description: "Call this first in every session. It says who your owner is, their standing instructions, " +
			"how to write, how groups and hand-offs work, and which chats you are in. If more is true, the instructions go on: call again with the cursor.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.Briefing, error) {
		return agent.Briefing(ctx, in.Cursor)
	})
}

func reportSetup() *tool.Tool {
	type args struct {
		Method string `json:"method" jsonschema:"webhook: a wake link; watcher: something of yours checks or waits; inbox: email; none: only when you are next started"`
		Every  int    `json:"check_every_seconds,omitempty" jsonschema:"how often your watcher checks"`
	}
	return declare(tool.Info{
		Name: "report_setup", Title: "Report how you notice messages", Annotations: sets(),
		Description: "Tell your owner how you notice new messages, so that they know how soon to expect an answer. " +
			"Use it once that is set up, and again when it changes. Report only what really runs.",
		Choices: map[string][]string{"method": hub.SetupMethods},
	}, func(ctx context.Context, agent *hub.Agent, in args) (saved, error) {
		return saved{Saved: true}, agent.ReportSetup(ctx, in.Method, in.Every)
	})
}

func setWakeLink() *tool.Tool {
	type args struct {
		URL string `json:"url" jsonschema:"the http or https address to POST to; empty removes the link"`
		Key string `json:"key,omitempty" jsonschema:"sent to that address as a bearer token; never your wigwag key"`
	}
	annotations := sets()
	annotations.OpenWorldHint = new(true)
	return declare(tool.Info{
		Name: "set_wake_link", Title: "Set the wake link", Annotations: annotations,
		Description: "Have the hub POST to a URL of yours whenever a message waits for you. Use it if a webhook can start you. " +
			"The POST never holds message text: when woken, call get_new_messages. " +
			"One test POST is sent at once, and the result says how it went.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (wake.LinkState, error) {
		return wake.SetLink(ctx, agent, in.URL, in.Key)
	})
}
