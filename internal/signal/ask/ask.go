// Package ask puts an agent's notes, questions and permission requests on the
// owner's phone, and decides which request a reply answers.
//
// A permission is approved only by a plain yes that points at it, from a device
// that may approve. In any doubt it stays pending. Any process may ask and wait,
// through a [Desk]; only the receiver's [Settler] settles and expires.
package ask

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Options are the settings of a [Desk] or a [Settler].
type Options struct {
	// Label is the account's, for the commands that errors name.
	Label string
	// Number is the account's own, in E.164 form. The receiver fills it in for its settler.
	Number string
	// Dedicated is set for the account of an existing daemon. The receiver fills it in for its settler.
	Dedicated bool
	// Owner is a number in E.164 form or a uuid; the account itself if empty.
	Owner string
	// Filter hides chats, with their replies and requests, from a desk.
	Filter      mirror.Filter
	KeepExpired bool

	// ApproveDevices may approve besides the phone. Only a settler reads it.
	ApproveDevices []int
	// WigwagDevices, unless nil, lists the devices of an account that are labels on this
	// machine: see label.Home.Devices. What they write is never a reply. Only a settler reads it.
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

// Sender is the part of a [signalcli.Client] that asking needs.
type Sender interface {
	Send(context.Context, signalcli.To, signalcli.Message) (signalcli.Sent, error)
	SendReaction(context.Context, signalcli.To, signalcli.React) (signalcli.Sent, error)
}

// Desk is where agents ask, on one label. It is safe for concurrent use.
// Its errors are faults, apart from those of storage.
type Desk struct {
	mirror  *mirror.Mirror
	sender  Sender
	options Options
	caller  Caller
}

// New returns a desk, which holds nothing that needs closing. The mirror may be
// unclaimed, and sender may be nil for a desk that sends nothing.
func New(m *mirror.Mirror, sender Sender, options Options) *Desk {
	return &Desk{mirror: m, sender: sender, options: options, caller: Caller{ID: wigwagItself}}
}
