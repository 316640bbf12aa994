package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// A channel is how `notify`, `ask`, `permit`, `away` and `hook` reach the owner: through a hub, or through Signal.
type channel interface {
	request.Asker
	io.Closer
}

// openChannel opens the hub if the settings give its URL and a key, and otherwise the
// Signal account. It sends nothing. session is whom a message on Signal says it is from.
func (c *call) openChannel(ctx context.Context, session string) (channel, error) {
	url, key := settings.URL.Get(c.values), settings.Key.Get(c.values)
	if url != "" && key != "" {
		hubClient, err := client.New(url, key)
		if err != nil {
			return nil, usageError{err}
		}
		return hubChannel{client.Asker{Client: hubClient}}, nil
	}

	account, err := c.openAskingAccount(ctx)
	if fault.Is(err, fault.NotFound) {
		// No Signal account is linked, so the user may have meant to use a hub.
		return nil, fmt.Errorf("%w To use a hub instead, set both WIGWAG_URL and WIGWAG_KEY", err)
	}
	if err != nil {
		return nil, err
	}
	return signalChannel{askingAccount: account, session: session}, nil
}

// hubChannel is the [channel] through a hub. It holds nothing open between calls.
type hubChannel struct{ client.Asker }

func (hubChannel) Close() error { return nil }
