package hub

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// Post is what an owner writes.
type Post struct {
	Text           string `json:"text"`
	ReplyingTo     string `json:"replying_to" jsonschema:"The id of a message in this chat."`
	IdempotencyKey string `json:"idempotency_key" jsonschema:"A repeat with the same key returns the first message."`
	ToEveryone     bool   `json:"to_everyone" jsonschema:"Ask every member to reply, whomever the text mentions. It confirms a post that was refused with details.unknown_mention."`
}

// Post writes in one of the owner's chats.
func (o *Owner) Post(ctx context.Context, chatID string, p Post) (Posted, error) {
	var in input
	p.Text = in.text("text", p.Text, MaxText)
	if in.storable("idempotency_key", p.IdempotencyKey, MaxLine); in.err != nil {
		return Posted{}, in.err
	}
	var posted Posted
	err := o.updateChat(ctx, chatID, func(tx *store.Tx, chat *chatWithMembers) (err error) {
		posted, err = o.post(ctx, tx, chat, p)
		return err
	})
	return posted, err
}

func (o *Owner) post(ctx context.Context, tx *store.Tx, chat *chatWithMembers, p Post) (Posted, error) {
	answered, err := o.quoted(ctx, tx.Reader, chat.ID, p.ReplyingTo)
	if err != nil {
		return Posted{}, err
	}
	d := &draft{to: chat.members}
	if p.IdempotencyKey != "" {
		d.repeatKey = repeatKey(o.id, chat.ID, p.IdempotencyKey)
		switch first, err := tx.LastRepeat(ctx, d.repeatKey); {
		case err == nil && first.Text == p.Text && first.ReplyingTo == answered.ID:
			return Posted{MessageID: first.ID, Duplicate: true}, nil
		case err == nil:
			return Posted{}, fault.New(fault.Conflict, "That idempotency_key was used for another message. Use a new key for each.")
		case !errors.Is(err, store.ErrNotFound):
			return Posted{}, err
		}
	}
	away, saysPresence := request.ParsePresence(p.Text)
	if len(chat.members) == 0 && !saysPresence {
		return Posted{}, fault.New(fault.Conflict, "No agent is left in this chat, so nothing was posted. Write in another, or add an agent.")
	}
	if d.expects, err = o.mustReply(ctx, tx.Reader, chat, p, answered.AgentID); err != nil {
		return Posted{}, err
	}
	if d.Message, err = o.message(ctx, tx, p.Text); err != nil {
		return Posted{}, err
	}
	d.ReplyingTo = answered.ID
	if saysPresence {
		err = o.postPresence(ctx, tx, chat, d, away)
	} else {
		err = o.hub.post(ctx, tx, chat, d)
	}
	return Posted{MessageID: d.ID}, err
}

func (o *Owner) message(ctx context.Context, tx *store.Tx, text string) (store.Message, error) {
	owner, err := tx.Owner(ctx, o.id)
	return store.Message{Role: store.RoleOwner, Author: owner.Name, Text: text}, err
}
