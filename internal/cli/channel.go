package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// A channel is how `notify`, `ask`, `permit` and `away` reach the owner: through a hub, or through Signal.
type channel interface {
	request.Asker
	// NotifyWithFiles takes text that may be empty.
	NotifyWithFiles(ctx context.Context, text string, attached []localFile) error
	Presence(context.Context) (request.Presence, error)
	io.Closer
}

// chosenChannel is the hub if the settings give its URL and a key, and otherwise the Signal account.
func (c *call) chosenChannel() store.Channel {
	url, key := settings.URL.Get(c.values), settings.Key.Get(c.values)
	if url != "" && key != "" {
		return store.Channel{HubURL: url, HubKey: key}
	}
	return store.Channel{Account: c.labelName()}
}

// openChannel opens the chosen channel. It sends nothing. session is whom a message on Signal says it is from.
func (c *call) openChannel(ctx context.Context, session string) (channel, error) {
	wanted := c.chosenChannel()
	if wanted.HubURL != "" {
		hubClient, err := client.New(wanted.HubURL, wanted.HubKey)
		if err != nil {
			return nil, usageError{err}
		}
		return hubChannel{client.Asker{Client: hubClient}}, nil
	}
	account, err := c.openOwnersAccount(ctx, wanted.Account)
	if err != nil {
		return nil, err
	}
	return signalChannel{askingAccount: account, session: session}, nil
}

// openOwnersAccount is [call.openAskingAccount] for a command that could also go through a hub.
func (c *call) openOwnersAccount(ctx context.Context, labelName string) (*askingAccount, error) {
	account, err := c.openAskingAccount(ctx, labelName)
	if fault.Is(err, fault.NotFound) {
		// No Signal account is linked, so the user may have meant to use a hub.
		return nil, fmt.Errorf("%w To use a hub instead, set both WIGWAG_URL and WIGWAG_KEY", err)
	}
	return account, err
}

// hubChannel is the [channel] through a hub. It holds nothing open between calls.
type hubChannel struct{ client.Asker }

func (hubChannel) Close() error { return nil }
