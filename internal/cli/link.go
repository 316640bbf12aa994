package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/setup"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func linkCommand() *cobra.Command {
	var deviceName string
	var showURI, verbose bool
	cmd := labelCommand("link", "Link this machine to your Signal account", cobra.NoArgs, func(ctx context.Context, c *call) (err error) {
		options := setup.LinkOptions{Show: func(uri string) { c.showCode(uri, showURI) }}
		if verbose {
			options.Log = c.cmd.ErrOrStderr()
		}
		if options.DeviceName, err = setup.ParseDeviceName(deviceName); err != nil {
			return usageError{fmt.Errorf("--device-name: %w", err)}
		}
		return linkLabel(ctx, c, options)
	})
	cmd.Flags().Lookup("account").Usage = "the `LABEL` to give the account (default \"" + label.Default + "\")"
	cmd.Flags().StringVar(&deviceName, "device-name", "wigwag", "the `NAME` that your phone lists this device by")
	cmd.Flags().BoolVar(&showURI, "show-uri", false, "also print the code as text")
	cmd.Flags().BoolVar(&verbose, "verbose", false, "show signal-cli's own log")
	return cmd
}

func linkLabel(ctx context.Context, c *call, options setup.LinkOptions) error {
	home, err := c.signalHome()
	if err != nil {
		return err
	}
	l, err := namedRightly(home.ForLinking(cmp.Or(c.labelName(), label.Default)))
	if err != nil {
		return err
	}
	if options.Program, err = signalcli.Find(); err != nil {
		return err
	}
	version, err := options.Program.Version(ctx)
	if err != nil {
		return err
	}
	if signalcli.TooOld(version) {
		c.cmd.PrintErrf("wigwag: signal-cli %s is too old to receive from Signal's servers; update it to %s or later.\n", version, signalcli.OldestVersion)
	}
	if err := setup.Link(ctx, l, options); err != nil {
		return err
	}
	return c.print(nil, "Linked as account "+l.Name+".\n"+c.afterLinking(ctx, l))
}

func (c *call) showCode(uri string, asTextToo bool) {
	text := "On your phone, open Signal > Settings > Linked devices, and scan this code:\n\n" + setup.QRCode(uri, term.IsTerminal(int(os.Stdout.Fd())))
	if asTextToo {
		text += "\n" + uri + "\n"
	}
	// The code's colours are escape sequences of our own.
	fmt.Fprintln(os.Stdout, text+"\nWaiting for the scan. Ctrl-C cancels.")
}

// afterLinking restarts a service that ended with the old link, or says how to get one.
func (c *call) afterLinking(ctx context.Context, l label.Label) string {
	services, err := autostart.Find(l)
	switch {
	case err != nil:
		return "Next, run `wigwag sync --account " + l.Name + "` to receive messages."
	case services.Installed() && !services.ProgramGone() && !services.SignalTools() && services.Ours.Restart(ctx) == nil:
		return "Its service was restarted."
	}
	command := services.InstallCommand()
	if c.cmd.Flags().Changed("state-dir") || c.cmd.Flags().Changed("env-file") {
		return "Next, run `" + command + "` with the same --state-dir or --env-file, and add `wigwag mcp` to your agent."
	}
	return "Next, run `" + command + "` to receive messages, and add `wigwag mcp` to your agent."
}
