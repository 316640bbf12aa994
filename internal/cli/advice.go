package cli

import (
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// A hubPlace is the settings that lead to a hub. Each is empty where a command finds it unaided.
type hubPlace struct{ envFile, stateDir, db string }

// hubPlace has what this run was given as flags or variables, which another shell may lack.
// What comes from the settings file needs no flag.
func (c *call) hubPlace() hubPlace {
	given := func(setting settings.Setting[string]) string {
		_, source := c.values.Lookup(setting.Spec)
		if source != "--"+setting.Name && source != setting.Variable() {
			return ""
		}
		return setting.Get(c.values)
	}
	return hubPlace{envFile: given(settings.EnvFile), stateDir: given(settings.StateDir), db: given(settings.DB)}
}

func (p hubPlace) flags() hub.Flags {
	var flags hub.Flags
	add := func(name, value, placeholder string) {
		if value != "" {
			flags.Exact += " --" + name + " " + text.ShellQuote(value)
			flags.Masked += " --" + name + " " + placeholder
		}
	}
	add(settings.EnvFile.Name, p.envFile, "FILE")
	add(settings.StateDir.Name, p.stateDir, "DIR")
	add(settings.DB.Name, withoutPassword(p.db), "DATABASE")
	return flags
}

func withoutPassword(location string) string {
	if store.IsPostgres(location) && hasPassword(location) {
		return store.PublicURL(location)
	}
	return location
}

// advise returns a command on this run's hub, between backticks, for a message.
func (c *call) advise(command string) string {
	return "`wigwag " + command + c.hubPlace().flags().Exact + "`"
}

// adviseOwner is advise for a command that acts for this run's owner.
func (c *call) adviseOwner(command string) string {
	if owner := settings.Owner.Get(c.values); owner != "" {
		command += " --owner " + text.ShellQuote(owner)
	}
	return c.advise(command)
}

// explainRefusedHub adds what only the command line knows to an error from opening the hub.
func (c *call) explainRefusedHub(err error) error {
	if errors.Is(err, store.ErrNoHub) {
		return fmt.Errorf("there is no hub at %s, and none was made; give the --db or --state-dir that `wigwag serve` uses, or start a new hub with %s",
			withoutPassword(c.hubLocation()), c.advise("serve"))
	}
	if moved, isMoved := errors.AsType[*store.MovedError](err); isMoved {
		return fmt.Errorf("%w, so %s is no longer used.\n%s", moved, c.hubLocation(), moved.Advice(c.hubPlace().flags().Exact))
	}
	return err
}
