package account

import (
	"context"
	"errors"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// OpenForAsking is [Open], but for a label without [label.FullHistory] it creates the mirror if there is none.
// Such an account may not know its own UUID yet, so use it only to notify, ask and read replies.
func OpenForAsking(ctx context.Context, l label.Label, options Options) (*Account, error) {
	if l.Has(label.FullHistory) {
		return Open(ctx, l, options)
	}
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return nil, err
	}
	return open(ctx, l, options, mirror.Open)
}

// Asks returns the account's requests. No chat filter applies to them, since approval has to work under every filter.
func (a *Account) Asks() *ask.Service { return ask.New(a.mirror, lazySender{a}, a.askOptions) }

// FilteredAsks is [Account.Asks] under the chat filters, for listing replies. It cannot send.
func (a *Account) FilteredAsks() *ask.Service {
	options := a.askOptions
	options.Filter = a.filters.visible()
	return ask.New(a.mirror, nil, options)
}

// HubQueue returns the owner's messages and verdicts that wait for a hub's bridge.
func (a *Account) HubQueue() *relay.Queue { return relay.NewQueue(a.mirror, a.Asks()) }

// HubSender returns the way by which a hub's bridge writes to the owner.
func (a *Account) HubSender() *relay.Sender { return relay.NewSender(a.Asks()) }

// Watch calls changed after each later write to the mirror by any process, until ctx ends.
func (a *Account) Watch(ctx context.Context, changed func()) error {
	return a.mirror.Watch(ctx, changed)
}

// Online reports whether Signal's server can be reached. It sends nothing to anybody.
func (a *Account) Online(ctx context.Context) bool {
	client, err := a.client()
	if err != nil {
		return false
	}
	return client.Online(ctx, a.link.Address)
}

// lazySender connects only to send, so that an unlinked account's requests can still be read.
type lazySender struct{ *Account }

func (s lazySender) Send(ctx context.Context, to signalcli.To, m signalcli.Message) (signalcli.Sent, error) {
	client, err := s.client()
	if err != nil {
		return signalcli.Sent{}, notSent(err)
	}
	return client.Send(ctx, to, m)
}

func (s lazySender) SendReaction(ctx context.Context, to signalcli.To, r signalcli.React) (signalcli.Sent, error) {
	client, err := s.client()
	if err != nil {
		return signalcli.Sent{}, notSent(err)
	}
	return client.SendReaction(ctx, to, r)
}

func (s lazySender) SendTyping(ctx context.Context, to signalcli.To, typing bool) error {
	client, err := s.client()
	if err != nil {
		return notSent(err)
	}
	return client.SendTyping(ctx, to, typing)
}

// notSent marks an error as one after which the message surely did not leave.
func notSent(cause error) error { return errors.Join(cause, signalcli.ErrNotSent) }

// importedKey, followed by a path, is the key in the mirror's meta table that says that an inbox file was imported.
const importedKey = "inbox_imported:"

// ImportOnce adds the replies of the inbox file at path, unless it was imported before.
func (a *Account) ImportOnce(ctx context.Context, path string, replies []ask.Reply) error {
	imported, err := a.mirror.Meta(ctx, importedKey+path)
	if err != nil {
		return err
	}
	if imported != "" {
		return nil
	}
	// The file shows the account's own messages as from "me", without its number.
	for i := range replies {
		if replies[i].From.Self {
			replies[i].From = ask.Recipient{Chat: a.self, Number: a.link.Address}
		}
	}
	if err := a.Asks().Import(ctx, replies); err != nil {
		return err
	}
	return a.mirror.SetMeta(ctx, importedKey+path, "yes")
}
