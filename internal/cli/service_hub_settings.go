package cli

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// A service gets nothing from the user's shell. This file turns the settings of
// `wigwag service install hub`, or `up`, into the flags and variables of its definition.

// hubServiceSpecs are the settings that the hub's service takes as flags, besides the bridge's.
var hubServiceSpecs = slices.Concat([]settings.Spec{settings.StateDir.Spec, settings.DB.Spec, settings.Owner.Spec}, settings.Serve)

// postgresVariables fill in what a URL leaves out. Without them the service
// could reach another database, or skip a check of its certificate.
var postgresVariables = []string{
	"PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGOPTIONS", "PGPASSFILE", "PGSERVICE", "PGSERVICEFILE",
	"PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY", "PGTARGETSESSIONATTRS",
}

// hubServiceSettings returns what `wigwag serve` needs to behave as it would in this shell. specs become flags.
func (c *call) hubServiceSettings(specs []settings.Spec) (flags []string, env map[string]string, err error) {
	flagSpecs := append(slices.Clone(specs), settings.Bridge.Spec)
	// The service starts in another folder, so a path is passed in full and not as it was typed.
	fullPaths := map[string]string{
		settings.StateDir.Name: settings.StateDir.Get(c.values),
		settings.DB.Name:       settings.DB.Get(c.values),
		settings.ACMERoot.Name: settings.ACMERoot.Get(c.values),
	}
	// Settings that contradict each other would make the service fail at every start.
	if err := c.addHTTPS(&server.Config{PublicURL: settings.PublicURL.Get(c.values)}); err != nil {
		return nil, nil, err
	}
	if slices.Contains(specs, settings.Folders.Spec) {
		fullPaths[settings.Folders.Name] = strings.Join(settings.Folders.Get(c.values), ",")
	}
	env, err = c.hubServiceEnvironment(flagSpecs)
	if err != nil {
		return nil, nil, err
	}

	if name := c.labelName(); name != "" {
		flags = append(flags, "--account="+name)
	}
	// A setting that has a flag moves into the command, where `service status` and `doctor` read it.
	for _, spec := range flagSpecs {
		value, isSet := env[spec.Variable()]
		if !isSet {
			continue
		}
		if path, isPath := fullPaths[spec.Name]; isPath {
			value = path
		}
		flags = append(flags, "--"+spec.Name+"="+value)
		delete(env, spec.Variable())
	}
	// These move the usual state folder.
	for _, name := range []string{"XDG_STATE_HOME", settings.SignalStateDir.Alias} {
		if dir := os.Getenv(name); filepath.IsAbs(dir) {
			env[name] = dir
		}
	}
	return flags, env, nil
}

// hubServiceEnvironment returns, as variables, what this run's flags and variables say about
// specs, the bridge and PostgreSQL. It refuses settings with which the service could not start.
func (c *call) hubServiceEnvironment(specs []settings.Spec) (map[string]string, error) {
	bridged := settings.Bridge.Get(c.values)
	if _, err := c.mailConfig(); err != nil {
		return nil, err
	}
	if err := c.checkServiceHasToken(); err != nil {
		return nil, err
	}
	// The passwords are included only so that refusePasswords sees them.
	env, err := c.values.AsVariables(slices.Concat(specs, []settings.Spec{settings.SMTPPassword.Spec, settings.IMAPPassword.Spec}))
	if err != nil {
		return nil, usageError{err}
	}
	// AsVariables knows the state folder only as a setting of the Signal side.
	if stateDir := c.hubLocator().stateDir; stateDir != "" {
		env[settings.StateDir.Variable()] = stateDir
	}

	if c.labelName() != "" && !bridged {
		return nil, errAccountWithoutBridge
	}
	if bridged {
		if _, err := c.label(); err != nil {
			return nil, err
		}
		signalEnv, err := c.serviceEnvironment()
		if err != nil {
			return nil, err
		}
		maps.Copy(env, signalEnv)
	}

	if store.IsPostgres(c.hubLocation()) {
		for _, name := range postgresVariables {
			if value := os.Getenv(name); value != "" {
				env[name] = value
			}
		}
	}
	if err := c.refusePasswords(env); err != nil {
		return nil, usageError{err}
	}
	return env, nil
}

// refusePasswords keeps passwords out of a service's definition, which `systemctl show` and `ps` give away.
func (c *call) refusePasswords(env map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if slices.Contains(signalcli.UserVariables, name) {
			continue // These are no URLs, and the settings file could not take their place.
		}
		if strings.HasSuffix(name, "_PASSWORD") || hasPassword(env[name]) {
			return fmt.Errorf("%s has a password, which must not go into a service's definition; put it in %s, and leave it out here",
				name, settings.EnvFile.Get(c.values))
		}
	}
	location := c.hubLocation()
	reliesOnVariable := store.IsPostgres(location) && !hasPassword(location) && os.Getenv("PGPASSWORD") != ""
	if reliesOnVariable {
		return fmt.Errorf("the service would not get PGPASSWORD; unset it, and put the password in ~/.pgpass or in %s in %s",
			settings.DB.Variable(), settings.EnvFile.Get(c.values))
	}
	return nil
}

// hasPassword reports whether value is a URL that may hold a password. A URL that cannot be parsed counts as one.
func hasPassword(value string) bool {
	if !strings.Contains(value, "://") {
		return false
	}
	u, err := url.Parse(value)
	if err != nil {
		return true
	}
	if _, has := u.User.Password(); has {
		return true
	}
	// An @ past the host is a password with an unescaped /, ? or # in it.
	if strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return true
	}
	return strings.Contains(strings.ToLower(u.RawQuery), "password")
}
