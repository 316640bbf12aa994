package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func groupCommand() *cobra.Command {
	return parentCommand("group", "Make group chats",
		ownersCommand("add NAME AGENT...", "Make a group of you and some of your agents", cobra.MinimumNArgs(2), store.Change, addGroup))
}

func addGroup(ctx context.Context, c *call, owner *hub.Owner) error {
	id, err := owner.AddGroup(ctx, c.args[0], c.args[1:])
	if err != nil {
		return err
	}
	return c.print(map[string]string{"chat_id": id}, "Made the group. Its chat_id is "+id+".")
}
