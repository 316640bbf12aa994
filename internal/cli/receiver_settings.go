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
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

// A receiveFunc receives an account's messages until its context ends.
type receiveFunc func(context.Context, receiver.Options) error

// receiverFor returns the receiver of l. If the settings give l an inbox file, it also copies replies there.
func (c *call) receiverFor(l label.Label) (receiveFunc, error) {
	inboxSetting := settings.InboxPath.Get(c.values)
	accountOptions := c.accountOptions()
	home, err := c.signalHome()
	if err != nil {
		return nil, err
	}
	inboxPath := inbox.PathFor(home, l, inboxSetting)
	warn := func(format string, args ...any) {
		c.toolLog().Warn("inbox file", "error", fmt.Errorf(format, args...))
	}
	return func(ctx context.Context, options receiver.Options) error {
		options = receiver.JoiningLongTexts(l, options)
		if inboxPath == "" {
			return receiver.Run(ctx, l, options)
		}
		return inbox.Receive(ctx, l, options, accountOptions, inboxPath, warn)
	}, nil
}

// maxRetentionDays is longer than any history, and still fits a [time.Duration].
const maxRetentionDays = 100 * 365

// receiverOptions are the settings of this process's receiver for l.
func (c *call) receiverOptions(l label.Label) (receiver.Options, error) {
	retentionDays := min(settings.RetentionDays.Get(c.values), maxRetentionDays)
	options := receiver.Options{
		Log:         c.cmd.ErrOrStderr(),
		Prepare:     importer.AsReceiverStep(l),
		KeepExpired: settings.KeepExpired.Get(c.values),
		Retention:   time.Duration(retentionDays) * 24 * time.Hour,
	}
	options.Asks = ask.Options{
		Owner:          settings.DefaultRecipient.Get(c.values),
		ApproveDevices: settings.ApproveDevices.Get(c.values),
		KeepExpired:    options.KeepExpired,
	}
	home, err := c.signalHome()
	if err != nil {
		return options, err
	}
	options.Asks.WigwagDevices = home.Devices
	selection, err := c.toolSelection()
	if err != nil {
		return options, err
	}
	options.StoreChats = selection.ReadsChats(l)
	options.StoreContacts = needsContacts(selection)
	return options, nil
}

// needsContacts reports whether the settings name any tool outside the asks and
// account toolsets. Those tools refer to people and groups by their ids in the mirror.
func needsContacts(selection tools.Selection) bool {
	if len(selection.Tools) > 0 {
		return true
	}
	return slices.ContainsFunc(selection.Toolsets, func(name string) bool { return name != "asks" && name != "account" })
}
