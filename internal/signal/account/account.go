// Package account is one label as agents may use it: the chat filters, and writes with their outcomes.
//
// Every write takes one path: it is checked and described ([Plan]), approved,
// journalled, handed to signal-cli once, and recorded. Nothing is ever retried.
package account

import (
	"context"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Options are the settings of an open [Account].
type Options struct {
	Filters     Filters
	KeepExpired bool
	Places      files.Places
	// Owner is the number of the person whom agents ask; the account itself if empty.
	Owner string
	// Now is the clock; [time.Now] if nil.
	Now func() time.Time
}

// Account is an open label. It is safe for concurrent use.
type Account struct {
	Label label.Label

	mirror  *mirror.Mirror
	filters Filters
	places  files.Places
	link    label.Link
	// self is the account's UUID, which is also the id of Note to Self.
	self   string
	now    func() time.Time
	asking ask.Options
}

// Open opens a label's mirror, and creates nothing. It needs no daemon.
func Open(ctx context.Context, l label.Label, options Options) (*Account, error) {
	a, err := open(ctx, l, options, mirror.OpenExisting)
	if err == nil && a.self == "" {
		_ = a.Close()
		return nil, a.errNeverSynced()
	}
	return a, err
}

func open(ctx context.Context, l label.Label, options Options, openMirror func(context.Context, string, mirror.Options) (*mirror.Mirror, error)) (_ *Account, err error) {
	a := &Account{Label: l, places: options.Places, now: options.Now}
	if a.now == nil {
		a.now = time.Now
	}
	if a.filters, err = options.Filters.parsed(); err != nil {
		return nil, err
	}
	if a.link, err = l.Link(); err != nil {
		return nil, fault.New(fault.Upstream, "The link of the account %s cannot be read: %s.", l.Name, text.RedactPhones(err.Error()))
	}
	a.mirror, err = openMirror(ctx, l.MirrorPath(), mirror.Options{Now: a.now, KeepExpired: options.KeepExpired})
	if failure, ok := fault.As(err); ok && failure.Code == fault.NotFound {
		return nil, a.errNeverSynced()
	} else if ok {
		return nil, fault.New(fault.Upstream, "The history of the account %s cannot be opened: %s.", l.Name, strings.TrimSuffix(failure.Message, "."))
	} else if err != nil {
		return nil, fault.New(fault.Upstream, "The history of the account %s cannot be opened: %s. The user can run `wigwag doctor`.", l.Name, text.RedactPhones(err.Error()))
	}
	if a.self, err = a.mirror.Self(ctx); err != nil {
		_ = a.Close()
		return nil, err
	}
	a.asking = ask.Options{Label: l.Name, Number: a.link.Number, Dedicated: !l.Has(label.PersonalNumber), Owner: options.Owner, KeepExpired: options.KeepExpired, Now: a.now}
	return a, nil
}

func (a *Account) errNeverSynced() error {
	return fault.New(fault.NotFound, "The account %s has no history yet. The user can start receiving with `wigwag service install`.", a.Label.Name)
}

// Close closes the mirror.
func (a *Account) Close() error { return a.mirror.Close() }

// Reader reads what the filters let agents see.
func (a *Account) Reader() mirror.Reader { return a.mirror.Reader(a.filters.visible()) }

// Chat returns the chat with the id that an agent gave.
func (a *Account) Chat(ctx context.Context, text string) (mirror.Chat, error) {
	id, err := a.chatID(ctx, text)
	if err != nil {
		return mirror.Chat{}, err
	}
	chat, err := a.Reader().Chat(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return a.checkedChat(ctx, id)
	}
	return chat, err
}

// chatID is [ParseChat], but takes a number or PNI where that is the only id a chat has.
func (a *Account) chatID(ctx context.Context, text string) (string, error) {
	id, err := ParseChat(text)
	if text = strings.TrimSpace(text); err != nil && standInID().MatchString(text) {
		if chat, findErr := a.Reader().Chat(ctx, text); findErr == nil && chat.ID == text {
			return text, nil
		}
	}
	return id, err
}

// Author returns the id of the person that an agent named by their UUID, or as "me".
func (a *Account) Author(text string) (string, error) {
	switch id := strings.ToLower(strings.TrimSpace(text)); {
	case id == "me":
		return a.self, nil
	case personID().MatchString(id):
		return id, nil
	}
	return "", fault.Invalid("from must be me, or a person's UUID: a message's from_id, or a chat id from signal_contact_read.")
}

// Conceal returns a phone number as it is, unless it is the account's own, however spelled.
func (a *Account) Conceal(number string) string {
	// A card may hold the number without its country code.
	const shortest = 7
	digits := strings.TrimLeft(text.StripPhone(strings.Replace(number, "(0)", "", 1)), "+0")
	if len(digits) >= shortest && strings.HasSuffix(a.link.Number, digits) {
		return text.RedactPhones(a.link.Number)
	}
	return number
}

// client reaches the label's daemon, if the label can have one.
func (a *Account) client() (*signalcli.Client, error) {
	if d, ok := a.Label.ExistingDaemon(); ok {
		return signalcli.OverHTTP(d.RPCURL, d.Number), nil
	}
	if a.link.State != label.Linked {
		return nil, fault.New(fault.Upstream, "The account %s is %s, so nothing was sent. The user can link it with `wigwag link --account %[1]s`.",
			a.Label.Name, a.link.State)
	}
	socket, err := a.Label.Socket()
	return signalcli.OverSocket(socket, ""), err
}
