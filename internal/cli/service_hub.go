package cli

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// hubServiceSpecs are the settings that the hub's service takes as flags.
var hubServiceSpecs = slices.Concat([]settings.Spec{settings.StateDir.Spec, settings.DB.Spec, settings.Owner.Spec}, settings.Serve)

// postgresVariables fill in what a URL leaves out. Without them the service
// could reach another database, or skip a check of its certificate.
var postgresVariables = []string{"PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGOPTIONS", "PGPASSFILE", "PGSERVICE", "PGSERVICEFILE",
	"PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY", "PGTARGETSESSIONATTRS"}

func addHubService(install, status, uninstall *cobra.Command) {
	add := func(parent *cobra.Command, short string, fn func(context.Context, *call, *service.Service) error) *cobra.Command {
		cmd := &cobra.Command{Use: "hub", Short: short, Args: cobra.NoArgs, RunE: run(func(ctx context.Context, c *call) error {
			s, err := service.FindHub()
			if err != nil {
				return err
			}
			return fn(ctx, c, s)
		})}
		parent.AddCommand(cmd)
		return cmd
	}
	installHub := add(install, "Run `wigwag serve` now and at each login, with the settings given here", installHubService)
	settings.AddFlags(installHub.Flags(), hubServiceSpecs...)
	addBridgeFlags(installHub)
	add(status, "Show whether the hub's service is installed and running", showHubService).Flags().Bool("json", false, "print the result as JSON")
	add(uninstall, "Stop the hub's service and remove it; the database stays", uninstallHubService)
}

func installHubService(ctx context.Context, c *call, s *service.Service) error {
	flags, env, err := c.hubServiceSettings()
	if err != nil {
		return err
	}
	program, err := service.ThisProgram()
	if err != nil {
		return err
	}
	if err := s.Install(ctx, service.HubSpec(program, flags, env)); err != nil {
		return err
	}
	return c.print(nil, "Installed "+s.File+".\nIt serves on "+settings.Listen.Get(c.values)+", now and from each login. "+
		"End any `wigwag serve` that you started by hand.\n"+
		c.adviseOwner("owner login")+" prints a sign-in link, and `wigwag doctor` checks the service.\n"+s.Advice)
}

// hubServiceSettings are what `wigwag serve` needs to behave as it would in this shell.
func (c *call) hubServiceSettings() (flags []string, env map[string]string, err error) {
	specs := append(slices.Clone(hubServiceSpecs), settings.Bridge.Spec)
	// The service starts in another folder.
	paths := map[string]string{settings.StateDir.Name: settings.StateDir.Get(c.values), settings.DB.Name: settings.DB.Get(c.values)}
	bridged := settings.Bridge.Get(c.values)
	if _, _, err := c.mailServers(); err != nil {
		return nil, nil, err
	}
	if env, err = c.values.Pinned(append(specs, settings.SMTPPassword.Spec, settings.IMAPPassword.Spec)); err != nil {
		return nil, nil, usageError{err}
	}
	// Pinned knows the state folder only as a setting of the Signal side.
	if stateDir := c.hubPlace().stateDir; stateDir != "" {
		env[settings.StateDir.Variable()] = stateDir
	}
	if c.labelName() != "" {
		if !bridged {
			return nil, nil, errAccountWithoutBridge
		}
		flags = append(flags, "--account="+c.labelName())
	}
	if bridged {
		if _, err := c.label(); err != nil {
			return nil, nil, err
		}
		signalEnv, err := c.serviceEnvironment()
		if err != nil {
			return nil, nil, err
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
	if err := c.refuseSecrets(env); err != nil {
		return nil, nil, usageError{err}
	}
	for _, spec := range specs {
		if value, pinned := env[spec.Variable()]; pinned {
			if path, isPath := paths[spec.Name]; isPath {
				value = path
			}
			flags = append(flags, "--"+spec.Name+"="+value)
			delete(env, spec.Variable())
		}
	}
	for _, name := range []string{"XDG_STATE_HOME", settings.SignalStateDir.Alias} {
		if dir := os.Getenv(name); filepath.IsAbs(dir) {
			env[name] = dir
		}
	}
	return flags, env, nil
}

// refuseSecrets keeps passwords out of a service's definition, which `systemctl show` and `ps` give away.
func (c *call) refuseSecrets(env map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if strings.HasSuffix(name, "_PASSWORD") || hasPassword(env[name]) {
			return fmt.Errorf("%s has a password, which must not go into a service's definition; put it in %s, and leave it out here",
				name, settings.EnvFile.Get(c.values))
		}
	}
	if location := c.hubLocation(); store.IsPostgres(location) && !hasPassword(location) && os.Getenv("PGPASSWORD") != "" {
		return fmt.Errorf("the service would not get PGPASSWORD; unset it, and put the password in ~/.pgpass or in %s in %s",
			settings.DB.Variable(), settings.EnvFile.Get(c.values))
	}
	return nil
}

// hasPassword takes a URL that cannot be read to have one.
func hasPassword(text string) bool {
	if !strings.Contains(text, "://") {
		return false
	}
	u, err := url.Parse(text)
	if err != nil {
		return true
	}
	_, has := u.User.Password()
	// An @ past the host is a password with an unescaped /, ? or # in it.
	return has || strings.Contains(u.Path+u.Fragment, "@") || strings.Contains(u.RawQuery, "@") || strings.Contains(strings.ToLower(u.RawQuery), "password")
}

const noHubService = "wigwag has no service for the hub."

func showHubService(ctx context.Context, c *call, s *service.Service) error {
	status, err := s.Status(ctx)
	if err != nil {
		return err
	}
	if !status.Installed {
		return c.print(status, noHubService+"\nRun `"+service.HubInstallCommand+"`.")
	}
	command := s.Command()
	return c.print(status, describeService(status, "Runs       "+strings.Join(command[min(1, len(command)):], " "), service.HubInstallCommand))
}

func uninstallHubService(ctx context.Context, c *call, s *service.Service) error {
	if !s.Installed() {
		return c.print(nil, noHubService)
	}
	if err := s.Uninstall(ctx); err != nil {
		return err
	}
	return c.print(nil, "Uninstalled the hub's service. Its database stays.")
}
