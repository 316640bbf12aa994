package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// A restored backup could bring back keys that were revoked after it was made.
// Where the store cannot tell which those are, it turns all secrets off. This
// file tells the user so, and has the command that turns them on again.

const enableSecrets = "owner enable-secrets"

func enableSecretsCommand() *cobra.Command {
	cmd := hubCommand("enable-secrets", "Turn on the keys, tokens and sign-ins that a restore left off", cobra.NoArgs, turnSecretsOn)
	cmd.Flags().Lookup(settings.Owner.Name).Usage = "turn on only those of the owner with this `NAME`"
	return cmd
}

func turnSecretsOn(ctx context.Context, c *call) error {
	return c.withHub(ctx, store.Change, func(h *hub.Hub, _ *store.Store) error {
		turnedOn, err := h.TurnSecretsOn(ctx, settings.Owner.Get(c.values))
		if err != nil {
			return err
		}
		if turnedOn == (store.SecretsOff{}) {
			return c.print(turnedOn, "No secret was off.")
		}
		return c.print(turnedOn, "The secrets are on again ("+turnedOn.String()+").")
	})
}

// warnOfRestore says that the database is a restored backup, and which secrets are off.
// It writes to standard error, since the command's own result may be JSON.
func (c *call) warnOfRestore(ctx context.Context, s *store.Store) error {
	if s.WasRestored() {
		c.cmd.PrintErrln("This database is a restored backup. Requests that were pending in it have expired, and no earlier approval will be delivered.")
	}
	// Secrets that are off are reported by the first command after the restore, and by `serve` at each start.
	if !s.WasRestored() && c.cmd.Name() != "serve" {
		return nil
	}
	if c.cmd.CommandPath() == "wigwag "+enableSecrets {
		return nil // It is about to turn them on.
	}
	off, err := s.SecretsOff(ctx, "")
	if err != nil {
		return err
	}
	if off != (store.SecretsOff{}) {
		c.cmd.PrintErr(fmt.Sprintf("Secrets are off (%s), since this state folder has no full record of what was revoked after the backup.\n"+
			"Revoke, disable or replace those that must stay dead. Then turn on the others with %s.\n", off, c.advise(enableSecrets)))
	}
	return nil
}
