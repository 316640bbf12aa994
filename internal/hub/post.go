package hub

import (
	"context"
	"slices"
	"time"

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
	return &chatWithMembers{Chat: chat, members: members}, err
}

// A draft is a message before it has an id and a place in the order. Without a time, it is sent now.
type draft struct {
	store.Message
	// to are the agents that get it in their inbox. Its author is left out.
	to []store.Member
	// expects has the ids of those among them who owe a reply.
	expects []string
	// repeatKey, unless empty, lets a later post be recognized as a repeat of this one.
	repeatKey string
	// fileDigests tell its files from others, whichever ids they were uploaded under.
	fileDigests []string
	// alertDelay is how long the channels wait before they alert agents.
	alertDelay time.Duration
	// overWakeBudget is set by [Hub.post] if the chat's budget left an agent asleep.
	overWakeBudget bool
}

// setAside makes the message one for the owner alone.
func (d *draft) setAside() { d.Aside, d.to, d.expects = true, nil, nil }

// notice returns a message from the hub itself.
func notice(text string) store.Message {
	return store.Message{Role: store.RoleHub, Author: Name, Text: text}
}

// quietNotice is never unread, and rings no phone.
func quietNotice(text string) store.Message {
	message := notice(text)
	message.Quiet = true
	return message
}

// post is the one way in which a message enters a chat. It stores the message,
// fills the inboxes and tells the channels, and gives the message its id, time and seq.
func (h *Hub) post(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft) error {
	message.ID = newID("msg")
	message.ChatID = chat.ID
	if message.SentAt == 0 {
		message.SentAt = h.nowMilli()
	}
	if err := tx.AddMessage(ctx, &message.Message, message.repeatKey); err != nil {
		return err
	}
	recipients := filter(message.to, func(member store.Member) bool { return member.ID != message.AgentID })
	for _, member := range recipients {
		expectsReply := slices.Contains(message.expects, member.ID)
		if err := tx.Deliver(ctx, member.ID, message.Message, expectsReply); err != nil {
			return err
		}
	}
	toAlert := h.chooseAgentsToAlert(chat, message, recipients)
	posting := Posting{
		Message:    message.Message,
		Chat:       chat.Chat,
		ToAlert:    toAlert,
		AlertDelay: message.alertDelay,
		NewToOwner: isNewToOwner(message.Message),
	}
	if err := h.reportPosting(ctx, tx, posting); err != nil {
		return err
	}
	chat.advance(message.Message)
	if err := tx.SaveActivity(ctx, chat.Chat); err != nil {
		return err
	}
	return h.tellOfWakeBudget(ctx, tx, chat, message)
}

func isNewToOwner(message store.Message) bool {
	return message.Role != store.RoleOwner && !message.Quiet
}

// advance makes message the chat's latest.
func (c *chatWithMembers) advance(message store.Message) {
	if message.Role == store.RoleOwner {
		c.HandOffs, c.AgentWakes = 0, 0 // Both budgets start again.
	}
	// A chat that was read stays so. One that was not stays unread, since writing is not reading.
	wasRead := c.ReadSeq >= c.ActiveSeq
	if wasRead && !isNewToOwner(message) {
		c.ReadSeq = message.Seq
	}
	c.ActiveSeq = message.Seq
}

// repeatKey is equal for posts by one author in one chat that have the same
// identity: an idempotency key, or the arguments of a reply.
func repeatKey(authorID, chatID, identity string) string {
	return secret.Digest(authorID + " " + chatID + " " + identity)[:32]
}
