package hub

import (
	"context"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const wakePersistence = 3 * 24 * time.Hour

// wakeCallTo has no subject, so one call stands for all that waits.
func wakeCallTo(agentID string) store.Route {
	return store.Route{Kind: store.DeliverWake, TargetID: agentID}
}

func (h *Hub) wakeCourier() courier {
	return courier{kind: store.DeliverWake, timeout: WakeTimeout, persistence: wakePersistence, prepare: h.prepareWakeCall}
}

func (h *Hub) prepareWakeCall(ctx context.Context, tx *store.Tx, d store.Delivery) (attempt, error) {
	agent, err := tx.Agent(ctx, d.OwnerID, d.TargetID)
	if err != nil {
		return nil, err
	}
	wanted, err := stillWorthWaking(ctx, tx, d)
	if err != nil {
		return nil, err
	}
	if !wanted {
		return nil, errPointless
	}
	return func(ctx context.Context) (bool, func(context.Context, *store.Tx) error) {
		result := h.wake(ctx, agent, "wake_"+secret.Digest(fmt.Sprint(agent.ID, d.Seq))[:24], false)
		return result.OK, func(ctx context.Context, tx *store.Tx) error { return recordWake(ctx, tx, agent, result) }
	}, nil
}

// stillWorthWaking is false if the call's message has left the inbox, as an
// outcome does when its asker takes it, and nothing else is new.
func stillWorthWaking(ctx context.Context, tx *store.Tx, d store.Delivery) (bool, error) {
	inInbox, err := tx.InInbox(ctx, d.TargetID, d.Seq)
	if err != nil {
		return false, err
	}
	if inInbox {
		return true, nil
	}
	return tx.HasUnshown(ctx, d.TargetID)
}
