package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

// receiverFor returns [receiver.Run] for l, with the inbox file if l has one.
func (c *call) receiverFor(l label.Label) (func(context.Context, receiver.Options) error, error) {
	path, agents := settings.InboxPath.Get(c.values), c.accountOptions()
	home, err := c.signalHome()
	path = inbox.PathFor(home, l, path)
	return func(ctx context.Context, options receiver.Options) error {
		if path == "" {
			return receiver.Run(ctx, l, options)
		}
		return inbox.Receive(ctx, l, options, agents, path, func(format string, args ...any) {
			c.toolLog().Warn("inbox file", "error", fmt.Errorf(format, args...))
		})
	}, err
}

// maxRetentionDays is longer than any history, and still fits a [time.Duration].
const maxRetentionDays = 100 * 365

// receiverOptions are the settings of this process's receiver for l.
func (c *call) receiverOptions(l label.Label) (receiver.Options, error) {
	options := receiver.Options{
		Log:         c.cmd.ErrOrStderr(),
		Prepare:     importer.AsReceiverStep(l),
		KeepExpired: settings.KeepExpired.Get(c.values),
		Retention:   time.Duration(min(settings.RetentionDays.Get(c.values), maxRetentionDays)) * 24 * time.Hour,
	}
	options.Asks = ask.Options{
		Owner: settings.DefaultRecipient.Get(c.values), ApproveDevices: settings.ApproveDevices.Get(c.values), KeepExpired: options.KeepExpired,
	}
	home, err := c.signalHome()
	if err != nil {
		return options, err
	}
	options.Asks.WigwagDevices = home.Devices
	selection, err := c.toolSelection()
	options.StoreChats = selection.ReadsChats(l)
	// Every other tool names people and groups by the ids of the mirror.
	options.StoreContacts = len(selection.Tools) > 0 ||
		slices.ContainsFunc(selection.Toolsets, func(name string) bool { return name != "asks" && name != "account" })
	return options, err
}
