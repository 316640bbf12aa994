package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/doctor"
	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func doctorCommand() *cobra.Command {
	cmd := labelCommand("doctor", "Check the set-up and the settings, and name the next step", cobra.NoArgs, examine)
	cmd.Flags().Lookup("account").Usage = "check only the account with this `LABEL`"
	settings.AddFlags(cmd.Flags(), settings.DB.Spec)
	settings.AddFlags(cmd.Flags(), reachSpecs...)
	cmd.Flags().Bool("quick", false, "do not read the databases through for damage, or try the hub's address, Telegram and email")
	addJSONFlag(cmd)
	return cmd
}

func examine(ctx context.Context, c *call) error {
	home, err := c.signalHome()
	if err != nil {
		// The report names each bad setting. They may be the daemon's addresses, so it is not contacted.
		home.Daemon = nil
	}
	examined, installed := c.examinedHub()
	subject := doctor.Subject{
		Values:   c.values,
		Home:     home,
		Account:  c.labelName(),
		ToolsErr: c.checkToolSettings(),
		Hub:      examined,
		Quick:    c.boolFlag("quick"),
	}
	// After a bad setting, which the report names, no server is called.
	if reach, err := c.examinedReach(examined, installed); err == nil {
		subject.Reach = &reach
	}
	report := doctor.Examine(ctx, subject)
	if err := c.print(report, describeSettings(report.Settings)+"\n"+describeFindings(report.Checks)); err != nil {
		return err
	}
	if !report.OK {
		return errors.New("something is wrong; see each problem and its next step")
	}
	return nil
}

// examinedHub is the hub that this run names or, if it names none, the one that a service was given.
// It returns that service too, or nil.
func (c *call) examinedHub() (doctor.Hub, *service.Service) {
	locator := c.hubLocator()
	named := doctor.Hub{Location: c.hubLocation(), StateDir: c.hubStateDir(), Flags: locator.flags().Exact}
	if c.values.IsSet(settings.DB.Spec) || c.values.IsSet(settings.StateDir.Spec) {
		return named, nil
	}
	installed := cmp.Or(service.Hub.Installed(), service.Up.Installed())
	if installed == nil {
		return named, nil
	}

	locator.stateDir = installed.Flag(settings.StateDir.Name)
	locator.db = installed.Flag(settings.DB.Name)
	stateDir := cmp.Or(locator.stateDir, named.StateDir)
	return doctor.Hub{Location: cmp.Or(locator.db, hubFileIn(stateDir)), StateDir: stateDir, Flags: locator.flags().Exact}, installed
}

// checkToolSettings says why `wigwag mcp` would refuse the choice of tools or chats.
func (c *call) checkToolSettings() error {
	provider, err := c.toolProvider()
	if err != nil {
		return err
	}
	return provider.Account.Filters.Check()
}

func describeSettings(list []doctor.Setting) string {
	row := func(s doctor.Setting) []string {
		source := s.Source
		if source == settings.SourceDefault {
			source = "default"
		}
		return []string{s.Name, cmp.Or(s.Value, "-"), source}
	}
	return table("SETTING\tVALUE\tFROM", list, row, "")
}

// describeFindings gives each finding a line, and each account's findings a heading.
func describeFindings(findings []doctor.Finding) string {
	var text strings.Builder
	account := ""
	for _, f := range findings {
		if f.Account != account {
			account = f.Account
			fmt.Fprintf(&text, "\nAccount %s\n", account)
		}
		fmt.Fprintf(&text, "%-8s %-11s %s\n", f.Level, f.Check, f.Detail)
		if f.NextStep != "" {
			fmt.Fprintf(&text, "%20s %s\n", "->", f.NextStep)
		}
	}
	return text.String()
}
