package hub

import (
	"context"
	"math"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file holds the owner's /away and /back, which tell hooks where to send a permission prompt.

const (
	awayNotice = "You are away. Agents with a wigwag hook send their permission prompts here until you write /back."
	backNotice = "You are back. Permission prompts stay on your computer, unless you leave one unanswered."
)

// presenceTopic is announced when an owner says /away or /back.
func presenceTopic(ownerID string) string { return "presence " + ownerID }

// presenceOf reads an owner's presence. At most one of AwayAt and BackAt is set.
func presenceOf(owner store.Owner) request.Presence {
	return request.Presence{Away: owner.AwayAt != 0, Since: store.TimeOf(max(owner.AwayAt, owner.BackAt))}
}

// postPresence posts the owner's /away or /back, stores it and confirms it in the chat.
func (o *Owner) postPresence(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, away bool) error {
	// It is said to the hub, so no agent gets it.
	message.to = nil
	message.expects = nil
	if err := o.hub.post(ctx, tx, chat, message); err != nil {
		return err
	}
	presence := store.Owner{ID: o.id, BackAt: message.SentAt}
	confirmation := backNotice
	if away {
		presence = store.Owner{ID: o.id, AwayAt: message.SentAt}
		confirmation = awayNotice
	}
	if err := tx.SavePresence(ctx, presence); err != nil {
		return err
	}
	if err := tx.AddProfileEvent(ctx); err != nil {
		return err
	}
	tx.Announce(presenceTopic(o.id))
	if err := o.alertWaitingAskers(ctx, tx); err != nil {
		return err
	}
	return o.hub.post(ctx, tx, chat, &draft{Message: quietNotice(confirmation)})
}

// alertWaitingAskers has every call that waits for a request look again, since /back ends such a wait.
func (o *Owner) alertWaitingAskers(ctx context.Context, tx *store.Tx) error {
	const anyDeadline = math.MaxInt64
	pending, err := tx.PendingRequests(ctx, o.id, anyDeadline)
	if err != nil {
		return err
	}
	for _, asked := range pending {
		tx.Announce(asked.AgentID)
	}
	return nil
}

// watchForBack returns a function that reports whether the owner has said /back since it was first called.
func (a *Agent) watchForBack() func(context.Context) (bool, error) {
	var first *store.Owner
	return func(ctx context.Context) (bool, error) {
		owner, err := a.hub.store.Owner(ctx, a.self.OwnerID)
		if err != nil {
			return false, err
		}
		if first == nil {
			first = &owner
		}
		return owner.BackAt != 0 && owner.BackAt != first.BackAt, nil
	}
}
