package hub

// The board holds what is true only for the moment: the progress of turns, and
// which runners are listening. It is kept in memory, and copied between replicas.
// Each entry runs out by itself, and its source repeats it, so a copy that is lost heals.

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// keepEndedFor is how long an entry stays after it has ended, so that a late copy cannot bring it back.
const keepEndedFor = 10 * time.Minute

// A boardKey names an agent's progress in a chat or, without a chat, its runner's listening.
type boardKey struct{ AgentID, ChatID string }

type boardEntry struct {
	boardKey
	OwnerID string
	// Version orders the entries of one key, on all replicas.
	Version int64
	// Until is when the entry ends.
	Until    time.Time
	Progress Progress
	// OfRunner marks progress that counts only while its runner listens.
	OfRunner bool
}

type board struct {
	store   *store.Store
	now     func() time.Time
	log     *slog.Logger
	started time.Time

	mu      sync.Mutex
	byOwner map[string]map[boardKey]boardEntry
	// unshared has the entries that other replicas have yet to get.
	unshared map[boardKey]boardEntry
	changed  chan struct{}
}

func newBoard(s *store.Store, now func() time.Time, log *slog.Logger) *board {
	b := &board{
		store: s, now: now, log: log, started: now(),
		byOwner: map[string]map[boardKey]boardEntry{}, unshared: map[boardKey]boardEntry{}, changed: make(chan struct{}, 1),
	}
	s.OnBroadcast(b.receive)
	return b
}

// boardTopic is announced in this process when an owner's entries change.
func boardTopic(ownerID string) string { return "board " + ownerID }

// put replaces an entry, here and on the other replicas.
func (b *board) put(entry boardEntry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	entry.Version = max(b.byOwner[entry.OwnerID][entry.boardKey].Version+1, b.now().UnixMicro())
	b.keep(entry)
	b.unshared[entry.boardKey] = entry
	loop.Nudge(b.changed)
}

// keep needs the lock.
func (b *board) keep(entry boardEntry) {
	if b.byOwner[entry.OwnerID] == nil {
		b.byOwner[entry.OwnerID] = map[boardKey]boardEntry{}
	}
	b.byOwner[entry.OwnerID][entry.boardKey] = entry
	b.store.Nudge(boardTopic(entry.OwnerID))
}

// get returns the zero entry if there is none.
func (b *board) get(ownerID string, key boardKey) boardEntry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.byOwner[ownerID][key]
}

// setListening records that an agent's runner listens for that much longer.
func (b *board) setListening(ownerID, agentID string, longer time.Duration) {
	b.put(boardEntry{boardKey: boardKey{AgentID: agentID}, OwnerID: ownerID, Until: b.now().Add(longer)})
}

// listeningUntil is the zero time for a runner that this process has not heard of.
func (b *board) listeningUntil(ownerID, agentID string) time.Time {
	return b.get(ownerID, boardKey{AgentID: agentID}).Until
}

func (b *board) isListening(ownerID, agentID string) bool {
	return b.listeningUntil(ownerID, agentID).After(b.now())
}

// endProgress takes an agent's progress in a chat away, if it has any.
func (b *board) endProgress(ownerID, agentID, chatID string) {
	key := boardKey{AgentID: agentID, ChatID: chatID}
	if b.get(ownerID, key).Until.After(b.now()) {
		b.put(boardEntry{boardKey: key, OwnerID: ownerID, Until: b.now()})
	}
}

// current lists an owner's progress that has not ended.
func (b *board) current(ownerID string) []boardEntry {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, entries := b.now(), b.byOwner[ownerID]
	var found []boardEntry
	for key, entry := range entries {
		if key.ChatID == "" || !entry.Until.After(now) {
			continue
		}
		runnerListens := entries[boardKey{AgentID: key.AgentID}].Until.After(now)
		if runnerListens || !entry.OfRunner {
			found = append(found, entry)
		}
	}
	return found
}

// prune forgets the entries that ended long ago.
func (b *board) prune() {
	b.mu.Lock()
	defer b.mu.Unlock()
	cutoff := b.now().Add(-keepEndedFor)
	for _, entries := range b.byOwner {
		maps.DeleteFunc(entries, func(_ boardKey, entry boardEntry) bool { return entry.Until.Before(cutoff) })
	}
}

// share sends changed entries to the other replicas until ctx ends, no more often than an owner is shown them.
func (b *board) share(ctx context.Context) {
	for {
		select {
		case <-b.changed:
		case <-ctx.Done():
			return
		}
		err := b.store.Broadcast(ctx, b.takeUnshared())
		if err != nil && ctx.Err() == nil {
			b.log.Debug("could not share progress with other replicas", "error", err)
		}
		loop.Sleep(ctx, progressGap)
	}
}

func (b *board) takeUnshared() []boardEntry {
	b.mu.Lock()
	defer b.mu.Unlock()
	entries := slices.Collect(maps.Values(b.unshared))
	clear(b.unshared)
	return entries
}

// receive takes what another replica has shared.
func (b *board) receive(note string) {
	var entries []boardEntry
	if err := json.Unmarshal([]byte(note), &entries); err != nil {
		b.log.Warn("could not read another replica's progress; run the same wigwag on all of them")
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, entry := range entries {
		if entry.Version > b.byOwner[entry.OwnerID][entry.boardKey].Version {
			b.keep(entry)
		}
	}
}
