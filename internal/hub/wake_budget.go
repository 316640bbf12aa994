package hub

// Agents that post whenever they are woken would wake each other for ever. So
// each chat has a budget of wakes, which is renewed when its owner writes there.

import (
	"context"
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// WakeBudget is how many messages of agents and the hub may wake a chat's agents since its owner last wrote there.
const WakeBudget = 8

// chooseAgentsToAlert picks the recipients whom the channels should alert, and
// spends the chat's budget. Past it, only those who are asked to reply are alerted,
// since hand-offs have a budget of their own.
func (h *Hub) chooseAgentsToAlert(chat *chatWithMembers, message *draft, recipients []store.Member) []store.Member {
	reachable := filter(recipients, h.isReachable)
	costsNothing := len(reachable) == 0 || message.Role == store.RoleOwner || message.Quiet
	if costsNothing {
		return reachable
	}
	if chat.AgentWakes < WakeBudget {
		chat.AgentWakes++
		return reachable
	}
	asked := filter(reachable, func(member store.Member) bool { return slices.Contains(message.expects, member.ID) })
	if len(asked) < len(reachable) {
		// The count goes on past the budget, so that the first such message can be told from later ones.
		chat.AgentWakes++
		message.overWakeBudget = true
	}
	return asked
}

// tellOfWakeBudget tells the owner of the first message that left an agent asleep.
func (h *Hub) tellOfWakeBudget(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft) error {
	isFirstOverBudget := message.overWakeBudget && chat.AgentWakes == WakeBudget+1
	if !isFirstOverBudget {
		return nil
	}
	if chat.HandOffs > HandOffBudget {
		return nil // The notice about hand-offs says the same.
	}
	text := fmt.Sprintf("Agents were woken %d times here since you last wrote, so new messages wait without waking them. "+
		"Write here to let them go on.", WakeBudget)
	return h.post(ctx, tx, chat, &draft{Message: notice(text)})
}
