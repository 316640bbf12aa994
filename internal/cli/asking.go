package cli

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

// asking is a label that is open for reaching the owner.
type asking struct {
	Asks  *ask.Service
	Label label.Label

	account  *account.Account
	fallback *fallbackReceiver
}

// openAsking opens the label that --account names, or the default one. It sends nothing and starts nothing.
func (c *call) openAsking(ctx context.Context) (*asking, error) {
	options := c.accountOptions()
	l, err := c.label()
	if err != nil {
		return nil, err
	}
	a := &asking{Label: l}
	if a.fallback, err = c.newFallbackReceiver(); err != nil {
		return nil, err
	}
	if a.account, err = account.OpenForAsking(ctx, l, options); err != nil {
		return nil, err
	}
	a.Asks = a.account.Asks()
	return a, nil
}

// Receive comes before anything that needs a reply. In front of an existing daemon, this process
// then receives whenever no other does, until Close. The status says whether replies can arrive.
func (a *asking) Receive(ctx context.Context) (receiver.Status, error) {
	if err := a.fallback.awaitReceiving(ctx, a.Label); err != nil {
		return receiver.Status{}, err
	}
	return receiver.Inspect(ctx, a.Label)
}

// Close stops receiving, and closes the account.
func (a *asking) Close() error {
	a.fallback.stop()
	return a.account.Close()
}

// accountOptions are this run's settings for any account. Check the settings afterwards.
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
