package cli

import (
	"context"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// signalHome says where this run's Signal accounts are. It ends with
// [call.checkSettings], so it also refuses a bad setting that was read before it.
func (c *call) signalHome() (label.Home, error) {
	home := label.Home{Dir: settings.SignalStateDir.Get(c.values)}
	if home.Dir == "" {
		// With no folder named, accounts that signal-tools linked are found too.
		home.Dir = settings.StateDir.Get(c.values)
		home.SignalToolsDir, _ = settings.UsualStateDir("signal-tools") // It fails only where StateDir has failed.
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

// labelCommand is a command about one Signal account. --account gives its label: the name that it has on this machine.
func labelCommand(use, short string, args cobra.PositionalArgs, fn func(context.Context, *call) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args, RunE: run(fn)}
	settings.AddFlags(cmd.Flags(), settings.SignalStateDir.Spec)
	cmd.Flags().String("account", "", "the account's `LABEL`, where there are several")
	return cmd
}

// labelName is what --account says, or empty.
func (c *call) labelName() string {
	name := c.stringFlag("account")
	return strings.ToLower(strings.TrimSpace(name))
}

// label finds the account that a [labelCommand] is about.
func (c *call) label() (label.Label, error) { return c.labelNamed(c.labelName()) }

func (c *call) labelNamed(name string) (label.Label, error) {
	home, err := c.signalHome()
	if err != nil {
		return label.Label{}, err
	}
	l, err := home.Find(name)
	if err != nil {
		return label.Label{}, asLabelUsageError(err)
	}
	return l, nil
}

// asLabelUsageError marks the error for a malformed or missing --account as a usage error. It leaves any other alone.
func asLabelUsageError(err error) error {
	if fault.Is(err, fault.InvalidArgument) {
		return usageError{err}
	}
	return err
}

// accountOptions are this run's settings for any account. Call [call.checkSettings] before using them.
func (c *call) accountOptions() account.Options {
	return account.Options{
		KeepExpired: settings.KeepExpired.Get(c.values),
		Owner:       settings.DefaultRecipient.Get(c.values),
		Filters: account.Filters{
			Exclude: settings.ExcludeChats.Get(c.values),
			Only:    settings.OnlyChats.Get(c.values),
			Send:    settings.SendChats.Get(c.values),
		},
	}
}
