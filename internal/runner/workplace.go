package runner

// This file keeps what the owner is shown of an agent: its host, folder, modes and commands.

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// maxName and maxDescription bound what a host calls a mode, a command or the like, and what it says of one.
	maxName        = 64
	maxDescription = 120
	// maxShownChats bounds the chats whose mode is shown. Those are the last used.
	maxShownChats = 100
	// maxCommandsBytes leaves room for the rest of a workplace.
	maxCommandsBytes = work.MaxWorkplaceBytes / 2
)

// Workplace is what the owner is shown of an agent before any of its sessions is known.
func Workplace(stored store.Agent) work.Workplace {
	host := launch.HostOf(stored.Setup)
	return work.Workplace{
		Host:     host.Title,
		Folder:   transcript.Clean(stored.Folder),
		Mode:     transcript.Line(stored.Grants.Mode, maxName),
		Commands: slices.Concat(work.OwnerCommands, stored.HostCommands),
	}
}

func (r *run) publishWorkplace() error {
	workplace := Workplace(r.snapshot())
	r.sessionsMu.Lock()
	for _, session := range r.sessions[:min(len(r.sessions), maxShownChats)] {
		if session.ModeName != "" {
			workplace.Modes = append(workplace.Modes, work.ChatMode{ChatID: session.ChatID, Mode: session.ModeName, Unattended: session.Unattended})
		}
	}
	r.sessionsMu.Unlock()
	slices.SortFunc(workplace.Modes, func(x, y work.ChatMode) int { return cmp.Compare(x.ChatID, y.ChatID) })
	return r.call(r.ctx, work.ToolSetWorkplace, workplace, nil)
}

func (r *run) keepWorkplaceCurrent() {
	for {
		select {
		case <-r.workplaceChanged:
		case <-r.ctx.Done():
			return
		}
		if err := r.publishWorkplace(); err != nil && r.ctx.Err() == nil {
			r.log.Warn("could not show the agent's mode and commands", "error", err)
		}
	}
}

// offerHostCommands keeps a host's commands, so that they can be completed before it is next started.
func (r *run) offerHostCommands(offered []work.Command) {
	commands := cleanCommands(offered)
	if changed := r.setHostCommands(commands); !changed {
		return
	}
	loop.Nudge(r.workplaceChanged)
	if err := r.store.SaveHostCommands(r.shutdownCtx, r.id, commands); err != nil && r.ctx.Err() == nil {
		r.log.Warn("could not keep the host's commands", "error", err)
	}
}

// cleanCommands leaves out those that the owner's commands hide, and those past the limit.
func cleanCommands(offered []work.Command) []work.Command {
	var commands []work.Command
	size := 0
	for _, command := range offered {
		command.Name = transcript.Line(strings.TrimPrefix(command.Name, "/"), maxName)
		command.Description = transcript.Line(command.Description, maxDescription)
		_, _, isOwners := work.ParseCommand("/" + command.Name)
		if isOwners || command.Name == "" {
			continue
		}
		encoded, _ := json.Marshal(command) // Text always encodes.
		size += len(encoded) + len(",")
		if size > maxCommandsBytes {
			break
		}
		commands = append(commands, command)
	}
	return commands
}
