package hub

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const saveLastSeenEvery = 30 * time.Second

// lastSeen holds when agents and credentials were last used, until it is saved.
type lastSeen struct {
	mu      sync.Mutex
	unsaved map[lastSeenKey]int64
}

// A lastSeenKey names an agent or a credential.
type lastSeenKey struct{ ownerID, agentID, credentialID string }

func (s *lastSeen) add(who lastSeenKey, at int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsaved == nil {
		s.unsaved = map[lastSeenKey]int64{}
	}
	s.unsaved[who] = at
}

func (s *lastSeen) latest(who lastSeenKey, saved int64) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return store.TimeOf(max(saved, s.unsaved[who]))
}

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
	for ownerID, seen := range h.lastSeen.takeByOwner() {
		err := h.store.UpdateUnsynced(ctx, ownerID, func(tx *store.Tx) (err error) {
			for who, at := range seen {
				if who.agentID != "" {
					err = tx.TouchAgent(ctx, who.agentID, at)
				} else {
					err = tx.TouchCredential(ctx, who.credentialID, at)
				}
				if err != nil {
					break
				}
			}
			return err
		})
		if err != nil {
			h.log.Warn("could not save last-seen times", "error", err)
		}
	}
}
