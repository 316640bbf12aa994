package cli

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

// An askingAccount is a Signal account that is open for writing to the owner
// and receiving their replies. Commands that ask use one, and so does the hub's bridge.
type askingAccount struct {
	label    label.Label
	account  *account.Account
	asks     *ask.Service
	fallback *fallbackReceiver
}

// openAskingAccount opens the account with that label or, given none, the default one. It sends nothing and starts nothing.
func (c *call) openAskingAccount(ctx context.Context, labelName string) (*askingAccount, error) {
	options := c.accountOptions()
	l, err := c.labelNamed(labelName) // This also checks the settings behind options.
	if err != nil {
		return nil, err
	}
	fallback, err := c.newFallbackReceiver()
	if err != nil {
		return nil, err
	}
	opened, err := account.OpenForAsking(ctx, l, options)
	if err != nil {
		return nil, err
	}
	return &askingAccount{label: l, account: opened, asks: opened.Asks(), fallback: fallback}, nil
}

// startReceiving must be called before sending anything that needs a reply. With an existing daemon, this
// process then receives whenever no other does, until Close. The status says whether replies can arrive.
func (a *askingAccount) startReceiving(ctx context.Context) (receiver.Status, error) {
	if err := a.fallback.awaitReceiving(ctx, a.label); err != nil {
		return receiver.Status{}, err
	}
	return receiver.Inspect(ctx, a.label)
}

// Close stops receiving, and closes the account.
func (a *askingAccount) Close() error {
	a.fallback.stop()
	return a.account.Close()
}
