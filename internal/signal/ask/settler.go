package ask

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// startupGrace is how long signal-cli gets to start on a backlog, once receiving is up.
	startupGrace = 3 * time.Second
	// reconnectGrace is how long it gets after sleep or an outage, when it must first notice that its connection is dead.
	reconnectGrace = 90 * time.Second
	// longestRest bounds the time between rounds, since timers stand still while a machine sleeps.
	longestRest = 30 * time.Second
	// sleptIfLateBy is how late a round must be to show that the machine has slept.
	sleptIfLateBy = 10 * time.Second
)

// Settler is the receiver's part of asking. As the mirror's [mirror.Hook] it applies replies to requests, and
// [Settler.RunDue] does what depends on time. An account has one at a time, under the receiver's lock.
type Settler struct {
	options Options
	router  Router

	// The ingesting goroutine writes these two, and the one that calls RunDue reads them.

	// backlogAt is when a message that had waited on Signal's server last came.
	backlogAt atomic.Int64
	// receivedUpTo is when Signal's server received the newest message that has come. It delivers them in that order.
	receivedUpTo atomic.Int64

	// The rest belongs to the goroutine that calls RunDue.

	lastRoundAt, nextRoundAt int64
	// noExpiryBefore gives signal-cli time to reconnect after the machine has slept.
	noExpiryBefore int64
	// noNoticesBefore is when a notice that could not be sent is tried again.
	noNoticesBefore int64
	// noticeCopies counts the tries of that notice which may have arrived.
	noticeCopies int
	resends      resendPace
	// lastProbeAt and nextProbeAt space out the calls of [Connection.Online].
	lastProbeAt, nextProbeAt int64
}

// Router shares the owner's chat between the agents on this machine and a hub. Package relay implements it.
// Its methods run in the commit that ingests the message.
type Router interface {
	// Match is [match.Match], but queues for the hub what the owner meant for it, and hides that from local agents.
	Match(store.Tx, Incoming) (match.Result, error)
	// QueuePresence passes an /away or a /back on to the hub, if one is attached.
	QueuePresence(store.Tx, Incoming) error
	// RefuseUncarried is for a message with neither text nor files, such as a sticker. It tells the owner if that was meant for the hub.
	RefuseUncarried(store.Tx, Incoming) error
}

// NewSettler returns a settler, which holds nothing that needs closing.
func NewSettler(options Options, router Router) *Settler {
	return &Settler{options: options, router: router}
}

// OnScrub removes replies that have disappeared, and all that is older than retention allows.
func (s *Settler) OnScrub(tx mirror.Tx, keptSince int64) error {
	return store.Join(tx).Scrub(s.options.goneBy(), keptSince)
}

// Connection is a settler's way to Signal.
type Connection struct {
	Sender Sender
	// Online, unless nil, reports whether Signal's server can be reached. It is asked before
	// an expiry, unless a message has just shown it, and after a send that was not confirmed.
	Online func(context.Context) bool
}

// round is one call of [Settler.RunDue].
type round struct {
	now int64
	// next is when the next round is due.
	next int64
}

// wakeAt brings the next round forward to a time, if that is still to come.
func (r *round) wakeAt(at int64) {
	if at > r.now {
		r.next = min(r.next, at)
	}
}

// reached reports whether a time has come. If it has not, the next round is no later than that.
func (r *round) reached(at int64) bool {
	r.wakeAt(at)
	return at <= r.now
}

// RunDue applies the replies that are done waiting, expires requests, and sends what is queued. Even with
// an error, it says how long the caller can rest unless the mirror changes. Only one goroutine may call it.
func (s *Settler) RunDue(ctx context.Context, m *mirror.Mirror, connection Connection) (rest time.Duration, err error) {
	now := s.options.now()
	if s.nextRoundAt != 0 && now > s.nextRoundAt+sleptIfLateBy.Milliseconds() {
		s.noExpiryBefore = now + reconnectGrace.Milliseconds()
	}
	s.forgetFutureTimes(now)

	current := &round{now: now, next: now + longestRest.Milliseconds()}
	err = s.runRound(ctx, m, connection, current)

	now = s.options.now()
	s.nextRoundAt = max(current.next, now)
	return time.Duration(s.nextRoundAt-now) * time.Millisecond, err
}

func (s *Settler) runRound(ctx context.Context, m *mirror.Mirror, connection Connection, current *round) error {
	status, err := m.Status(ctx)
	if err != nil {
		return err
	}
	receiver := status.Receiver
	if isInFuture(receiver.SubscribedAt, current.now) {
		receiver.SubscribedAt = 0
	}
	caughtUpAt := max(receiver.SubscribedAt+startupGrace.Milliseconds(), s.backlogAt.Load()+backlogPause.Milliseconds())
	caughtUp := receiver.Receiving && current.reached(caughtUpAt)

	hadWaiting, err := s.applyWaiting(ctx, m, receiver, current)
	if err != nil {
		return err
	}
	// Nothing expires or is sent again while an answer may still be on its way in.
	// A step that fails does not hold up the others.
	failures := []error{tellOfUnheardReplies(ctx, m, current)}
	if caughtUp && !hadWaiting {
		failures = append(failures, s.expire(ctx, m, connection, current), remindAfterGap(ctx, m, receiver), s.resendDue(ctx, m, connection, status, current))
	}
	if receiver.Receiving && current.reached(s.noNoticesBefore) {
		failures = append(failures, s.sendNotices(ctx, m, connection))
		current.wakeAt(s.noNoticesBefore)
	}
	return errors.Join(failures...)
}
