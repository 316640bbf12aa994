package hub

import (
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// MaxWaitsEach bounds the open waits of an agent, and the event streams of an owner.
	MaxWaitsEach = 64
	// maxWaitsAll bounds those of everyone, in one process.
	maxWaitsAll = 20_000
	// retryWaitAfter is when a refused caller is told to try again.
	retryWaitAfter = 5 * time.Second
)

// waitSlots bound the waits and event streams that are open, since each holds a connection and a goroutine.
type waitSlots struct {
	mu sync.Mutex
	// byHolder counts by the id of an agent or an owner.
	byHolder map[string]int
	total    int
}

// take occupies a slot until release is called, or refuses if none is free.
func (s *waitSlots) take(holderID string) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byHolder[holderID] >= MaxWaitsEach {
		return nil, fault.TryLater(retryWaitAfter, "You have %d waits open, which is the limit; end one.", MaxWaitsEach)
	}
	if s.total >= maxWaitsAll {
		return nil, fault.TryLater(retryWaitAfter, "The hub has %d waits open, which is the limit.", maxWaitsAll)
	}
	if s.byHolder == nil {
		s.byHolder = map[string]int{}
	}
	s.byHolder[holderID]++
	s.total++
	return func() { s.release(holderID) }, nil
}

func (s *waitSlots) release(holderID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total--
	s.byHolder[holderID]--
	if s.byHolder[holderID] == 0 {
		delete(s.byHolder, holderID)
	}
}

// holds reports whether an agent has a wait open.
func (s *waitSlots) holds(holderID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byHolder[holderID] > 0
}

// open counts the waits of all holders.
func (s *waitSlots) open() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}
