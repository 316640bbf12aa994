package runner

import (
	"cmp"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// A task is a message that expects the agent's reply.
type task struct {
	work.Message
	// command is one of [work.OwnerCommands] or empty, and argument is what followed it.
	command, argument string
	// forHost is a slash command of the host's, without the mentions before it, or empty.
	forHost string
	// waited says that it was queued behind another, so that its answer should name it.
	waited bool
	// cannotSteer says that it has to wait for a turn of its own.
	cannotSteer bool
	// copies are those of its files that have been fetched, in order. Only the worker uses them.
	copies []received.Copy
}

// newTask reads a message, and sees whether it is a command.
func newTask(message work.Message) *task {
	t := &task{Message: message}
	// An answer to a question is no command either, least of all an option that an agent wrote.
	if !message.FromOwner || message.IsOption || message.Outcome == request.Answered {
		return t
	}
	words := cmp.Or(message.BareCommand, message.Text)
	if name, argument, isOwners := work.ParseCommand(words); isOwners {
		t.command, t.argument = name, argument
	} else if work.IsSlashCommand(words) {
		t.forHost = words
	}
	return t
}

// age is how long it had waited when the hub handed it over.
func (t *task) age() time.Duration { return time.Duration(t.AgeSeconds) * time.Second }

func (t *task) isStale() bool { return t.age() > work.StaleAfter }

// isNote reports whether the owner wrote it beside their decision on a request.
func (t *task) isNote() bool { return t.Outcome == request.Approved || t.Outcome == request.Declined }

// isPlain reports whether it is no command.
func (t *task) isPlain() bool { return t.command == "" && t.forHost == "" }

func (t *task) lacksFiles() bool { return len(t.copies) < len(t.Files) }

// canSteer is true for the owner's plain words. After a rejection some hosts end
// the turn, so words that came with one would be lost in it.
func (t *task) canSteer() bool {
	return t.FromOwner && t.isPlain() && t.Outcome != request.Declined && !t.cannotSteer
}

func idsOf(tasks []*task) []string {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
	}
	return ids
}
