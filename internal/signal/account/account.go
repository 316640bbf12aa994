// Package account is what agents may do with one Signal account: read within the
// chat filters, write, save files, and notify or ask the owner.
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
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Options are the settings of an open [Account].
type Options struct {
	Filters     Filters
	KeepExpired bool
	// Places says where files may be sent from and saved to.
	Places files.Places
	// Owner is the number of the person whom agents ask; the account itself if empty.
	Owner string
	// Now is the clock; [time.Now] if nil.
	Now func() time.Time
}

// Account is a label with its mirror open. It is safe for concurrent use.
type Account struct {
	Label label.Label

	mirror  *mirror.Mirror
	filters Filters
	places  files.Places
	link    label.Link
	// self is the account's UUID, which is also the id of Note to Self.
	self       string
	now        func() time.Time
	askOptions ask.Options
}

// Open opens a label's mirror, and creates nothing. It needs no daemon.
func Open(ctx context.Context, l label.Label, options Options) (*Account, error) {
	return openSynced(ctx, l, options, mirror.OpenExisting)
}

// OpenForReading is [Open] with a mirror that keeper may have kept open. [Account.Close] hands it back.
func OpenForReading(ctx context.Context, l label.Label, options Options, keeper *mirror.Keeper) (*Account, error) {
	return openSynced(ctx, l, options, keeper.OpenExisting)
}

func openSynced(ctx context.Context, l label.Label, options Options, openMirror mirrorOpener) (*Account, error) {
	a, err := open(ctx, l, options, openMirror)
	if err != nil {
		return nil, err
	}
	if a.self == "" {
		_ = a.Close()
		return nil, errNeverSynced(l)
	}
	return a, nil
}

// mirrorOpener is [mirror.Open], [mirror.OpenExisting] or [mirror.Keeper.OpenExisting].
type mirrorOpener func(ctx context.Context, path string, options mirror.Options) (*mirror.Mirror, error)

func open(ctx context.Context, l label.Label, options Options, openMirror mirrorOpener) (*Account, error) {
	now := options.Now
	if now == nil {
		now = time.Now
	}
	filters, err := options.Filters.parsed()
	if err != nil {
		return nil, err
	}
	link, err := l.Link()
	if err != nil {
		return nil, fault.New(fault.Upstream, "The link of the account %s cannot be read: %s.", l.Name, text.RedactPhones(err.Error()))
	}
	opened, err := openMirror(ctx, l.MirrorPath(), mirror.Options{Now: now, KeepExpired: options.KeepExpired})
	if err != nil {
		return nil, explainUnopenedMirror(l, err)
	}
	self, err := opened.Self(ctx)
	if err != nil {
		_ = opened.Close()
		return nil, err
	}
	return &Account{
		Label:   l,
		mirror:  opened,
		filters: filters,
		places:  options.Places,
		link:    link,
		self:    self,
		now:     now,
		askOptions: ask.Options{
			Label:       l.Name,
			Address:     link.Address,
			Dedicated:   !l.Has(label.PersonalNumber),
			Owner:       options.Owner,
			KeepExpired: options.KeepExpired,
			Now:         now,
		},
	}, nil
}

func explainUnopenedMirror(l label.Label, err error) error {
	failure, isFault := fault.As(err)
	if !isFault {
		return fault.New(fault.Upstream, "The history of the account %s cannot be opened: %s. %s can run `wigwag doctor`.", l.Name, text.RedactPhones(err.Error()), fault.TheUser)
	}
	if failure.Code == fault.NotFound {
		return errNeverSynced(l)
	}
	// A fault already says what to do next.
	return fault.New(fault.Upstream, "The history of the account %s cannot be opened: %s.", l.Name, strings.TrimSuffix(failure.Message, "."))
}

func errNeverSynced(l label.Label) error {
	return fault.New(fault.NotFound, "The account %s has no history yet. %s can start receiving with `wigwag service install`.", l.Name, fault.TheUser)
}

// Close closes the mirror.
func (a *Account) Close() error { return a.mirror.Close() }

// Reader reads what the filters let agents see.
func (a *Account) Reader() mirror.Reader { return a.mirror.Reader(a.filters.visible()) }

// Chat returns the chat with the id that an agent gave.
func (a *Account) Chat(ctx context.Context, typed string) (mirror.Chat, error) {
	id, err := a.chatID(ctx, typed)
	if err != nil {
		return mirror.Chat{}, err
	}
	chat, err := a.Reader().Chat(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return a.chatWithCheckedStranger(ctx, id)
	}
	return chat, err
}

// chatID is [ParseChat], but also takes a provisional id if a chat has no other.
func (a *Account) chatID(ctx context.Context, typed string) (string, error) {
	if id := strings.TrimSpace(typed); a.isProvisionalChat(ctx, id) {
		return id, nil
	}
	return ParseChat(typed)
}

// isProvisionalChat reports whether id is a number or PNI that a visible chat still has as its id.
func (a *Account) isProvisionalChat(ctx context.Context, id string) bool {
	if !provisionalID().MatchString(id) {
		return false
	}
	chat, err := a.Reader().Chat(ctx, id)
	if err != nil {
		return false
	}
	return chat.ID == id
}

// Author returns the id of the person that an agent named by their UUID, or as [Me].
func (a *Account) Author(typed string) (string, error) {
	id := strings.ToLower(strings.TrimSpace(typed))
	switch {
	case id == Me:
		return a.self, nil
	case personID().MatchString(id):
		return id, nil
	}
	return "", fault.Invalid("from must be me, or a person's UUID: a message's from_id, or a chat id from signal_contact_read.")
}

// Conceal redacts the account's own phone number, however it is spelled. It returns any other number as it is.
func (a *Account) Conceal(number string) string {
	// A contact card may hold the number without its country code, so the last digits decide.
	const fewestDigits = 7
	withoutTrunkZero := strings.Replace(number, "(0)", "", 1) // As in "+44 (0)20".
	digits := strings.TrimLeft(text.StripPhone(withoutTrunkZero), "+0")
	if len(digits) >= fewestDigits && strings.HasSuffix(a.link.Address, digits) {
		return text.RedactPhones(a.link.Address)
	}
	return number
}
