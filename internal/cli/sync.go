package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

func syncCommand() *cobra.Command {
	cmd := labelCommand("sync", "Receive Signal messages until stopped, as the service does", cobra.NoArgs, syncLabel)
	settings.AddFlags(cmd.Flags(), settings.Toolsets.Spec, settings.KeepExpired.Spec, settings.ApproveDevices.Spec)
	return cmd
}

func syncLabel(ctx context.Context, c *call) error {
	l, err := c.label()
	if err != nil {
		return err
	}
	options, err := c.receiverOptions(l)
	if err != nil {
		return err
	}
	receive, err := c.receiverFor(l)
	if err != nil {
		return err
	}
	// Another command may be receiving as a fallback. It gives way, and this
	// process waits for its lock. A second `wigwag sync` is refused instead.
	taken, release := receiver.TakePrecedence(ctx, l)
	defer release()
	options.WaitForLock = taken
	return receive(ctx, options)
}
