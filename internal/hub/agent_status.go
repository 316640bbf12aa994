package hub

// This file says what an agent is doing, and whether it would notice a message.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// AgentStatus is what an agent is doing.
type AgentStatus string

const (
	StatusWorking AgentStatus = "working"
	// StatusWaiting says that it waits for its owner to settle a request.
	StatusWaiting AgentStatus = "waiting"
	StatusIdle    AgentStatus = "idle"
	// StatusOffline says that nothing is listening for it.
	StatusOffline AgentStatus = "offline"
)

// AgentStatuses lists every [AgentStatus].
var AgentStatuses = []AgentStatus{StatusWorking, StatusWaiting, StatusIdle, StatusOffline}

// RecentLook is how long after its last call an agent still counts as listening.
// A time that another replica saw takes up to twice [saveLastSeenEvery] to arrive here.
const RecentLook = 3 * saveLastSeenEvery

func (h *Hub) statusOfAgent(ownerID string, agent store.Signs) (status AgentStatus, listening bool) {
	if !agent.HasKey {
		return StatusOffline, false
	}
	working := h.board.isWorking(ownerID, agent.ID)
	listening = working || h.isListening(ownerID, agent)
	switch {
	case agent.HasRunner && !listening:
		return StatusOffline, false // Its requests are about to be withdrawn.
	case agent.Asking:
		return StatusWaiting, listening
	case working:
		return StatusWorking, true
	case listening:
		return StatusIdle, true
	}
	return StatusOffline, false
}

func (h *Hub) isListening(ownerID string, agent store.Signs) bool {
	if !agent.HasRunner {
		return h.waits.holds(agent.ID) || h.isReachable(agent.Member) || h.lookedLately(ownerID, agent)
	}
	if h.store.Listens() || h.board.hasHeardOf(ownerID, agent.ID) {
		return h.board.isListening(ownerID, agent.ID)
	}
	// This process is a command beside the hub, and has only the database to go by.
	return h.lookedLately(ownerID, agent)
}

func (h *Hub) lookedLately(ownerID string, agent store.Signs) bool {
	if !agent.KeyUsed {
		return false
	}
	// An agent that checks on a schedule is listening until it is late for a check.
	patience := RecentLook + time.Duration(agent.CheckEverySeconds)*time.Second
	lastSeen := h.lastSeen.latest(lastSeenKey{ownerID: ownerID, agentID: agent.ID}, agent.LastSeenAt)
	return h.now().Sub(lastSeen) < patience
}

// Unheard lists the agents that must answer one of the owner's messages, and for which nothing is listening.
func (o *Owner) Unheard(ctx context.Context, messageID string) ([]AgentInfo, error) {
	message, err := o.hub.store.Message(ctx, o.id, messageID)
	if err != nil {
		return nil, store.IgnoreNotFound(err)
	}
	if message.Session != "" {
		return nil, nil // The hub itself tells the owner if nothing takes it.
	}
	recipients, err := o.hub.store.Recipients(ctx, message)
	if err != nil {
		return nil, err
	}
	var unheard []AgentInfo
	for _, recipient := range recipients {
		if !recipient.ExpectsReply || recipient.Cleared {
			continue
		}
		agent, err := o.Agent(ctx, recipient.ID)
		if err != nil {
			return nil, err
		}
		// A model that has fetched the message is at work on it. A runner that is off has only queued it.
		isAtWork := recipient.Shown && agent.Workplace == nil
		if !agent.Listening && !isAtWork {
			unheard = append(unheard, agent)
		}
	}
	return unheard, nil
}
