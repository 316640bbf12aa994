package store

import (
	"sync"
	"sync/atomic"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// Beside these, the topics are a kind of [Delivery] (one may be due), an owner's
// id (their events and sign-ins) and an agent's id (its inbox, requests and key).
const (
	// TopicExpiry says that a request has a new deadline.
	TopicExpiry = "expiry"
	// TopicMessages says that somebody has posted.
	TopicMessages = "messages"
)

// Watch returns a channel that receives after each commit that announces
// topic, and sometimes when nothing has changed. Call it before reading, so that
// nothing falls between the read and the wait.
func (s *Store) Watch(topic string) (woken <-chan struct{}, stop func()) {
	w := &s.watchers
	ch := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byTopic == nil {
		w.byTopic = map[string]map[chan struct{}]bool{}
	}
	if w.byTopic[topic] == nil {
		w.byTopic[topic] = map[chan struct{}]bool{}
	}
	w.byTopic[topic][ch] = true
	return ch, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.byTopic[topic], ch)
		if len(w.byTopic[topic]) == 0 {
			delete(w.byTopic, topic)
		}
	}
}

// watchers are the channels that [Store.Watch] has handed out in this process.
type watchers struct {
	mu      sync.Mutex
	byTopic map[string]map[chan struct{}]bool
	notes   atomic.Pointer[noteReceiver]
}

func (w *watchers) wake(topics []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, topic := range topics {
		nudge(w.byTopic[topic])
	}
}

func (w *watchers) wakeAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, channels := range w.byTopic {
		nudge(channels)
	}
}

func nudge(channels map[chan struct{}]bool) {
	for ch := range channels {
		loop.Nudge(ch)
	}
}
