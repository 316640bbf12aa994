package hub

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const sightingsInterval = 30 * time.Second

// sightings holds when agents and credentials were last used, until it is saved.
type sightings struct {
	mu      sync.Mutex
	unsaved map[sighting]int64
}

// A sighting names an agent or a credential.
type sighting struct{ ownerID, agentID, credentialID string }

func (s *sightings) add(who sighting, at int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsaved == nil {
		s.unsaved = map[sighting]int64{}
	}
	s.unsaved[who] = at
}

func (s *sightings) latest(who sighting, saved int64) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return timeOf(max(saved, s.unsaved[who]))
}

func (s *sightings) takeByOwner() map[string]map[sighting]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	byOwner := map[string]map[sighting]int64{}
	for who, at := range s.unsaved {
		if byOwner[who.ownerID] == nil {
			byOwner[who.ownerID] = map[sighting]int64{}
		}
		byOwner[who.ownerID][who] = at
	}
	s.unsaved = nil
	return byOwner
}

func (h *Hub) saveSightingsRegularly(ctx context.Context) {
	ticker := time.NewTicker(sightingsInterval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
		h.saveSightings(context.WithoutCancel(ctx))
	}
}

func (h *Hub) saveSightings(ctx context.Context) {
	for ownerID, seen := range h.sightings.takeByOwner() {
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
