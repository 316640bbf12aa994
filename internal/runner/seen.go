package runner

import (
	"maps"
	"sync"
	"time"
)

// rememberFor is how long a message's id is kept. One that is older is not started unasked anyway.
const rememberFor = 24 * time.Hour

// seenMessages keeps a message from being acted on twice. The hub gives one again
// after a restart until the post that clears it has arrived, and after a restore.
type seenMessages struct {
	mu   sync.Mutex
	byID map[string]seenMessage
	// lastForgot is used by the listener alone.
	lastForgot time.Time
}

type seenMessage struct {
	at time.Time
	// byEarlierRun says that it was taken before this run began.
	byEarlierRun bool
}

// start takes the ids of the messages that earlier runs have acted on.
func (s *seenMessages) start(taken []string) {
	s.byID = map[string]seenMessage{}
	for _, id := range taken {
		s.byID[id] = seenMessage{at: time.Now(), byEarlierRun: true}
	}
}

func (s *seenMessages) add(id string) (isNew, takenEarlier bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, seen := s.byID[id]; seen {
		return false, earlier.byEarlierRun
	}
	s.byID[id] = seenMessage{at: time.Now()}
	return true, false
}

func (s *seenMessages) forgetBefore(cutoff time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byID, func(_ string, message seenMessage) bool { return message.at.Before(cutoff) })
}

// forgetOldMessages does its work once an hour, however often it is called.
func (r *run) forgetOldMessages() {
	if time.Since(r.seen.lastForgot) < time.Hour {
		return
	}
	r.seen.lastForgot = time.Now()
	cutoff := time.Now().Add(-rememberFor)
	if err := r.store.ForgetTaken(r.shutdownCtx, r.id, cutoff); err != nil {
		r.log.Warn("could not forget old messages", "error", err)
	}
	r.seen.forgetBefore(cutoff)
}
