package hubtest

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Runner plays one run of a runner, through the tools of /mcp/runner.
type Runner struct {
	Agent
	RunID string
	// Cursor is where the run's first listen ended.
	Cursor string

	hub *Hub
}

// StartRunner adds an agent with a workplace, and begins its first run.
func (h *Hub) StartRunner(name string) *Runner {
	h.t.Helper()
	runner := &Runner{Agent: h.Connect(name), RunID: "first", hub: h}
	Check(h.t, runner.Call(work.ToolSetWorkplace, work.Workplace{Host: "Claude Code", Folder: "/shop"}, nil))
	var inbox work.Inbox
	Check(h.t, runner.Call(work.ToolListen, work.Listen{RunID: runner.RunID, TakeOver: true}, &inbox))
	runner.Cursor = inbox.Cursor
	return runner
}

// At returns the same run, calling another replica.
func (r Runner) At(replica *Hub) *Runner {
	r.hub = replica
	return &r
}

// Call runs a tool, and decodes its result into result, unless that is nil.
func (r *Runner) Call(tool string, args, result any) error {
	return r.CallContext(r.hub.t.Context(), tool, args, result)
}

// CallContext is [Runner.Call], and hangs up when ctx ends.
func (r *Runner) CallContext(ctx context.Context, tool string, args, result any) error {
	log := slog.New(slog.NewTextHandler(r.hub.t.Output(), nil))
	return tools.InProcess{Hub: r.hub.Hub, Key: r.Key, Log: log}.Call(ctx, tool, args, result)
}

// Ask opens a request and returns its id. Unless ask says otherwise, it is an approval in the one-on-one.
func (r *Runner) Ask(ask work.Ask) string {
	t := r.hub.t
	t.Helper()
	ask.RunID = r.RunID
	ask.ChatID = cmp.Or(ask.ChatID, r.ChatID)
	ask.Kind = cmp.Or(ask.Kind, request.Approval)
	Check(t, r.Call(work.ToolAsk, ask, nil))
	newest, err := r.hub.Owner.Requests(t.Context(), "", "", 1)
	Check(t, err)
	return newest.Requests[0].ID
}

// LongestAction returns a command of one repeated character, whose text is as long as a runner's may be.
func LongestAction(character string) *request.Action {
	action := &request.Action{Host: "Codex", Tool: request.ShellTool, Command: "x"}
	heading := len(action.Text()) - len(action.Command)
	action.Command = strings.Repeat(character, request.MaxLongAction-heading)
	return action
}

// Launcher offers one folder and the host claude, and answers each launch with the same agent.
type Launcher struct {
	Folder, AgentID string
	// Launched has what it was asked to start.
	Launched []hub.Launch
}

// Offer implements [hub.Launcher].
func (l *Launcher) Offer() (hub.LaunchOffer, error) {
	return hub.LaunchOffer{Folders: []string{l.Folder}, Hosts: []hub.LaunchHost{{Name: "claude", Title: "Claude Code"}}}, nil
}

// Launch implements [hub.Launcher].
func (l *Launcher) Launch(_ context.Context, launch hub.Launch) (string, error) {
	l.Launched = append(l.Launched, launch)
	return l.AgentID, nil
}
