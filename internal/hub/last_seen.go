package hub

// Every call updates when its agent or credential was last used. So that a read
// costs no write, these times are gathered in memory and saved in batches.

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const saveLastSeenEvery = 30 * time.Second

// lastSeen holds the times that are not yet saved, in Unix milliseconds.
type lastSeen struct {
	mu      sync.Mutex
	unsaved map[lastSeenKey]int64
}

// A lastSeenKey names either an agent or a credential of one owner.
type lastSeenKey struct{ ownerID, agentID, credentialID string }

func (s *lastSeen) add(who lastSeenKey, at int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsaved == nil {
		s.unsaved = map[lastSeenKey]int64{}
	}
	s.unsaved[who] = at
}

// latest returns when someone was last seen, given the time that the store has.
func (s *lastSeen) latest(who lastSeenKey, saved int64) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return store.TimeOf(max(saved, s.unsaved[who]))
}

// takeByOwner returns the unsaved times, grouped by owner, and forgets them.
func (s *lastSeen) takeByOwner() map[string]map[lastSeenKey]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	byOwner := map[string]map[lastSeenKey]int64{}
	for who, at := range s.unsaved {
		if byOwner[who.ownerID] == nil {
			byOwner[who.ownerID] = map[lastSeenKey]int64{}
		}
		byOwner[who.ownerID][who] = at
	}
	s.unsaved = nil
	return byOwner
}

// saveLastSeenRegularly saves until ctx ends, and once more then.
func (h *Hub) saveLastSeenRegularly(ctx context.Context) {
	ticker := time.NewTicker(saveLastSeenEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
		h.saveLastSeen(context.WithoutCancel(ctx))
	}
}

func (h *Hub) saveLastSeen(ctx context.Context) {
	for ownerID, times := range h.lastSeen.takeByOwner() {
		err := h.store.UpdateUnsynced(ctx, ownerID, func(tx *store.Tx) error {
			for who, at := range times {
				if err := who.save(ctx, tx, at); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			h.log.Warn("could not save last-seen times", "error", err)
		}
	}
}

func (who lastSeenKey) save(ctx context.Context, tx *store.Tx, at int64) error {
	if who.agentID != "" {
		return tx.TouchAgent(ctx, who.agentID, at)
	}
	return tx.TouchCredential(ctx, who.credentialID, at)
}
