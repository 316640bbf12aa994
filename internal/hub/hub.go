// Package hub holds the rules of the chat between owners and their agents.
//
// A caller signs in to get an [Agent] or an [Owner], whose methods reach only
// what is theirs. A method that fails changes nothing, and one that the caller
// can put right fails with a [*fault.Error]. Everything is safe for concurrent use.
//
// The rules know no way of reaching anyone. They report what happened to each [Channel].
package hub

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/outbox"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// Options configure a [Hub]. The zero value has no limits and keeps every message.
type Options struct {
	Limits Limits
	// Retention, unless 0, is the age at which [Hub.Tidy] removes messages.
	Retention time.Duration
	// Flags go into the commands that the hub advises.
	Flags Flags
	// Now and Log default to the system's clock and the default logger.
	Now func() time.Time
	Log *slog.Logger
}

// Hub applies the rules to a store.
type Hub struct {
	store     *store.Store
	limits    Limits
	retention time.Duration
	flags     Flags
	now       func() time.Time
	log       *slog.Logger
	scheduler loop.Scheduler

	outbox   *outbox.Outbox
	channels []Channel
	// agentChannels are those of channels that reach agents.
	agentChannels []AgentChannel

	// The rest is kept in memory, for this process alone.
	callCounters callCounters
	waits        waitSlots
	lastSeen     lastSeen
	receipts     *receiptQueue
	board        *board
	launcher     atomic.Pointer[ownersLauncher]
	removed      atomic.Uint64
	draining     chan struct{}
	drainOnce    sync.Once
}

// New returns a hub on s. A hub that lacked a channel would lose that channel's
// deliveries, so only package channels, which lists them all, calls New.
func New(s *store.Store, options Options, channels []ChannelOpener) *Hub {
	h := &Hub{
		store:     s,
		limits:    options.Limits,
		retention: options.Retention,
		flags:     options.Flags,
		now:       options.Now,
		log:       cmp.Or(options.Log, slog.Default()),
		receipts:  newReceiptQueue(),
		draining:  make(chan struct{}),
	}
	if h.now == nil {
		h.now = time.Now
	}
	h.scheduler = loop.Scheduler{Watch: s.Watch, Now: h.now, Log: h.log}
	h.board = newBoard(s, h.now, h.log)
	h.outbox = outbox.New(s, h.now, h.log)
	h.openChannels(channels)
	return h
}

// Run does the hub's background work until ctx ends: it expires requests, saves
// who was seen and what they fetched, tidies, erases, indexes, shares progress with other replicas,
// withdraws the requests of runners that are gone, tells of replies that no desk
// session takes, and runs the channels.
func (h *Hub) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { h.expireOnTime(ctx) })
	running.Go(func() { h.saveLastSeenRegularly(ctx) })
	running.Go(func() { h.saveReceiptsSoon(ctx) })
	running.Go(func() { h.tidyRegularly(ctx) })
	running.Go(func() { h.keepErasing(ctx) })
	running.Go(func() { h.keepIndexing(ctx) })
	running.Go(func() { h.board.share(ctx) })
	running.Go(func() { h.watchRunners(ctx) })
	running.Go(func() { h.tellOfUnheardReplies(ctx) })
	for _, channel := range h.channels {
		running.Go(func() { channel.Run(ctx) })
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
