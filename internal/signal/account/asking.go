package account

import (
	"context"
	"errors"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// OpenForAsking is [Open], but an existing daemon needs no history: its mirror is created.
// Only what concerns asking may be used on the result.
func OpenForAsking(ctx context.Context, l label.Label, options Options) (*Account, error) {
	if l.Has(label.FullHistory) {
		return Open(ctx, l, options)
	}
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return nil, err
	}
	return open(ctx, l, options, mirror.Open)
}

// Desk is where the owner is asked. No chat filter binds it, since approval has to work under all of them.
func (a *Account) Desk() *ask.Desk { return ask.New(a.mirror, deskSender{a}, a.asking) }

// Inbox is [Account.Desk] under the chat filters, for listing replies.
func (a *Account) Inbox() *ask.Desk {
	options := a.asking
	options.Filter = a.filters.visible()
	return ask.New(a.mirror, nil, options)
}

// Watch calls changed after each later write to the mirror by any process, until ctx ends.
func (a *Account) Watch(ctx context.Context, changed func()) error {
	return a.mirror.Watch(ctx, changed)
}

// Online reports whether Signal's server can be reached. It sends nothing to anybody.
func (a *Account) Online(ctx context.Context) bool {
	client, err := a.client()
	return err == nil && client.Online(ctx, a.link.Number)
}

// deskSender connects only to send, so that an unlinked account's requests can still be read.
type deskSender struct{ *Account }

func (d deskSender) Send(ctx context.Context, to signalcli.To, m signalcli.Message) (signalcli.Sent, error) {
	client, err := d.client()
	if err != nil {
		return signalcli.Sent{}, notSent(err)
	}
	return client.Send(ctx, to, m)
}

func (d deskSender) SendReaction(ctx context.Context, to signalcli.To, r signalcli.React) (signalcli.Sent, error) {
	client, err := d.client()
	if err != nil {
		return signalcli.Sent{}, notSent(err)
	}
	return client.SendReaction(ctx, to, r)
}

func notSent(cause error) error { return errors.Join(cause, signalcli.ErrNotSent) }

// importedNote and a path name the note that an inbox file was imported.
const importedNote = "inbox_imported:"

// ImportOnce adds the replies of the inbox file at path, unless it was imported before.
func (a *Account) ImportOnce(ctx context.Context, path string, replies []ask.Reply) error {
	if done, err := a.mirror.Meta(ctx, importedNote+path); err != nil || done != "" {
		return err
	}
	for i := range replies {
		if replies[i].From.Self {
			replies[i].From = ask.Recipient{Chat: a.self, Number: a.link.Number}
		}
	}
	if err := a.Desk().Import(ctx, replies); err != nil {
		return err
	}
	return a.mirror.SetMeta(ctx, importedNote+path, "yes")
}
