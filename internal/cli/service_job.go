package cli

// This file has what `wigwag service` does alike for the hub and for `up`.

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// A jobService is the command line of one job's service.
type jobService struct {
	service.Job
	// command is what it runs, and subject what that is for, as messages name them.
	command, subject string
	// specs are the settings that it takes as flags, besides the bridge's.
	specs []settings.Spec
	// plan refuses settings with which the service would not do as it was asked.
	plan func(context.Context, *call) (servicePlan, error)
	// describeRemoval says what became of the job, once the service is gone.
	describeRemoval func() string
}

// A servicePlan is what to install, and what to tell the user of it.
type servicePlan struct {
	flags []string
	env   map[string]string
	text  string
}

// addTo gives each `wigwag service` command a subcommand for the job.
func (j jobService) addTo(install, status, uninstall *cobra.Command) {
	installJob := j.subcommand("Run `"+j.command+"` now and at each login, with the settings given here", j.install)
	settings.AddFlags(installJob.Flags(), j.specs...)
	addBridgeFlags(installJob)
	install.AddCommand(installJob)

	showJob := j.subcommand("Show whether the service for "+j.subject+" is installed and running", j.show)
	addJSONFlag(showJob)
	status.AddCommand(showJob)

	uninstall.AddCommand(j.subcommand("Stop the service for "+j.subject+" and remove it; the data stays", j.uninstall))
}

func (j jobService) subcommand(short string, fn func(context.Context, *call, *service.Service) error) *cobra.Command {
	return &cobra.Command{Use: j.Name, Short: short, Args: cobra.NoArgs, RunE: run(func(ctx context.Context, c *call) error {
		s, err := j.Find()
		if err != nil {
			return err
		}
		return fn(ctx, c, s)
	})}
}

func (j jobService) install(ctx context.Context, c *call, s *service.Service) error {
	plan, err := j.plan(ctx, c)
	if err != nil {
		return err
	}
	program, err := service.ThisProgram()
	if err != nil {
		return err
	}
	if err := s.Install(ctx, j.Spec(program, plan.flags, plan.env)); err != nil {
		return err
	}
	return c.print(nil, "Installed "+s.File+".\n"+plan.text+s.Advice)
}

func (j jobService) describeAbsence() string { return "wigwag has no service for " + j.subject + "." }

func (j jobService) show(ctx context.Context, c *call, s *service.Service) error {
	status, err := s.Status(ctx)
	if err != nil {
		return err
	}
	if !status.Installed {
		return c.print(status, j.describeAbsence()+"\nRun `"+j.InstallCommand()+"`.")
	}
	arguments := s.Command()
	if len(arguments) > 0 {
		arguments = arguments[1:] // The program has a line of its own.
	}
	return c.print(status, describeService(status, "Runs       "+strings.Join(arguments, " "), j.InstallCommand()))
}

func (j jobService) uninstall(ctx context.Context, c *call, s *service.Service) error {
	if !s.Installed() {
		return c.print(nil, j.describeAbsence())
	}
	if err := s.Uninstall(ctx); err != nil {
		return err
	}
	return c.print(nil, j.describeRemoval())
}
