package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

const (
	// maxEventBytes is far above a tool call that writes a whole source file.
	maxEventBytes = 16 << 20

	// permissionEvent comes when a host is about to show its permission prompt.
	permissionEvent   = "PermissionRequest"
	notificationEvent = "Notification"
	failureEvent      = "StopFailure"

	// These tools of Claude Code raise a prompt that a bare yes does not settle.
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// An event is what a host writes to its hook.
type event struct {
	Name       string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Folder     string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	// Subagent is set where a subagent raised the event.
	Subagent string `json:"agent_id"`

	// Tool, Input and Suggestions come with a permission prompt.
	Tool string `json:"tool_name"`
	// Input stays raw: a struct would drop unknown keys and merge those that differ in case.
	Input       json.RawMessage `json:"tool_input"`
	Suggestions json.RawMessage `json:"permission_suggestions"`

	// Message and NotificationType come with a Notification event, and Details with one of Gemini CLI.
	Message          string          `json:"message"`
	NotificationType string          `json:"notification_type"`
	Details          json.RawMessage `json:"details"`

	// LastMessage is the agent's last answer in a turn that has ended, or the words of its failure. Gemini CLI sends it as Response.
	LastMessage string           `json:"last_assistant_message"`
	Response    string           `json:"prompt_response"`
	Error       string           `json:"error"`
	Background  []backgroundTask `json:"background_tasks"`

	// raw is the whole event, as it came.
	raw json.RawMessage
}

type backgroundTask struct{ Type, Status string }

func (t backgroundTask) isRunning() bool { return t.Status == "running" || t.Status == "pending" }

// isAwaited is true of work after which the session goes on by itself. A command, such as a server, may run for ever.
func (t backgroundTask) isAwaited() bool {
	return t.isRunning() && (t.Type == "subagent" || t.Type == "workflow")
}

// The library's own message is left out of this, since it may quote the event.
var errNoEvent = errors.New("standard input is not a hook's JSON event; this command is for the host to run")

func readEvent(in io.Reader) (event, error) {
	var e event
	limited := &io.LimitedReader{R: in, N: maxEventBytes}
	if err := json.NewDecoder(limited).Decode(&e.raw); err != nil {
		if limited.N == 0 {
			return event{}, fmt.Errorf("the host's event is over %d MiB, so it has to be answered at the desk", maxEventBytes>>20)
		}
		return event{}, errNoEvent
	}
	if err := json.Unmarshal(e.raw, &e); err != nil {
		return event{}, errNoEvent
	}
	e.Tool = credential.Mask(e.Tool)
	return e, nil
}

// shownFolder is the event's folder, without any secret in its name.
func (e event) shownFolder() string { return credential.Mask(e.Folder) }

func (e event) session(host hosts.Host, getenv func(string) string) hosts.Session {
	// The event's own folder follows the agent's cd.
	folder := cmp.Or(getenv(host.ProjectVariable), e.Folder)
	return hosts.Session{
		Name: host.SessionName(folder, e.SessionID), Host: host.Name, ID: e.SessionID,
		Folder: folder, Transcript: e.Transcript, Path: getenv("PATH"), Profile: getenv(host.ProfileVariable),
	}
}

// endsWork reports whether the session will now do nothing until the user writes.
func (e event) endsWork() bool {
	switch e.Name {
	case "Stop", "AfterAgent":
		return !slices.ContainsFunc(e.Background, backgroundTask.isAwaited)
	case failureEvent:
		return e.Subagent == "" // The main agent hears of a subagent's failure, and goes on.
	}
	return false
}

// isPrompt reports whether the agent waits for its user in mid-turn.
// It is false for idle_prompt, which only repeats that a turn has ended.
func (e event) isPrompt() bool {
	if e.Name == permissionEvent {
		return true
	}
	blocking := []string{"", "permission_prompt", "elicitation_dialog", "agent_needs_input", "ToolPermission"}
	return e.Name == notificationEvent && slices.Contains(blocking, e.NotificationType)
}
