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
	cmd := labelCommand("doctor", "Check the set-up, and show each setting and where it came from", cobra.NoArgs, examine)
	cmd.Flags().Lookup("account").Usage = "check only the account with this `LABEL`"
	settings.AddFlags(cmd.Flags(), settings.DB.Spec)
	cmd.Flags().Bool("quick", false, "do not read the databases through for damage")
	cmd.Flags().Bool("json", false, "print the result as JSON")
	return cmd
}

func examine(ctx context.Context, c *call) error {
	home, err := c.signalHome() // the report names each bad setting
	if err != nil {
		home.Daemon = nil // Its addresses may be the bad settings.
	}
	subject := doctor.Subject{Values: c.values, Home: home, Account: c.labelName(), Tools: c.checkToolSettings(), Hub: c.examinedHub()}
	subject.Quick, _ = c.cmd.Flags().GetBool("quick")
	report := doctor.Examine(ctx, subject)
	if err := c.print(report, describeSettings(report.Settings)+"\n"+describeFindings(report.Checks)); err != nil {
		return err
	}
	if !report.OK {
		return errors.New("something is wrong; see each problem and its next step")
	}
	return nil
}

// examinedHub is the hub that this run names or, failing that, the one that the hub's service was given.
func (c *call) examinedHub() doctor.Hub {
	place := c.hubPlace()
	examined := doctor.Hub{Location: c.hubLocation(), StateDir: c.hubStateDir()}
	named := c.values.IsSet(settings.DB.Spec) || c.values.IsSet(settings.StateDir.Spec)
	if s, err := service.FindHub(); err == nil && !named {
		place.stateDir, place.db = s.Flag(settings.StateDir.Name), s.Flag(settings.DB.Name)
		examined.StateDir = cmp.Or(place.stateDir, examined.StateDir)
		examined.Location = cmp.Or(place.db, hubFileIn(examined.StateDir))
	}
	examined.Flags = place.flags().Exact
	return examined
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
	return table("SETTING\tVALUE\tFROM", list, func(s doctor.Setting) []string {
		return []string{s.Name, cmp.Or(s.Value, "-"), strings.Replace(s.Source, settings.SourceDefault, "default", 1)}
	}, "")
}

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
