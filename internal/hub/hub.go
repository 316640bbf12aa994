// Package hub holds the rules of the chat between owners and their agents.
//
// A caller signs in to get an [Agent] or an [Owner], whose methods reach only
// what is theirs. A method that fails changes nothing, and one that the caller
// can put right fails with a [*fault.Error]. Everything is safe for concurrent use.
package hub

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Options configure a [Hub]. The zero value has no limits and sends nothing out.
type Options struct {
	Limits Limits
	// Retention, unless 0, is the age at which [Hub.Tidy] removes messages.
	Retention time.Duration
	Waker     Waker
	Pusher    Pusher
	// Mailer sends from MailAddress, which also takes join mails and replies.
	Mailer      Mailer
	MailAddress string
	// Flags go into the commands that the hub advises.
	Flags Flags
	Now   func() time.Time
	Log   *slog.Logger
}

// Hub applies the rules to a store.
type Hub struct {
	store  *store.Store
	limits Limits
	waker  Waker
	pusher Pusher
	now    func() time.Time
	log    *slog.Logger

	mailer      Mailer
	mailAddress string
	retention   time.Duration
	flags       Flags

	meters    meters
	waits     slots
	sightings sightings
	receipts  receipts
	attempts  attemptCounts
	removed   atomic.Uint64
	draining  chan struct{}
	drainOnce sync.Once
}

// New returns a hub on s. A process that serves it also calls [Hub.Run].
func New(s *store.Store, o Options) *Hub {
	h := &Hub{store: s, limits: o.Limits, waker: o.Waker, pusher: o.Pusher, now: o.Now, log: o.Log, draining: make(chan struct{})}
	h.mailer, h.mailAddress, h.retention = o.Mailer, o.MailAddress, o.Retention
	h.flags = o.Flags
	h.receipts.added = make(chan struct{}, 1)
	if h.now == nil {
		h.now = time.Now
	}
	if h.log == nil {
		h.log = slog.Default()
	}
	return h
}

// Run expires requests on time, calls wake links, sends notifications, saves
// who was seen and what they fetched, and tidies, until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { h.expireOnTime(ctx) })
	running.Go(func() { h.saveSightingsRegularly(ctx) })
	running.Go(func() { h.saveReceiptsSoon(ctx) })
	running.Go(func() { h.tidyRegularly(ctx) })
	running.Go(func() { h.postHeldMails(ctx) })
	if h.waker != nil {
		running.Go(func() { h.deliver(ctx, h.wakeCourier()) })
	}
	if h.pusher != nil {
		running.Go(func() { h.deliver(ctx, h.pushCourier()) })
	}
	if h.mailer != nil {
		running.Go(func() { h.deliver(ctx, h.mailCourier()) })
	}
	running.Wait()
}

// Drain ends every wait and event stream, now and from now on, so that a server can stop.
func (h *Hub) Drain() { h.drainOnce.Do(func() { close(h.draining) }) }

// Draining reports whether [Hub.Drain] was called.
func (h *Hub) Draining() bool {
	select {
	case <-h.draining:
		return true
	default:
		return false
	}
}

// Ping fails if the database cannot be read, or its file was replaced.
func (h *Hub) Ping(ctx context.Context) error { return h.store.Ping(ctx) }

func (h *Hub) nowMilli() int64 { return h.now().UnixMilli() }

// timeOf turns a stored time into one to show, where 0 is never.
func timeOf(milli int64) time.Time {
	if milli == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milli).UTC()
}

// repeat calls step again at the time that it returns, or sooner when topic is announced.
func (h *Hub) repeat(ctx context.Context, topic, what string, step func() (next int64, err error)) {
	// Timers stand still while a laptop sleeps, so no pause is long.
	const longestPause, pauseAfterError = time.Minute, time.Second
	woken, stop := h.store.Watch(topic)
	defer stop()
	for {
		next, err := step()
		pause := time.Duration(min(next-h.nowMilli(), longestPause.Milliseconds())) * time.Millisecond
		if err != nil && ctx.Err() == nil {
			h.log.Error("could not "+what, "error", err)
			pause = pauseAfterError
		}
		select {
		case <-woken:
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}
