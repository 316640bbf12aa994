package hub

// This file says what an agent is doing, and whether it would notice a message.

import (
	"context"
	"slices"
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

func (h *Hub) statusOfAgent(agent store.Agent) (status AgentStatus, listening bool) {
	working := slices.ContainsFunc(h.board.current(agent.OwnerID), func(entry boardEntry) bool { return entry.AgentID == agent.ID })
	hasKey := agent.KeyDigest != "" && !agent.KeyIsOff()
	listening = hasKey && (working || h.isListening(agent))
	runnerIsOff := agent.Workplace.V != nil && !listening
	switch {
	case !hasKey, runnerIsOff:
		return StatusOffline, false
	case agent.Asking:
		return StatusWaiting, listening
	case working:
		return StatusWorking, true
	case listening:
		return StatusIdle, true
	}
	return StatusOffline, false
}

func (h *Hub) isListening(agent store.Agent) bool {
	if agent.Workplace.V != nil {
		return h.board.isListening(agent.OwnerID, agent.ID)
	}
	if h.waits.holds(agent.ID) || h.isReachable(agent.AsMember()) {
		return true
	}
	if !agent.KeyUsed {
		return false
	}
	// An agent that checks on a schedule is listening until it is late for a check.
	patience := RecentLook + time.Duration(agent.CheckEverySeconds)*time.Second
	lastSeen := h.lastSeen.latest(lastSeenKey{ownerID: agent.OwnerID, agentID: agent.ID}, agent.LastSeenAt)
	return h.now().Sub(lastSeen) < patience
}

// Unheard lists the agents that must answer one of the owner's messages, and for which nothing is listening.
func (o *Owner) Unheard(ctx context.Context, messageID string) ([]AgentInfo, error) {
	message, err := o.hub.store.Message(ctx, o.id, messageID)
	if err != nil {
		return nil, store.IgnoreNotFound(err)
	}
	recipients, err := o.hub.store.Recipients(ctx, message)
	if err != nil {
		return nil, err
	}
	var unheard []AgentInfo
	for _, recipient := range recipients {
		if !recipient.ExpectsReply || recipient.Shown {
			continue
		}
		agent, err := o.Agent(ctx, recipient.ID)
		if err != nil {
			return nil, err
		}
		if !agent.Listening {
			unheard = append(unheard, agent)
		}
	}
	return unheard, nil
}
