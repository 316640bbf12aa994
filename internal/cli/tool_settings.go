package cli

import (
	"context"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

var (
	// selectionSpecs are the settings that [call.toolSelection] reads.
	selectionSpecs = []settings.Spec{settings.Toolsets.Spec, settings.Tools.Spec, settings.ExcludeTools.Spec, settings.ReadOnly.Spec}
	// toolSpecs are the settings of every command that runs or describes a tool.
	toolSpecs = []settings.Spec{
		settings.SignalStateDir.Spec, settings.ExcludeChats.Spec, settings.OnlyChats.Spec, settings.SendChats.Spec, settings.KeepExpired.Spec,
		settings.DownloadDir.Spec, settings.SendDirs.Spec, settings.Unattended.Spec, settings.GrantsDir.Spec,
		settings.Confirm.Spec,
	}
)

// toolSelection says which Signal tools the settings turn on.
func (c *call) toolSelection() (tools.Selection, error) {
	selection := tools.Selection{
		Toolsets:     settings.Toolsets.Get(c.values),
		Tools:        settings.Tools.Get(c.values),
		ExcludeTools: settings.ExcludeTools.Get(c.values),
		ReadOnly:     settings.ReadOnly.Get(c.values),
	}
	if err := selection.Check(); err != nil {
		return selection, usageError{err}
	}
	return selection, c.checkSettings()
}

// toolProvider returns the Signal tools under this run's settings. It opens nothing.
func (c *call) toolProvider() (*tools.Provider, error) {
	confirm := settings.Confirm.Get(c.values)
	provider := &tools.Provider{Account: c.accountOptions(), Elicit: confirm == "elicitation", ConfirmOwner: confirm == "owner"}
	provider.Account.Places = c.filePlaces()
	// Turning this setting on is an error, which reading it records for the next check.
	settings.Unattended.Get(c.values)

	if err := c.refuseEmptyAllowLists(); err != nil {
		return nil, err
	}
	var err error
	provider.Selection, err = c.toolSelection()
	if err != nil {
		return nil, err
	}
	inboxPath := settings.InboxPath.Get(c.values)
	provider.InboxPath = func(l label.Label) string { return inbox.PathFor(provider.Home, l, inboxPath) }
	provider.Home, err = c.signalHome()
	return provider, err
}

// refuseEmptyAllowLists catches `--only-chats "$UNSET"`. An empty list would limit nothing, which is not what was meant.
func (c *call) refuseEmptyAllowLists() error {
	for _, list := range []settings.Setting[[]string]{settings.Toolsets, settings.OnlyChats, settings.SendChats} {
		if c.values.IsSet(list.Spec) && len(list.Get(c.values)) == 0 {
			_, source := c.values.Lookup(list.Spec)
			return usageError{fmt.Errorf("%s lists nothing; name what to allow, or leave it unset", source)}
		}
	}
	return nil
}

// attachFallbackReceiver lets provider's tools receive replies from an existing daemon. Stop the result when they are done.
func (c *call) attachFallbackReceiver(provider *tools.Provider) (*fallbackReceiver, error) {
	fallback, err := c.newFallbackReceiver()
	if err != nil {
		return nil, err
	}
	provider.Receive = func(ctx context.Context, l label.Label) {
		err := fallback.awaitReceiving(ctx, l)
		if ctx.Err() != nil {
			return // The call was cancelled, which is no fault of the receiver.
		}
		if err != nil {
			c.toolLog().Error("not receiving", "error", err)
		}
	}
	return fallback, nil
}
