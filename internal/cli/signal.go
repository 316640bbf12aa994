package cli

import (
	"context"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// signalHome is where this run's Signal accounts are. It also refuses any bad setting read before it.
func (c *call) signalHome() (label.Home, error) {
	home := label.Home{Dir: settings.SignalStateDir.Get(c.values)}
	if home.Dir == "" {
		home.Dir = settings.StateDir.Get(c.values)
		home.SignalToolsDir, _ = settings.UsualStateDir("signal-tools") // it fails only if ours did
	}
	if number := settings.Sender.Get(c.values); number != "" {
		home.Daemon = &label.Daemon{
			Number:     number,
			RPCURL:     settings.RPCURL.Get(c.values),
			TCPAddress: net.JoinHostPort(strings.Trim(settings.TCPHost.Get(c.values), "[]"), settings.TCPPort.Get(c.values)),
		}
	}
	return home, c.checkSettings()
}

// labelCommand is a command about one Signal account, which --account names.
func labelCommand(use, short string, args cobra.PositionalArgs, fn func(context.Context, *call) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args, RunE: run(fn)}
	settings.AddFlags(cmd.Flags(), settings.SignalStateDir.Spec)
	cmd.Flags().String("account", "", "the account's `LABEL`, where there are several")
	return cmd
}

// labelName is what --account says, or empty.
func (c *call) labelName() string {
	name, _ := c.cmd.Flags().GetString("account")
	return strings.ToLower(strings.TrimSpace(name))
}

// label finds the account that a [labelCommand] is about.
func (c *call) label() (label.Label, error) {
	home, err := c.signalHome()
	if err != nil {
		return label.Label{}, err
	}
	return namedRightly(home.Find(c.labelName()))
}

// namedRightly makes a malformed or missing --account a usage error.
func namedRightly(l label.Label, err error) (label.Label, error) {
	if fault.Is(err, fault.InvalidArgument) {
		err = usageError{err}
	}
	return l, err
}
