// Package ask is the life of a request on Signal: it puts an agent's notifications, questions
// and permission requests on the owner's phone, and follows each request until its outcome is read.
//
// Any process may ask and wait, through a [Service]. Only the receiver's [Settler] applies replies
// and expires requests, and it applies a reply in the commit that ingests it. A request is stored
// before it is sent, and outlives every process. Times are Unix milliseconds, and 0 is none.
//
// Package match decides what a reply means, package store has the SQL, and package relay serves a hub's bridge.
package ask

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Options are the settings of a [Service] or a [Settler].
type Options struct {
	// Label is the account's, for the commands that errors name.
	Label string
	// Address is the account's own: its number in E.164 form, or its uuid if it has none.
	Address string
	// Dedicated says that the account exists for agents, as that of an existing daemon does, and is not the owner's own.
	Dedicated bool
	// Owner is a number in E.164 form or a uuid; the account itself if empty.
	Owner string
	// Filter hides chats, with their replies and requests, from a Service.
	Filter mirror.Filter
	// KeepExpired keeps replies whose disappearing-message timer has run out.
	KeepExpired bool

	// ApproveDevices may approve besides the phone. Only a Settler reads it.
	ApproveDevices []int
	// WigwagDevices, unless nil, lists the devices of an account that are labels on this
	// machine: see label.Home.Devices. What they write is never a reply. Only a Settler reads it.
	WigwagDevices func(uuid string) []int

	// Now is the clock, and must be the mirror's; [time.Now] if nil.
	Now func() time.Time
}

func (o Options) now() int64 {
	if o.Now == nil {
		return time.Now().UnixMilli()
	}
	return o.Now().UnixMilli()
}

func (o Options) owner() string { return strings.ToLower(cmp.Or(o.Owner, o.Address)) }

// goneBy is the time up to which disappearing replies count as gone.
func (o Options) goneBy() int64 {
	if o.KeepExpired {
		return 0
	}
	return o.now()
}

func (o Options) visibility() store.Visibility {
	return store.Visibility{GoneBy: o.goneBy(), Filter: o.Filter}
}

// Sender is the part of a [signalcli.Client] that asking needs.
type Sender interface {
	Send(context.Context, signalcli.To, signalcli.Message) (signalcli.Sent, error)
	SendReaction(context.Context, signalcli.To, signalcli.React) (signalcli.Sent, error)
	SendTyping(ctx context.Context, to signalcli.To, typing bool) error
}

// Service sends requests and reads their outcomes, on one account and for one [Caller].
// It is safe for concurrent use. Its errors are faults, apart from those of storage.
type Service struct {
	mirror  *mirror.Mirror
	sender  Sender
	options Options
	caller  Caller
}

// New returns a service, which holds nothing that needs closing. The mirror may be
// unclaimed, and sender may be nil for a service that sends nothing.
func New(m *mirror.Mirror, sender Sender, options Options) *Service {
	return &Service{mirror: m, sender: sender, options: options, caller: Caller{ID: defaultCallerID}}
}

// committed reads outside of any transaction.
func (s *Service) committed(ctx context.Context) store.Reader { return store.Read(ctx, s.mirror) }

func (s *Service) update(ctx context.Context, change func(store.Tx) error) error {
	return store.Update(ctx, s.mirror, change)
}
