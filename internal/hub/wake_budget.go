package hub

import (
	"context"
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// queueWakes queues the wake calls and mails that tell recipients of d.
func queueWakes(ctx context.Context, tx *store.Tx, room *room, d *draft, recipients []store.Member) error {
	for _, member := range whomToWake(room, d, recipients) {
		if member.Mailable {
			if err := tx.QueueDelivery(ctx, mailTo(member.ID), d.Message, d.wakeDelay); err != nil {
				return err
			}
		}
		if member.Wakeable {
			if err := tx.QueueDelivery(ctx, wakeCallTo(member.ID), d.Message, d.wakeDelay); err != nil {
				return err
			}
		}
	}
	return nil
}

// whomToWake spends the chat's wake budget, which keeps agents that post
// whenever they are woken from going on for ever. Past it only a hand-off
// wakes, and those have a budget of their own.
func whomToWake(room *room, d *draft, recipients []store.Member) []store.Member {
	sleepers := slices.DeleteFunc(slices.Clone(recipients), func(m store.Member) bool {
		return !m.Wakeable && !m.Mailable
	})
	if len(sleepers) == 0 || d.Role == store.RoleOwner || d.Quiet {
		return sleepers
	}
	if room.AgentWakes < WakeBudget {
		room.AgentWakes++
		return sleepers
	}
	asked := slices.DeleteFunc(slices.Clone(sleepers), func(m store.Member) bool {
		return !slices.Contains(d.expects, m.ID)
	})
	if len(asked) < len(sleepers) {
		room.AgentWakes++
		d.overWakeBudget = true
	}
	return asked
}

// tellOfWakeBudget tells the owner of the first message that left an agent asleep.
func (h *Hub) tellOfWakeBudget(ctx context.Context, tx *store.Tx, room *room, d *draft) error {
	if !d.overWakeBudget || room.AgentWakes != WakeBudget+1 {
		return nil
	}
	if room.HandOffs > HandOffBudget {
		return nil // The notice about hand-offs says the same.
	}
	text := fmt.Sprintf("Agents were woken %d times here since you last wrote, so new messages wait without waking them. "+
		"Write here to let them go on.", WakeBudget)
	return h.post(ctx, tx, room, &draft{Message: notice(text)})
}
