package runner

// This file holds the owner's commands that are obeyed at once, whatever the host is doing.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// stop cancels the turn and its requests, and sets aside all that waits. unqueued is what came just before the command.
func (c *chat) stop(command *task, unqueued []*task) {
	c.mu.Lock()
	aside := slices.Concat(c.held, c.queue, unqueued)
	c.held, c.queue = nil, nil
	stopped, wasAsking := c.turn, c.openRequests > 0
	if stopped != nil && stopped.finishing {
		stopped = nil // Its answer is on its way already.
	}
	c.endScope(errStoppedByOwner)
	c.scope, c.endScope = context.WithCancelCause(c.ctx)
	h := c.host
	c.mu.Unlock()
	c.withdrawQuestions(request.Stopped)

	clears := append(idsOf(aside), command.ID)
	var lines []string
	switch {
	case stopped != nil:
		// The turn itself says when it has stopped. Its message is cleared here, so that no crash can start it after all.
		clears = append(clears, stopped.task.ID)
	case wasAsking:
		lines = append(lines, "Stopped.")
	case len(aside) == 0:
		lines = append(lines, "No turn is running, so there was nothing to stop.")
	}
	if stopped == nil && h != nil && h.ready.Load() {
		go h.Cancel() // It may have work in the background.
	}
	if len(aside) > 0 {
		lines = append(lines, describeSetAside(aside))
	}
	c.say(strings.Join(lines, " "), clears...)
}

func describeSetAside(tasks []*task) string {
	return "Set aside, and not started. Send again what you still want:" + listTasks(tasks)
}

// unusedWords follows the reply to a command that takes no words, so that "/help me with this" is not lost in silence.
func unusedWords(command *task) string {
	if command.argument == "" {
		return ""
	}
	return "\n\nThe agent did not get your words after /" + command.command + ". Send them without it."
}

func (c *chat) status() string {
	setup, session, report := c.run.setup(), c.run.session(c.id), c.report()
	c.mu.Lock()
	asking, held, h := c.openRequests, len(c.held), c.host
	c.mu.Unlock()

	running := describeDuration(time.Duration(report.RunningSeconds) * time.Second)
	lines := []string{"Idle."}
	switch {
	case asking > 0:
		lines[0] = "Waiting for you."
	case !report.Done:
		silent := describeDuration(time.Duration(report.SilentSeconds) * time.Second)
		lines[0] = "Working for " + running + ". Its last sign of work was " + silent + " ago."
	}
	lines = append(lines, "", "- Host: "+c.run.host.Title, "- Folder: "+markdown.InlineCode(setup.Folder))
	if report.Step != "" {
		lines = append(lines, "- Step: "+markdown.InlineCode(report.Step))
	}
	if session.ModeName != "" {
		mode := "- Mode: " + session.ModeName
		if session.Unattended {
			mode += ". It may act without asking you."
		}
		lines = append(lines, mode)
	}
	if h != nil && h.State().Model.Current != "" {
		lines = append(lines, "- Model: "+markdown.InlineCode(h.State().Model.CurrentName()))
	}
	if session.ID != "" {
		lines = append(lines, "- Session: "+markdown.InlineCode(session.ID))
	}
	if len(report.Queued) > 0 {
		lines = append(lines, fmt.Sprint("- Queued: ", len(report.Queued)))
	}
	if held > 0 {
		lines = append(lines, fmt.Sprint("- Held for your approval: ", held))
	}
	return strings.Join(lines, "\n")
}

func (c *chat) help() string {
	const maxHostCommands = 40
	var lines []string
	for _, command := range work.OwnerCommands {
		lines = append(lines, "- "+markdown.InlineCode("/"+command.Name)+": "+command.Description)
	}
	help := strings.Join(lines, "\n") + "\n\nAny other command goes to " + c.run.host.Title + "."
	var names []string
	hostCommands := c.run.snapshot().HostCommands
	for _, command := range hostCommands[:min(len(hostCommands), maxHostCommands)] {
		names = append(names, markdown.InlineCode("/"+command.Name))
	}
	if len(names) > 0 {
		help += " It offers " + strings.Join(names, ", ")
	}
	if len(hostCommands) > maxHostCommands {
		help += " and more"
	}
	return help
}
