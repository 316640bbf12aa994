package hub

// This file gives the figures that the metrics show.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub/outbox"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Activity is what this process is doing, and has done since it started.
type Activity struct {
	// OpenWaits counts agents' waits and owners' event streams.
	OpenWaits int
	// RemovedMessages counts those that were past the retention.
	RemovedMessages uint64
	// Attempts has an entry for the kind of every channel.
	Attempts map[string]outbox.Attempts
}

// Activity reads counters in memory, so it works while the database is down.
func (h *Hub) Activity() Activity {
	activity := Activity{OpenWaits: h.waits.open(), RemovedMessages: h.removed.Load(), Attempts: map[string]outbox.Attempts{}}
	for _, channel := range h.channels {
		activity.Attempts[channel.Kind()] = h.outbox.Attempts(channel.Kind())
	}
	return activity
}

// Backlog is what is unfinished in the whole hub, whichever replica is asked.
type Backlog struct {
	PendingRequests int64
	// Deliveries has an entry for the kind of every channel.
	Deliveries map[string]store.Queue
}

// Backlog counts in the database.
func (h *Hub) Backlog(ctx context.Context) (Backlog, error) {
	pending, err := h.store.CountPending(ctx)
	if err != nil {
		return Backlog{}, err
	}
	backlog := Backlog{PendingRequests: pending, Deliveries: map[string]store.Queue{}}
	for _, channel := range h.channels {
		queue, err := h.store.Queue(ctx, channel.Kind())
		if err != nil {
			return Backlog{}, err
		}
		backlog.Deliveries[channel.Kind()] = queue
	}
	return backlog, nil
}
