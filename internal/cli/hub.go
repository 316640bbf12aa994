package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// hubCommand is a command that works on the hub's database, whether or not it is being served.
func hubCommand(use, short string, args cobra.PositionalArgs, fn func(context.Context, *call) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args, RunE: run(fn)}
	settings.AddFlags(cmd.Flags(), settings.StateDir.Spec, settings.DB.Spec, settings.Owner.Spec)
	addJSONFlag(cmd)
	return cmd
}

// ownersCommand is a [hubCommand] that acts for one owner.
func ownersCommand(use, short string, args cobra.PositionalArgs, access store.Access, fn func(context.Context, *call, *hub.Owner) error) *cobra.Command {
	return hubCommand(use, short, args, func(ctx context.Context, c *call) error {
		return c.withHub(ctx, access, func(h *hub.Hub, _ *store.Store) error {
			owner, err := h.LocalOwner(ctx, settings.Owner.Get(c.values))
			if err != nil {
				return err
			}
			return fn(ctx, c, owner)
		})
	})
}

// hubLocation is the path of the hub's SQLite file, or the URL of its PostgreSQL database.
func (c *call) hubLocation() string {
	if location := settings.DB.Get(c.values); location != "" {
		return location
	}
	return hubFileIn(settings.StateDir.Get(c.values))
}

func hubFileIn(stateDir string) string { return filepath.Join(stateDir, "hub.db") }

// hubStateDir is the state folder. It is empty if none is set and there is no home
// folder, as in a container. That is no error, since --db is enough for a hub.
func (c *call) hubStateDir() string {
	if !c.values.IsSet(settings.StateDir.Spec) {
		if err := settings.StateDir.Check(c.values); err != nil {
			return ""
		}
	}
	return settings.StateDir.Get(c.values)
}

// withHub opens the hub's database, calls fn, and closes it. The hub queues its
// deliveries as a served one does, and leaves it to `wigwag serve` to make them.
func (c *call) withHub(ctx context.Context, access store.Access, fn func(*hub.Hub, *store.Store) error) error {
	queueOnly := channels.Config{Mail: mail.Config{Address: settings.MailAddress.Get(c.values)}}
	return c.withConfiguredHub(ctx, access, hubConfig{channels: queueOnly}, fn)
}

// hubConfig is what a command sets on the hub, beyond what the settings give every command.
type hubConfig struct {
	options  hub.Options
	channels channels.Config
}

// withConfiguredHub is [call.withHub] for `wigwag serve`. It adds the limits from the settings to config.
func (c *call) withConfiguredHub(ctx context.Context, access store.Access, config hubConfig, fn func(*hub.Hub, *store.Store) error) error {
	options := config.options
	options.Limits = hub.Limits{
		CallsPer10m:     settings.CallsPer10m.Get(c.values),
		MessagesPerHour: settings.MessagesPerHour.Get(c.values),
		CheckInterval:   settings.CheckInterval.Get(c.values),
		MaxAgents:       settings.MaxAgents.Get(c.values),
		MaxGroups:       settings.MaxGroups.Get(c.values),
		AgentStorage:    settings.AgentStorage.Get(c.values),
		OwnerStorage:    settings.OwnerStorage.Get(c.values),
	}
	options.Flags = c.hubLocator().flags()
	location, stateDir := c.hubLocation(), c.hubStateDir()
	if err := c.checkSettings(); err != nil {
		return err
	}
	s, err := store.OpenWith(ctx, location, store.OpenOptions{Access: access, StateDir: stateDir})
	if err != nil {
		return c.explainOpenError(err)
	}
	if err := c.warnOfRestore(ctx, s); err != nil {
		return errors.Join(err, s.Close())
	}
	return errors.Join(fn(channels.NewHub(s, options, config.channels), s), s.Close())
}
