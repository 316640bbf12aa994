package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func backupCommand() *cobra.Command {
	return hubCommand("backup FILE", "Copy the whole hub to a new SQLite file, also while it runs", cobra.ExactArgs(1), backup)
}

func backup(ctx context.Context, c *call) error {
	return c.withHub(ctx, store.Read, func(_ *hub.Hub, s *store.Store) error {
		if err := s.Backup(ctx, c.args[0]); err != nil {
			return err
		}
		restored := c.hubLocator()
		restored.db = c.args[0]
		return c.print(map[string]string{"file": c.args[0]},
			"Saved "+c.args[0]+". To restore it, stop the hub and run `wigwag serve"+restored.flags().Exact+"`.")
	})
}
