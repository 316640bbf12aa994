package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// addHubService gives each `wigwag service` command its `hub` subcommand.
func addHubService(install, status, uninstall *cobra.Command) {
	installHub := hubServiceCommand("Run `wigwag serve` now and at each login, with the settings given here", installHubService)
	settings.AddFlags(installHub.Flags(), hubServiceSpecs...)
	addBridgeFlags(installHub)
	install.AddCommand(installHub)

	statusHub := hubServiceCommand("Show whether the hub's service is installed and running", showHubService)
	addJSONFlag(statusHub)
	status.AddCommand(statusHub)

	uninstall.AddCommand(hubServiceCommand("Stop the hub's service and remove it; the database stays", uninstallHubService))
}

func hubServiceCommand(short string, fn func(context.Context, *call, *service.Service) error) *cobra.Command {
	return &cobra.Command{Use: "hub", Short: short, Args: cobra.NoArgs, RunE: run(func(ctx context.Context, c *call) error {
		hubService, err := service.FindHub()
		if err != nil {
			return err
		}
		return fn(ctx, c, hubService)
	})}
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

const noHubService = "wigwag has no service for the hub."

func showHubService(ctx context.Context, c *call, s *service.Service) error {
	status, err := s.Status(ctx)
	if err != nil {
		return err
	}
	if !status.Installed {
		return c.print(status, noHubService+"\nRun `"+service.HubInstallCommand+"`.")
	}
	arguments := s.Command()
	if len(arguments) > 0 {
		arguments = arguments[1:] // The program has a line of its own.
	}
	return c.print(status, describeService(status, "Runs       "+strings.Join(arguments, " "), service.HubInstallCommand))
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
