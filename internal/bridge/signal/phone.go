// Package signal is the bridge's phone for Signal.
//
// It is a thin adapter. Package relay keeps the requests and the owner's
// messages in the account's mirror, and package match decides what a verdict is. The
// adapter gets no other access to the account, so no agent of the hub can reach
// the owner's other chats.
package signal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Channel describes Signal. A part of 4,000 characters stays within
// request.MaxSignalMessage, even with a gutter on every line. The typing sign lasts 15 s.
var Channel = bridge.Channel{ID: "signal", Title: "Signal", Gateway: "signal-cli", PartLength: 4000, TypingEvery: 10 * time.Second}

// Account is an open Signal account, as far as the bridge may use it.
type Account struct {
	Label  label.Label
	Queue  *relay.Queue
	Sender *relay.Sender
	// Watch calls changed after each write to the account's mirror, until ctx ends.
	Watch func(ctx context.Context, changed func()) error
	// Receive starts receiving where that falls to this process, and says how it is going.
	Receive func(context.Context) (receiver.Status, error)
	// Online reports whether Signal's server can be reached.
	Online func(context.Context) bool
	// LastSuccess is when anything last reached that server, in Unix milliseconds. It is 0 during an outage.
	LastSuccess func(context.Context) int64
	// CopyAttachment writes a received file to w. The phone asks only for those of the messages in Queue.
	CopyAttachment func(ctx context.Context, id string, w io.Writer) error
}

// Phone implements [bridge.Phone], which documents its methods.
type Phone struct {
	account Account
	queue   *relay.Queue
	sender  *relay.Sender
	lock    *flock.Flock
	// unacknowledged is the message that Next returned last.
	unacknowledged relay.OwnerMessage
	// offlineAt is when Online first said no, or 0 if it last said yes.
	offlineAt atomic.Int64
}

var _ bridge.Phone = (*Phone)(nil)

// NewPhone returns the phone of an account. It opens and sends nothing.
func NewPhone(account Account) *Phone {
	return &Phone{account: account, queue: account.Queue, sender: account.Sender, lock: flock.New(filepath.Join(account.Label.Dir, "bridge.lock"))}
}

func (p *Phone) Channel() bridge.Channel { return Channel }

func (p *Phone) Lock(ctx context.Context) (holder string, err error) {
	locked, err := p.lock.TryLock()
	if err != nil {
		return "", fmt.Errorf("lock %s: %w", p.lock.Path(), err)
	}
	if !locked {
		return "", fault.New(fault.Conflict,
			"Another wigwag serve has its hub on the account %s. Stop it, or choose another with --account.", p.account.Label.Name)
	}
	holder, err = p.queue.AttachedAs(ctx)
	if err != nil {
		return "", errors.Join(err, p.Unlock())
	}
	return holder, nil
}

func (p *Phone) Unlock() error { return p.lock.Unlock() }

func (p *Phone) Attach(ctx context.Context, ownerID string) (holder string, err error) {
	return p.queue.Attach(ctx, ownerID)
}

func (p *Phone) Watch(ctx context.Context, changed func()) error {
	return p.account.Watch(ctx, changed)
}

// Online takes any success since it last said no as a yes, since its own probe may be all that is down.
func (p *Phone) Online(ctx context.Context) bool {
	offlineAt := p.offlineAt.Load()
	hasRecovered := offlineAt != 0 && p.account.LastSuccess(ctx) > offlineAt
	if hasRecovered || p.account.Online(ctx) {
		p.offlineAt.Store(0)
		return true
	}
	p.offlineAt.CompareAndSwap(0, time.Now().UnixMilli())
	return false
}

func (p *Phone) Receive(ctx context.Context) (problem string) {
	// The problem goes to the hub's database and log, where no phone number belongs.
	return text.RedactPhones(receivingProblem(p.account.Receive(ctx)))
}

// receivingProblem words the result of [Account.Receive] for the owner. It is empty if all is well.
func receivingProblem(status receiver.Status, err error) string {
	if failure, ok := fault.As(err); ok {
		return failure.OwnerMessage()
	}
	if err != nil {
		return "The receiver's state cannot be read. Run `wigwag doctor`."
	}
	if status.Receiving {
		return ""
	}
	return cmp.Or(status.OwnerHint, "The receiver is starting.")
}
