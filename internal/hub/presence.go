package hub

import (
	"context"
	"math"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

func presenceOf(o store.Owner) request.Presence {
	return request.Presence{Away: o.AwayAt != 0, Since: timeOf(max(o.AwayAt, o.BackAt))}
}

// postPresence posts the owner's /away or /back. It is said to the hub, so no agent gets it.
func (o *Owner) postPresence(ctx context.Context, tx *store.Tx, room *room, d *draft, away bool) error {
	d.to, d.expects = nil, nil
	if err := o.hub.post(ctx, tx, room, d); err != nil {
		return err
	}
	owner, text := store.Owner{ID: o.id, BackAt: d.SentAt}, "You are back. Permission prompts stay on your computer."
	if away {
		owner, text = store.Owner{ID: o.id, AwayAt: d.SentAt}, "You are away. Agents with a wigwag hook send their permission prompts here until you write /back."
	}
	if err := tx.SavePresence(ctx, owner); err != nil {
		return err
	}
	if err := tx.AddProfileEvent(ctx); err != nil {
		return err
	}
	pending, err := tx.PendingRequests(ctx, o.id, math.MaxInt64)
	if err != nil {
		return err
	}
	for _, r := range pending {
		tx.Announce(r.AgentID)
	}
	return o.hub.post(ctx, tx, room, &draft{Message: quietNotice(text)})
}

// watchReturn gives a check of whether the owner has said /back since its first call.
func (a *Agent) watchReturn() func(context.Context) (bool, error) {
	var first *store.Owner
	return func(ctx context.Context) (bool, error) {
		owner, err := a.hub.store.Owner(ctx, a.self.OwnerID)
		if first == nil {
			first = &owner
		}
		return owner.BackAt != 0 && owner.BackAt != first.BackAt, err
	}
}
