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

// Name is the author of the hub's own notices. No agent or owner can take it.
const Name = "wigwag"

// chatWithMembers is a chat and the agents in it.
type chatWithMembers struct {
	store.Chat
	members []store.Member
}

func withMembers(ctx context.Context, r store.Reader, chat store.Chat) (*chatWithMembers, error) {
	members, err := r.Members(ctx, chat.ID)
	return &chatWithMembers{chat, members}, err
}

// A draft is a message before it has an id and a place in the order. Without a time, it is sent now.
type draft struct {
	store.Message
	// to get it in their inbox, and those named by id in expects owe a reply.
	to        []store.Member
	expects   []string
	repeatKey string
	// sleepersDelay is how long the channels wait before they tell agents of it.
	sleepersDelay time.Duration
	// overWakeBudget is set by [Hub.post] if the chat's budget left an agent asleep.
	overWakeBudget bool
}

func notice(text string) store.Message {
	return store.Message{Role: store.RoleHub, Author: Name, Text: text}
}

// quietNotice is never unread, and rings no phone.
func quietNotice(text string) store.Message {
	m := notice(text)
	m.Quiet = true
	return m
}

// post is the one way in which a message enters a chat. It stores the message,
// fills the inboxes and tells the channels, and gives d its id, time and seq.
func (h *Hub) post(ctx context.Context, tx *store.Tx, chat *chatWithMembers, d *draft) error {
	d.ID = newID("msg")
	d.ChatID = chat.ID
	d.SentAt = cmp.Or(d.SentAt, h.nowMilli())
	if err := tx.AddMessage(ctx, &d.Message, d.repeatKey); err != nil {
		return err
	}
	recipients := filter(d.to, func(member store.Member) bool { return member.ID != d.AgentID })
	for _, member := range recipients {
		if err := tx.Deliver(ctx, member.ID, d.Message, slices.Contains(d.expects, member.ID)); err != nil {
			return err
		}
	}
	sleepers := h.chooseSleepers(chat, d, recipients)
	posting := Posting{
		Message:       d.Message,
		Chat:          chat.Chat,
		Sleepers:      sleepers,
		SleepersDelay: d.sleepersDelay,
		NewToOwner:    isNewToOwner(d.Message),
	}
	if err := h.reportPosting(ctx, tx, posting); err != nil {
		return err
	}
	chat.advance(d.Message)
	if err := tx.SaveActivity(ctx, chat.Chat); err != nil {
		return err
	}
	return h.tellOfWakeBudget(ctx, tx, chat, d)
}

func isNewToOwner(message store.Message) bool {
	return message.Role != store.RoleOwner && !message.Quiet
}

// advance makes message the chat's latest.
func (r *chatWithMembers) advance(message store.Message) {
	if message.Role == store.RoleOwner {
		r.HandOffs, r.AgentWakes = 0, 0 // Both budgets start again.
	}
	// A chat that was read stays so. One that was not stays unread, since writing is not reading.
	wasRead := r.ReadSeq >= r.ActiveSeq
	if wasRead && !isNewToOwner(message) {
		r.ReadSeq = message.Seq
	}
	r.ActiveSeq = message.Seq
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
	return m, refuseNotFound(err, fault.New(fault.NotFound, "%s names no message in this chat. Give a message_id from it, or leave %[1]s out.", field))
}
