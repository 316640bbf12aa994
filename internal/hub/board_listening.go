package hub

// This file holds the part of the board that says which runners are there.

import "time"

const (
	// betweenListens is how long a runner may take to call again, and still count as listening.
	betweenListens = 10 * time.Second
	// RunnerGoneAfter is how long a runner's requests stay open once it has stopped
	// listening. If it was only cut off, it finds them withdrawn and asks again.
	RunnerGoneAfter = 5 * time.Second
)

// listeningKey names the entry that says until when an agent's runner counts as listening.
func listeningKey(ownerID, agentID string) boardKey {
	return boardKey{OwnerID: ownerID, AgentID: agentID}
}

// beginListen records a listen that stays open for at most timeout. Call [board.endListen] after it.
func (b *board) beginListen(ownerID, agentID string, timeout time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.openListens[agentID]++
	key := listeningKey(ownerID, agentID)
	if until := b.now().Add(timeout + betweenListens); until.After(b.getLocked(key).Until) {
		b.putLocked(boardEntry{boardKey: key, Until: until})
	}
}

// endListen gives the runner time to call again, unless it has hung up.
func (b *board) endListen(ownerID, agentID string, hungUp bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.openListens[agentID]--
	if b.openListens[agentID] > 0 {
		return // A later call began before this one was found to be dead.
	}
	delete(b.openListens, agentID)
	until := b.now()
	if !hungUp {
		until = until.Add(betweenListens)
	}
	b.putLocked(boardEntry{boardKey: listeningKey(ownerID, agentID), Until: until})
}

func (b *board) isListening(ownerID, agentID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.isListeningLocked(ownerID, agentID)
}

func (b *board) isListeningLocked(ownerID, agentID string) bool {
	return b.openListens[agentID] > 0 || b.getLocked(listeningKey(ownerID, agentID)).Until.After(b.now())
}

// hasHeardOf reports whether the board knows anything of an agent's runner.
func (b *board) hasHeardOf(ownerID, agentID string) bool {
	return !b.get(listeningKey(ownerID, agentID)).Until.IsZero()
}

// runnerIsGone reports whether an agent's runner has surely not listened for [RunnerGoneAfter].
func (b *board) runnerIsGone(ownerID, agentID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.openListens[agentID] > 0 {
		return false
	}
	until := b.getLocked(listeningKey(ownerID, agentID)).Until
	if until.Before(b.informedSince) {
		// It may be on its way back, or listening at a replica that has yet to say so.
		until = b.informedSince.Add(betweenListens)
	}
	return b.now().Sub(until) >= RunnerGoneAfter
}
