package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wigwag-mcp/wigwag/internal/qrcode"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/setup"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func linkCommand() *cobra.Command {
	cmd := labelCommand("link", "Link this machine to your Signal account", cobra.NoArgs, linkAccount)
	cmd.Flags().Lookup("account").Usage = "the `LABEL` to give the account (default \"" + label.Default + "\")"
	cmd.Flags().String("device-name", "wigwag", "the `NAME` that your phone lists this device by")
	cmd.Flags().Bool("show-uri", false, "also print the code as text")
	cmd.Flags().Bool("verbose", false, "show signal-cli's own log")
	return cmd
}

func linkAccount(ctx context.Context, c *call) error {
	deviceName, err := setup.ParseDeviceName(c.stringFlag("device-name"))
	if err != nil {
		return usageError{fmt.Errorf("--device-name: %w", err)}
	}
	home, err := c.signalHome()
	if err != nil {
		return err
	}
	l, err := home.ForLinking(cmp.Or(c.labelName(), label.Default))
	if err != nil {
		return asLabelUsageError(err)
	}

	program, err := signalcli.Find()
	if err != nil {
		return err
	}
	version, err := program.Version(ctx)
	if err != nil {
		return err
	}
	if signalcli.TooOld(version) {
		c.cmd.PrintErrf("wigwag: signal-cli %s is too old to receive from Signal's servers; update it to %s or later.\n", version, signalcli.OldestVersion)
	}

	options := setup.LinkOptions{Program: program, DeviceName: deviceName, Show: c.showLinkCode}
	if c.boolFlag("verbose") {
		options.Log = c.cmd.ErrOrStderr()
	}
	if err := setup.Link(ctx, l, options); err != nil {
		return err
	}
	return c.print(nil, "Linked as account "+l.Name+".\n"+c.afterLinking(ctx, l))
}

func (c *call) showLinkCode(uri string, renewed bool) {
	inColour := term.IsTerminal(int(os.Stdout.Fd()))
	text := "On your phone, open Signal > Settings > Linked devices, and scan this code:\n\n" + qrcode.Draw(uri, inColour)
	if renewed {
		text = "\nThat code has expired, so here is a fresh one.\n" + text
	}
	if c.boolFlag("show-uri") {
		text += "\n" + uri + "\n"
	}
	// This bypasses the command's own output, which would escape the code's colours.
	fmt.Fprintf(os.Stdout, "%s\nWaiting for the scan. The code renews itself, for up to %.0f minutes in all. Ctrl-C cancels.\n", text, setup.ScanTimeout.Minutes())
}

// afterLinking restarts a service that ended with the account's earlier link,
// if it can. It returns a line that says so, or how to start receiving.
func (c *call) afterLinking(ctx context.Context, l label.Label) string {
	services, err := autostart.Find(l)
	if err != nil {
		// This system has no services.
		return "Next, run `wigwag sync --account " + l.Name + "` to receive messages."
	}
	restartable := services.Installed() && !services.ProgramGone() && !services.SignalToolsInstalled()
	if restartable {
		// If the restart fails, installing again is the way to see why.
		if err := services.Ours.Restart(ctx); err == nil {
			return "Its service was restarted."
		}
	}
	command := services.InstallCommand()
	if c.cmd.Flags().Changed("state-dir") || c.cmd.Flags().Changed("env-file") {
		return "Next, run `" + command + "` with the same --state-dir or --env-file, and add `wigwag mcp` to your agent."
	}
	return "Next, run `" + command + "` to receive messages, and add `wigwag mcp` to your agent.\n" +
		"Or, to work with a coding agent from Signal, run `wigwag up claude --signal` in a project."
}
