package hub

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Limits bound what one agent or owner may do. Zero means no limit.
type Limits struct {
	CallsPer10m     int
	MessagesPerHour int
	CheckInterval   time.Duration
	MaxAgents       int
	MaxGroups       int
}

const (
	callWindow = 10 * time.Minute
	// RepeatWindow is how long after a post the same one can be a retry.
	RepeatWindow = 2 * time.Minute
	// HandOffBudget is how many hand-offs a chat allows since its owner last wrote there.
	HandOffBudget = 8
	// MaxWaitsEach bounds the open waits of an agent and the event streams of an owner.
	MaxWaitsEach = 64
	maxWaitsAll  = 20_000
)

// callCounters count in memory, so that a read costs no write.
type callCounters struct {
	mu      sync.Mutex
	byAgent map[string]*callCounter
}

type callCounter struct {
	calls     []time.Time
	lastCheck time.Time
}

func (m *callCounters) with(agentID string, fn func(*callCounter) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byAgent == nil {
		m.byAgent = map[string]*callCounter{}
	}
	if m.byAgent[agentID] == nil {
		m.byAgent[agentID] = &callCounter{}
	}
	return fn(m.byAgent[agentID])
}

func (m *callCounters) forget(agentID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.byAgent, agentID)
}

// Admit counts one tool call, or refuses it. A door calls it once per call.
func (a *Agent) Admit() error {
	limit := a.hub.limits.CallsPer10m
	if limit == 0 {
		return nil
	}
	return a.hub.callCounters.with(a.ID(), func(m *callCounter) error {
		now := a.hub.now()
		for len(m.calls) > 0 && (now.Sub(m.calls[0]) >= callWindow || m.calls[0].After(now)) {
			m.calls = m.calls[1:]
		}
		if len(m.calls) >= limit {
			return fault.TryLater(m.calls[0].Add(callWindow).Sub(now), "You have made %d calls in 10 minutes, which is the limit.", limit)
		}
		m.calls = append(m.calls, now)
		return nil
	})
}

func (a *Agent) admitCheck() error {
	interval := a.hub.limits.CheckInterval
	return a.hub.callCounters.with(a.ID(), func(m *callCounter) error {
		now := a.hub.now()
		if elapsed := now.Sub(m.lastCheck); elapsed >= 0 && elapsed < interval {
			return fault.TryLater(interval-elapsed, "Checks must be %g s apart; wait_for_messages has no such limit.", interval.Seconds())
		}
		m.lastCheck = now
		return nil
	})
}

// admitMessage counts in the store, so the limit holds across restarts and replicas.
func (a *Agent) admitMessage(ctx context.Context, tx *store.Tx, sentAt time.Time) error {
	limit := a.hub.limits.MessagesPerHour
	if limit == 0 {
		return nil
	}
	hourAgo := sentAt.Add(-time.Hour)
	oldest, err := tx.NthLatestPost(ctx, a.ID(), limit, hourAgo.UnixMilli(), sentAt.Add(store.ClockSlack).UnixMilli())
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return fault.TryLater(store.TimeOf(oldest).Sub(hourAgo), "You have posted %d messages in an hour, which is the limit, so this one was not posted.", limit)
}

// waitSlots bound the waits that are open.
type waitSlots struct {
	mu       sync.Mutex
	byHolder map[string]int
	total    int
}

func (s *waitSlots) take(holderID string) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.byHolder[holderID] >= MaxWaitsEach:
		return nil, fault.TryLater(5*time.Second, "You have %d waits open, which is the limit; end one.", MaxWaitsEach)
	case s.total >= maxWaitsAll:
		return nil, fault.TryLater(5*time.Second, "The hub has %d waits open, which is the limit.", maxWaitsAll)
	case s.byHolder == nil:
		s.byHolder = map[string]int{}
	}
	s.byHolder[holderID]++
	s.total++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.total--
		if s.byHolder[holderID]--; s.byHolder[holderID] == 0 {
			delete(s.byHolder, holderID)
		}
	}, nil
}

// open counts the waits of all holders.
func (s *waitSlots) open() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}
