package hub

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// settle stores r's outcome together with the message that tells its asker.
// The owner's answer is for the whole chat; the hub's notice is for the asker
// alone. No agent gets the message of a private request.
func (h *Hub) settle(ctx context.Context, tx *store.Tx, ownerID string, r *store.Request, outcome store.Message) error {
	chat, err := tx.Chat(ctx, ownerID, r.ChatID)
	if err != nil {
		return err
	}
	room, err := loadRoom(ctx, tx.Reader, chat)
	if err != nil {
		return err
	}
	d := &draft{Message: outcome, to: room.members}
	d.ReplyingTo, d.RequestID = r.MessageID, r.ID
	if outcome.Role == store.RoleOwner {
		d.expects = []string{r.AgentID}
		if err := readIfOnlyNews(ctx, tx, room, r.MessageID); err != nil {
			return err
		}
	} else {
		d.to = slices.DeleteFunc(slices.Clone(d.to), func(m store.Member) bool { return m.ID != r.AgentID })
	}
	if r.Private {
		d.to = nil
	}
	if r.Awaited {
		// The waiting call takes the outcome first, which leaves its agent nothing to be woken for.
		d.wakeDelay = askerPatience
	}
	if err := h.post(ctx, tx, room, d); err != nil {
		return err
	}
	r.SettledAt, r.OutcomeSeq = d.SentAt, d.Seq
	return tx.SettleRequest(ctx, *r)
}

// readIfOnlyNews marks a chat as read when the owner answers, from wherever, its one unread message.
func readIfOnlyNews(ctx context.Context, tx *store.Tx, room *room, messageID string) error {
	unread, err := tx.Unread(ctx, room.Chat, 2)
	if err != nil || !slices.Equal(unread, []string{messageID}) {
		return err
	}
	room.ReadSeq = room.ActiveSeq
	return tx.SaveChat(ctx, room.Chat)
}

func (h *Hub) cancel(ctx context.Context, tx *store.Tx, r *store.Request) error {
	r.Status, r.SettledAt = request.Cancelled, h.nowMilli()
	return tx.SettleRequest(ctx, *r)
}

// expireDue expires an owner's overdue requests. Expiry is stored before it is
// reported, so that it cannot race an answer into a second outcome.
func (h *Hub) expireDue(ctx context.Context, ownerID string) error {
	if due, err := h.store.PendingRequests(ctx, ownerID, h.nowMilli()); err != nil || len(due) == 0 {
		return err
	}
	return h.store.Update(ctx, ownerID, func(tx *store.Tx) error {
		due, err := tx.PendingRequests(ctx, ownerID, h.nowMilli())
		if err != nil {
			return err
		}
		for _, r := range due {
			r.Status = request.Expired
			if err := h.settle(ctx, tx, ownerID, &r, notice("This request expired without an answer.")); err != nil {
				return err
			}
		}
		return nil
	})
}

func (h *Hub) expireOnTime(ctx context.Context) {
	h.repeat(ctx, store.TopicExpiry, "expire requests", func() (next int64, err error) {
		deadlines, err := h.store.Deadlines(ctx)
		next = math.MaxInt64
		for _, deadline := range deadlines {
			if next = min(next, deadline.At); deadline.At <= h.nowMilli() {
				err = errors.Join(err, h.expireDue(ctx, deadline.OwnerID))
			}
		}
		return next, err
	})
}
