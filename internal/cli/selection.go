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

// toolSelection says which tools are on. Its ReadsChats(label) is whether `chats` is on for a label.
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

// toolProvider is the Signal tools under this run's settings. It opens nothing.
func (c *call) toolProvider() (_ *tools.Provider, err error) {
	confirm := settings.Confirm.Get(c.values)
	provider := &tools.Provider{Account: c.accountOptions(), Elicit: confirm == "elicitation", ConfirmOwner: confirm == "owner"}
	provider.Account.Places = c.filePlaces()
	settings.Unattended.Get(c.values) // only to refuse it

	// An empty list limits nothing, which is not what `--only-chats "$UNSET"` meant.
	for _, allowed := range []settings.Setting[[]string]{settings.Toolsets, settings.OnlyChats, settings.SendChats} {
		if _, source := c.values.Lookup(allowed.Spec); c.values.IsSet(allowed.Spec) && len(allowed.Get(c.values)) == 0 {
			return nil, usageError{fmt.Errorf("%s lists nothing; name what to allow, or leave it unset", source)}
		}
	}
	if provider.Selection, err = c.toolSelection(); err != nil {
		return nil, err
	}
	inboxPath := settings.InboxPath.Get(c.values)
	provider.InboxPath = func(l label.Label) string { return inbox.PathFor(provider.Home, l, inboxPath) }
	provider.Home, err = c.signalHome()
	return provider, err
}

// lendReceiver lets provider's tools receive from an existing daemon. Stop the result when they are done.
func (c *call) lendReceiver(provider *tools.Provider) (*standIn, error) {
	s, err := c.standIn()
	if err != nil {
		return nil, err
	}
	provider.Receive = func(ctx context.Context, l label.Label) {
		if err := s.receive(ctx, l); err != nil && ctx.Err() == nil {
			c.toolLog().Error("not receiving", "error", err)
		}
	}
	return s, nil
}
