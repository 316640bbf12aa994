package store

// This file holds how far the owner's messages have got, and how far the owner has read.

import (
	"context"
	"strings"
)

// Recipient is a member of a chat in whose inbox a message was put.
type Recipient struct {
	ID, Name                     string
	ExpectsReply, Shown, Cleared bool
	MailFailure                  string
}

func (p *Recipient) fields() []any {
	return []any{&p.ID, &p.Name, &p.ExpectsReply, &p.Shown, &p.Cleared, &p.MailFailure}
}

// An agent that got its request's outcome from a tool has no inbox row for it, and counts as done.
const selectRecipients = `SELECT a.id, a.name, coalesce(i.expects_reply, TRUE), coalesce(i.shown, TRUE), coalesce(i.cleared, TRUE), coalesce(i.mail_failure, '')
	FROM members b JOIN agents a ON a.id = b.agent_id LEFT JOIN ` + keptInbox + ` i ON i.agent_id = b.agent_id AND i.seq = $2
	WHERE b.chat_id = $1 AND (i.seq IS NOT NULL OR a.id = (SELECT agent_id FROM requests WHERE id = $3 AND NOT private)) `

// Recipients lists the agents that got a message and are still in its chat, oldest first.
func (r Reader) Recipients(ctx context.Context, message Message) ([]Recipient, error) {
	return all(ctx, r.q, "list recipients", (*Recipient).fields, selectRecipients+`ORDER BY a.seq`, message.ChatID, message.Seq, message.RequestID)
}

// RecipientsAmong is [Reader.Recipients] for some agents alone, in the order given.
func (r Reader) RecipientsAmong(ctx context.Context, message Message, agentIDs []string) ([]Recipient, error) {
	var recipients []Recipient
	for _, agentID := range agentIDs {
		found, err := all(ctx, r.q, "read recipient", (*Recipient).fields,
			selectRecipients+`AND b.agent_id = $4`, message.ChatID, message.Seq, message.RequestID, agentID)
		if err != nil {
			return nil, err
		}
		recipients = append(recipients, found...)
	}
	return recipients, nil
}

// CountMembers counts a chat's agents.
func (r Reader) CountMembers(ctx context.Context, chatID string) (int64, error) {
	return one(ctx, r.q, "count members", scanInt, `SELECT count(*) FROM members WHERE chat_id = $1`, chatID)
}

// AddReceipt adds an event that says that these agents have fetched or dealt with the message at
// seq, and returns the id of its chat. It does nothing, and returns "", unless the owner wrote the message.
func (tx *Tx) AddReceipt(ctx context.Context, seq int64, agentIDs ...string) (chatID string, err error) {
	message, err := one(ctx, tx.db, "find the owner's message", func(m *Message) []any { return []any{&m.ID, &m.ChatID} },
		`SELECT id, chat_id FROM messages WHERE owner_id = $1 AND seq = $2 AND role = 'owner'`, tx.ownerID, seq)
	if err != nil {
		return "", IgnoreNotFound(err)
	}
	_, err = tx.addEvent(ctx, EventReceipt, message.ID+" "+strings.Join(agentIDs, " "))
	return message.ChatID, err
}

// Receipt returns the message and the agents that a receipt is about. One that 0.1.0 stored names no agents.
func (e Event) Receipt() (messageID string, agentIDs []string) {
	messageID, agents, _ := strings.Cut(e.SubjectID, " ")
	return messageID, strings.Fields(agents)
}

// SaveReadMark stores how far the owner has read a chat.
func (tx *Tx) SaveReadMark(ctx context.Context, chatID string, seq int64) error {
	if _, err := tx.addEvent(ctx, EventRead, chatID); err != nil {
		return err
	}
	return tx.exec(ctx, "save read mark", `UPDATE chats SET read_seq = $2 WHERE id = $1`, chatID, seq)
}
