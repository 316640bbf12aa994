package hub

// This file copies the board between replicas.

import (
	"context"
	"encoding/json"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// A boardNote is what one replica tells the others.
type boardNote struct {
	Entries []boardEntry
	// WantsAll asks them to share all that they have.
	WantsAll bool
}

// startOver is for a process that has just started, or was cut off from the
// database. It may have missed the others' notes, and they may have missed its own.
func (b *board) startOver() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.informedSince = b.now()
	b.wantsAll = true
	b.shareAllLocked()
}

func (b *board) shareAllLocked() {
	for _, ofOwner := range b.entries {
		for _, entries := range ofOwner {
			for _, entry := range entries {
				b.unshared[entry.boardKey] = true
			}
		}
	}
	loop.Nudge(b.changed)
}

// share sends changed entries to the other replicas until ctx ends, no more often than an owner is shown them.
func (b *board) share(ctx context.Context) {
	for {
		select {
		case <-b.changed:
		case <-ctx.Done():
			return
		}
		pause := progressGap
		if err := b.store.Broadcast(ctx, b.takeNote()); err != nil {
			b.log.Debug("could not share progress with other replicas", "error", err)
			b.startOver()
			pause = watchRunnersEvery
		}
		loop.Sleep(ctx, pause)
	}
}

func (b *board) takeNote() boardNote {
	b.mu.Lock()
	defer b.mu.Unlock()
	note := boardNote{WantsAll: b.wantsAll}
	for key := range b.unshared {
		if entry := b.getLocked(key); entry.Version != 0 {
			note.Entries = append(note.Entries, entry)
		}
	}
	clear(b.unshared)
	b.wantsAll = false
	return note
}

// receive takes what another replica has shared.
func (b *board) receive(encoded string) {
	var note boardNote
	if err := json.Unmarshal([]byte(encoded), &note); err != nil {
		b.log.Warn("could not read another replica's progress; run the same wigwag on all of them")
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, entry := range note.Entries {
		b.mergeLocked(entry)
	}
	if note.WantsAll {
		b.shareAllLocked()
	}
}

func (b *board) mergeLocked(theirs boardEntry) {
	ours := b.getLocked(theirs.boardKey)
	listensHere := !theirs.isProgress() && b.openListens[theirs.AgentID] > 0
	if listensHere && theirs.Until.Before(ours.Until) {
		// The other replica saw an earlier call end, and does not know of this one.
		ours.Version = theirs.Version + 1
		b.putLocked(ours)
		return
	}
	if theirs.Version > ours.Version {
		b.keepLocked(theirs)
	}
}
