package hub

// The board holds what is true only for the moment: the progress of turns, and
// which runners are listening. It is kept in memory, and copied between replicas.
// Each entry runs out by itself, and its source repeats it, so a copy that is lost heals.

import (
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// keepEndedFor is how long an entry stays after it has ended, so that a late copy cannot bring it back.
const keepEndedFor = 10 * time.Minute

// A boardKey names an agent's progress in a chat or, without a chat, its runner's listening.
type boardKey struct{ OwnerID, AgentID, ChatID string }

func (k boardKey) isProgress() bool { return k.ChatID != "" }

type boardEntry struct {
	boardKey
	// Version orders the entries of one key, on all replicas.
	Version int64
	// Until is when the entry ends.
	Until    time.Time
	Progress Progress
	// OfRunner marks progress that counts only while its runner listens.
	OfRunner bool
}

// agentEntries are one agent's entries, by the id of their chat.
type agentEntries map[string]boardEntry

type board struct {
	store *store.Store
	now   func() time.Time
	log   *slog.Logger

	mu sync.Mutex
	// entries is by the owner's id, and then the agent's.
	entries map[string]map[string]agentEntries
	// openListens counts each agent's listens that are open in this process.
	openListens map[string]int
	// informedSince is the time from which this process has missed no runner's call.
	informedSince time.Time
	// unshared has the keys whose entries the other replicas have yet to get.
	unshared map[boardKey]bool
	// wantsAll says that the other replicas are yet to be asked for all that they have.
	wantsAll bool
	changed  chan struct{}
}

func newBoard(s *store.Store, now func() time.Time, log *slog.Logger) *board {
	b := &board{
		store: s, now: now, log: log,
		entries: map[string]map[string]agentEntries{}, openListens: map[string]int{},
		unshared: map[boardKey]bool{}, changed: make(chan struct{}, 1),
	}
	b.startOver()
	s.OnBroadcast(b.receive, b.startOver)
	return b
}

// boardTopic is announced in this process when the progress of an owner's agents may have changed.
func boardTopic(ownerID string) string { return "board " + ownerID }

// put replaces an entry, here and on the other replicas.
func (b *board) put(entry boardEntry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.putLocked(entry)
}

func (b *board) putLocked(entry boardEntry) {
	entry.Version = max(b.getLocked(entry.boardKey).Version+1, entry.Version, b.now().UnixMicro())
	b.keepLocked(entry)
	b.unshared[entry.boardKey] = true
	loop.Nudge(b.changed)
}

func (b *board) keepLocked(entry boardEntry) {
	now := b.now()
	wasCurrent := b.getLocked(entry.boardKey).Until.After(now)
	startsOrEnds := entry.Until.After(now) != wasCurrent
	if b.entries[entry.OwnerID] == nil {
		b.entries[entry.OwnerID] = map[string]agentEntries{}
	}
	ofOwner := b.entries[entry.OwnerID]
	if ofOwner[entry.AgentID] == nil {
		ofOwner[entry.AgentID] = agentEntries{}
	}
	ofOwner[entry.AgentID][entry.ChatID] = entry

	// A runner listens again after each message, and that is news to nobody.
	if startsOrEnds || entry.isProgress() {
		b.store.Nudge(boardTopic(entry.OwnerID))
	}
	if startsOrEnds {
		b.store.Nudge(entry.OwnerID) // The agent's status may have changed.
	}
}

// get returns the zero entry if there is none.
func (b *board) get(key boardKey) boardEntry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.getLocked(key)
}

func (b *board) getLocked(key boardKey) boardEntry {
	return b.entries[key.OwnerID][key.AgentID][key.ChatID]
}

// endProgress takes an agent's progress in a chat away, if it has any.
func (b *board) endProgress(ownerID, agentID, chatID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.endLocked(boardKey{OwnerID: ownerID, AgentID: agentID, ChatID: chatID})
}

// endAllProgress is [board.endProgress] for every chat.
func (b *board) endAllProgress(ownerID, agentID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, entry := range b.entries[ownerID][agentID] {
		if entry.isProgress() {
			b.endLocked(entry.boardKey)
		}
	}
}

func (b *board) endLocked(key boardKey) {
	if now := b.now(); b.getLocked(key).Until.After(now) {
		b.putLocked(boardEntry{boardKey: key, Until: now})
	}
}

// current lists an owner's progress that has not ended.
func (b *board) current(ownerID string) []boardEntry {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found []boardEntry
	for agentID := range b.entries[ownerID] {
		found = append(found, b.progressLocked(ownerID, agentID)...)
	}
	return found
}

// isWorking reports whether an agent has progress in any chat.
func (b *board) isWorking(ownerID, agentID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.progressLocked(ownerID, agentID)) > 0
}

func (b *board) progressLocked(ownerID, agentID string) []boardEntry {
	var found []boardEntry
	for _, entry := range b.entries[ownerID][agentID] {
		if !entry.isProgress() || !entry.Until.After(b.now()) {
			continue
		}
		if !entry.OfRunner || b.isListeningLocked(ownerID, agentID) {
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
	for _, ofOwner := range b.entries {
		for agentID, entries := range ofOwner {
			maps.DeleteFunc(entries, func(_ string, entry boardEntry) bool { return entry.Until.Before(cutoff) })
			if len(entries) == 0 {
				delete(ofOwner, agentID)
			}
		}
	}
}
