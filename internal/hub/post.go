package hub

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// hubName is the author of the hub's own notices. No agent or owner can take it.
const hubName = "wigwag"

// A room is a chat with its agents.
type room struct {
	store.Chat
	members []store.Member
}

func loadRoom(ctx context.Context, r store.Reader, chat store.Chat) (*room, error) {
	members, err := r.Members(ctx, chat.ID)
	return &room{chat, members}, err
}

// A draft is a message before it has an id and a place in the order. Without a time, it is sent now.
type draft struct {
	store.Message
	// to get it in their inbox, and those named by id in expects owe a reply.
	to        []store.Member
	expects   []string
	repeatKey string
	// wakeDelay puts off the wake calls and mails that tell of it.
	wakeDelay time.Duration
	// overWakeBudget is set by [Hub.post] if the chat's budget left an agent asleep.
	overWakeBudget bool
}

func notice(text string) store.Message {
	return store.Message{Role: store.RoleHub, Author: hubName, Text: text}
}

// quietNotice is never unread, and rings no phone.
func quietNotice(text string) store.Message {
	m := notice(text)
	m.Quiet = true
	return m
}

// post is the one way in which a message enters a chat. It completes d.Message.
func (h *Hub) post(ctx context.Context, tx *store.Tx, room *room, d *draft) error {
	d.ID, d.ChatID, d.SentAt = newID("msg"), room.ID, cmp.Or(d.SentAt, h.nowMilli())
	if err := tx.AddMessage(ctx, &d.Message, d.repeatKey); err != nil {
		return err
	}
	recipients := slices.DeleteFunc(slices.Clone(d.to), func(m store.Member) bool { return m.ID == d.AgentID })
	for _, member := range recipients {
		if err := tx.Deliver(ctx, member.ID, d.Message, slices.Contains(d.expects, member.ID)); err != nil {
			return err
		}
	}
	if err := queueWakes(ctx, tx, room, d, recipients); err != nil {
		return err
	}
	if d.Role == store.RoleOwner {
		room.HandOffs, room.AgentWakes = 0, 0
	}
	if d.Role != store.RoleOwner && !d.Quiet {
		if err := queuePushes(ctx, tx, room.Chat, d.Message); err != nil {
			return err
		}
	} else if room.ReadSeq >= room.ActiveSeq {
		// A chat that was read stays so, but writing is not reading.
		room.ReadSeq = d.Seq
	}
	room.ActiveSeq = d.Seq
	if err := tx.SaveActivity(ctx, room.Chat); err != nil {
		return err
	}
	return h.tellOfWakeBudget(ctx, tx, room, d)
}

// repeatKey is equal for posts by one author in one chat that count as the same.
func repeatKey(authorID, chatID, sameness string) string {
	return secret.Digest(authorID + " " + chatID + " " + sameness)[:32]
}

// messageIn finds the message that an argument names. Without one it returns the zero message.
func messageIn(ctx context.Context, r store.Reader, ownerID, chatID, field, id string) (store.Message, error) {
	if id = strings.TrimSpace(id); id == "" {
		return store.Message{}, nil
	}
	m, err := r.Message(ctx, ownerID, id)
	if err == nil && m.ChatID != chatID {
		err = store.ErrNotFound
	}
	return m, orMissing(err, fault.New(fault.NotFound, "%s names no message in this chat. Give a message_id from it, or leave %[1]s out.", field))
}
