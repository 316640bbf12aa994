package hub

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Limits bound what one agent or owner may do. Zero means no limit.
type Limits struct {
	// CallsPer10m and MessagesPerHour are for each agent. MessagesPerHour also limits its requests, which are counted separately.
	CallsPer10m     int
	MessagesPerHour int
	// CheckInterval is the least time between two calls of [Agent.Check].
	CheckInterval time.Duration
	// MaxAgents and MaxGroups are for each owner.
	MaxAgents int
	MaxGroups int
	// AgentStorage bounds the bytes of each agent's files, and OwnerStorage those of an owner and all their agents.
	AgentStorage, OwnerStorage int64
}

const callWindow = 10 * time.Minute

// callCounters count each agent's calls in memory, so that a read costs no write.
type callCounters struct {
	mu      sync.Mutex
	byAgent map[string]*callCounter
}

type callCounter struct {
	// calls are the times of those within the window, oldest first.
	calls     []time.Time
	lastCheck time.Time
}

// with runs fn on the agent's counter, under the lock.
func (c *callCounters) with(agentID string, fn func(*callCounter) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byAgent == nil {
		c.byAgent = map[string]*callCounter{}
	}
	if c.byAgent[agentID] == nil {
		c.byAgent[agentID] = &callCounter{}
	}
	return fn(c.byAgent[agentID])
}

func (c *callCounters) forget(agentID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byAgent, agentID)
}

// dropOldCalls forgets the calls that have left the window.
func (c *callCounter) dropOldCalls(now time.Time) {
	for len(c.calls) > 0 && !isWithin(c.calls[0], callWindow, now) {
		c.calls = c.calls[1:]
	}
}

// isWithin reports whether then is less than window before now. A time after now
// is from before the clock was set back, and must not hold anyone up.
func isWithin(then time.Time, window time.Duration, now time.Time) bool {
	elapsed := now.Sub(then)
	return elapsed >= 0 && elapsed < window
}

// Admit counts one tool call, or refuses it. Whoever serves the tools calls it once for each call.
func (a *Agent) Admit(ctx context.Context) error {
	refusal := a.admitCall(time.Time{})
	if refusal == nil {
		return nil
	}
	renewedAt, err := a.limitsRenewedAt(ctx, a.hub.store.Reader)
	if err != nil {
		return err
	}
	return a.admitCall(renewedAt)
}

// admitCall is [Agent.Admit], counting only the calls after renewedAt.
func (a *Agent) admitCall(renewedAt time.Time) error {
	limit := a.hub.limits.CallsPer10m
	if limit == 0 {
		return nil
	}
	return a.hub.callCounters.with(a.ID(), func(counter *callCounter) error {
		now := a.hub.now()
		counter.dropOldCalls(now)
		for len(counter.calls) > 0 && !counter.calls[0].After(renewedAt) {
			counter.calls = counter.calls[1:]
		}
		if len(counter.calls) >= limit {
			untilOldestLeaves := counter.calls[0].Add(callWindow).Sub(now)
			return fault.TryLater(untilOldestLeaves, "You have made %d calls in 10 minutes, which is the limit.", limit)
		}
		counter.calls = append(counter.calls, now)
		return nil
	})
}

// limitsRenewedAt is the time up to which the agent's calls and messages no longer count.
// The limits are for agents that run away, and a runner's does not while its owner keeps
// writing to it and answering it. For any other agent this is the zero time.
func (a *Agent) limitsRenewedAt(ctx context.Context, r store.Reader) (time.Time, error) {
	if a.self.RunID == "" {
		return time.Time{}, nil
	}
	return a.ownerLastAddressed(ctx, r)
}

// ownerLastAddressed looks back an hour for the owner's last word to the agent, since no limit counts for longer.
func (a *Agent) ownerLastAddressed(ctx context.Context, r store.Reader) (time.Time, error) {
	addressedAt, err := r.OwnerLastAddressed(ctx, a.self, a.hub.now().Add(-time.Hour).UnixMilli())
	return store.TimeOf(addressedAt), err
}

// admitCheck refuses a check that comes too soon after the last one that was admitted.
func (a *Agent) admitCheck() error {
	interval := a.hub.limits.CheckInterval
	return a.hub.callCounters.with(a.ID(), func(counter *callCounter) error {
		now := a.hub.now()
		if isWithin(counter.lastCheck, interval, now) {
			left := interval - now.Sub(counter.lastCheck)
			return fault.TryLater(left, "Checks must be %g s apart; wait_for_messages has no such limit.", interval.Seconds())
		}
		counter.lastCheck = now
		return nil
	})
}
