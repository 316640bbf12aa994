package cli

import (
	"bufio"
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func exportCommand() *cobra.Command {
	return ownersCommand("export", "Print every message of your chats as JSON Lines", cobra.NoArgs, store.Read, exportMessages)
}

func exportMessages(ctx context.Context, c *call, owner *hub.Owner) error {
	out := bufio.NewWriter(c.cmd.OutOrStdout())
	exportErr := owner.Export(ctx, out)
	// Flush after a failure too, so that the output ends with a whole line.
	flushErr := out.Flush()
	return cmp.Or(exportErr, flushErr)
}
