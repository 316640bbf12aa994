package desk

// This file refuses the owner's commands for a session that only its terminal controls.

import (
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// lastCommand returns the index of the last of the owner's commands among replies, or -1.
func lastCommand(replies []store.DeskReply) int {
	for i, reply := range slices.Backward(replies) {
		if _, _, isCommand := work.ParseCommand(reply.Text); isCommand {
			return i
		}
	}
	return -1
}

// refuseCommand sets a command aside. A /stop takes with it what waited before it.
func (s *session) refuseCommand(ctx context.Context, waiting []store.DeskReply, index int) error {
	refused := waiting[index : index+1]
	if name, _, _ := work.ParseCommand(waiting[index].Text); name == work.Stop {
		refused = waiting[:index+1]
	}
	return s.setAside(ctx, refused, "A command cannot reach this session from here, and stops no turn there. Use its terminal. Set aside:")
}
