package cli

import (
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Messages often tell the user to run another command. This file adds the
// flags that make such a command reach the same hub as the current one.

// A hubLocator holds the settings that say where a hub is. Each is empty if a command needs no flag for it.
type hubLocator struct{ envFile, stateDir, db string }

// hubLocator returns what this run was given as flags or variables, which another shell may lack.
// What comes from the settings file needs no flag.
func (c *call) hubLocator() hubLocator {
	given := func(setting settings.Setting[string]) string {
		_, source := c.values.Lookup(setting.Spec)
		if source != "--"+setting.Name && source != setting.Variable() {
			return ""
		}
		return setting.Get(c.values)
	}
	return hubLocator{envFile: given(settings.EnvFile), stateDir: given(settings.StateDir), db: given(settings.DB)}
}

// flags spells the locator as flags, each after a space: once with the values,
// and once with placeholders for readers who must not see this machine's paths.
func (l hubLocator) flags() hub.Flags {
	var flags hub.Flags
	add := func(name, value, placeholder string) {
		if value != "" {
			flags.Exact += " --" + name + " " + text.ShellQuote(value)
			flags.Masked += " --" + name + " " + placeholder
		}
	}
	add(settings.EnvFile.Name, l.envFile, "FILE")
	add(settings.StateDir.Name, l.stateDir, "DIR")
	add(settings.DB.Name, withoutPassword(l.db), "DATABASE")
	return flags
}

// withoutPassword returns a database's location in a form that may be printed.
func withoutPassword(location string) string {
	if store.IsPostgres(location) && hasPassword(location) {
		return store.PublicURL(location)
	}
	return location
}

// advise returns a command on this run's hub, between backticks, for a message.
func (c *call) advise(command string) string {
	return "`wigwag " + command + c.hubLocator().flags().Exact + "`"
}

// adviseOwner is advise for a command that acts for this run's owner.
func (c *call) adviseOwner(command string) string {
	if owner := settings.Owner.Get(c.values); owner != "" {
		command += " --owner " + text.ShellQuote(owner)
	}
	return c.advise(command)
}

// explainOpenError adds what only the command line knows to an error from opening the hub.
func (c *call) explainOpenError(err error) error {
	if errors.Is(err, store.ErrNoHub) {
		return fmt.Errorf("there is no hub at %s, and none was made; give the --db or --state-dir that `wigwag serve` uses, or start a new hub with %s",
			withoutPassword(c.hubLocation()), c.advise("serve"))
	}
	if moved, isMoved := errors.AsType[*store.MovedError](err); isMoved {
		return fmt.Errorf("%w, so %s is no longer used.\n%s", moved, c.hubLocation(), moved.Advice(c.hubLocator().flags().Exact))
	}
	return err
}
