package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Who wrote a message.
const (
	RoleOwner = "owner"
	RoleAgent = "agent"
	RoleHub   = "hub"
)

// Message is one post. When read, Author is the author's present name.
type Message struct {
	ID, ChatID  string
	Seq, SentAt int64
	// AgentID is empty unless Role is RoleAgent.
	Role, AgentID, Author string
	Text                  string
	// ReplyingTo is the id of the message that it answers, if any.
	ReplyingTo string
	// RequestID is that of the request that it opens or settles, if any.
	RequestID string
	// Quiet marks a notice that is no news to the owner.
	Quiet bool
	// Aside marks a message that no agent can read.
	Aside bool
	// Record is what the turn did that this message answers with, if any.
	Record JSON[work.Record]
	// Session names the desk session that it is from or for, if any.
	Session string
	Files   Files
	// IdempotencyKey is the one that an owner posted it with, if any.
	IdempotencyKey string
}

// searched is what a search looks through: the text, and the files' names.
func (m Message) searched() string {
	words := m.Text
	for _, file := range m.Files {
		words += "\n" + file.Name
	}
	return words
}

const (
	messageColumns = `m.id, m.chat_id, m.seq, m.sent_at, m.role, m.agent_id,
		coalesce(CASE m.role
			WHEN 'agent' THEN (SELECT name FROM ` + keptAgents + ` a WHERE id = m.agent_id)
			WHEN 'owner' THEN (SELECT name FROM owners WHERE id = m.owner_id) END, m.author),
		m.text, m.replying_to, m.request_id, m.quiet, m.record, m.aside, m.session, m.files, m.idempotency_key`
	selectMessages = `SELECT ` + messageColumns + ` FROM ` + keptMessages + ` m `
)

func (m *Message) fields() []any {
	return []any{&m.ID, &m.ChatID, &m.Seq, &m.SentAt, &m.Role, &m.AgentID, &m.Author, &m.Text, &m.ReplyingTo, &m.RequestID, &m.Quiet, &m.Record, &m.Aside, &m.Session, &m.Files, &m.IdempotencyKey}
}

func (r Reader) Message(ctx context.Context, ownerID, id string) (Message, error) {
	return one(ctx, r.q, "read message", (*Message).fields, selectMessages+`WHERE m.id = $1 AND m.owner_id = $2`, id, ownerID)
}

// MessageAt finds a message by its place in the owner's sequence.
func (r Reader) MessageAt(ctx context.Context, ownerID string, seq int64) (Message, error) {
	return one(ctx, r.q, "read message", (*Message).fields, selectMessages+`WHERE m.owner_id = $1 AND m.seq = $2`, ownerID, seq)
}

// MessagesBefore lists a chat's messages below seq, newest first.
func (r Reader) MessagesBefore(ctx context.Context, chatID string, seq int64, limit int) ([]Message, error) {
	return all(ctx, r.q, "list messages", (*Message).fields,
		selectMessages+`WHERE m.chat_id = $1 AND m.seq < $2 ORDER BY m.seq DESC LIMIT $3 + 0`, chatID, seq, limit)
}

// MessagesAfter lists a chat's messages above seq, oldest first.
func (r Reader) MessagesAfter(ctx context.Context, chatID string, seq int64, limit int) ([]Message, error) {
	return all(ctx, r.q, "list messages", (*Message).fields,
		selectMessages+`WHERE m.chat_id = $1 AND m.seq > $2 ORDER BY m.seq LIMIT $3 + 0`, chatID, seq, limit)
}

// LastPruning returns when retention last removed a message of the owner's, or 0 if it has not lately.
func (r Reader) LastPruning(ctx context.Context, ownerID string) (int64, error) {
	return one(ctx, r.q, "find the last removal", scanInt, `SELECT coalesce(max(removed_at), 0) FROM places WHERE owner_id = $1`, ownerID)
}

// LastRepeat finds the newest message that was added with repeatKey.
func (r Reader) LastRepeat(ctx context.Context, repeatKey string) (Message, error) {
	return one(ctx, r.q, "find repeat", (*Message).fields,
		selectMessages+`WHERE m.repeat_key = $1 AND m.repeat_key <> '' ORDER BY m.seq DESC LIMIT 1`, repeatKey)
}

// PostedSince reports whether the owner or an agent has posted in the chat after seq.
func (r Reader) PostedSince(ctx context.Context, chatID string, seq int64) (bool, error) {
	return exists(ctx, r.q, "look for later messages", `SELECT 1 FROM messages WHERE chat_id = $1 AND seq > $2 AND role <> 'hub' LIMIT 1`, chatID, seq)
}

// PostKind tells an agent's requests from its other messages.
type PostKind string

const (
	PlainPosts PostKind = "messages"
	Requests   PostKind = "requests"
)

// NthLatestPost returns when the agent sent its nth latest message of a kind, after since and up to until.
func (r Reader) NthLatestPost(ctx context.Context, agentID string, kind PostKind, n int, since, until int64) (int64, error) {
	const q = `SELECT sent_at FROM messages WHERE agent_id = $1 AND agent_id <> '' AND sent_at > $2 AND sent_at <= $3 AND (request_id <> '') = $5
		ORDER BY sent_at DESC LIMIT 1 OFFSET $4`
	return one(ctx, r.q, "count posts", scanInt, q, agentID, since, until, n-1, kind == Requests)
}

// AddMessage stores a message and sets its Seq.
func (tx *Tx) AddMessage(ctx context.Context, message *Message, repeatKey string) (err error) {
	message.Seq, err = tx.addEvent(ctx, EventMessage, message.ID)
	if err != nil {
		return err
	}
	const q = `INSERT INTO messages (id, owner_id, seq, chat_id, role, agent_id, author, sent_at,
		replying_to, request_id, repeat_key, text, folded, quiet, record, aside, session, files, idempotency_key)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)`
	err = tx.exec(ctx, "add message", q, message.ID, tx.ownerID, message.Seq, message.ChatID, message.Role, message.AgentID, message.Author, message.SentAt,
		message.ReplyingTo, message.RequestID, repeatKey, message.Text, text.FoldSearch(message.searched()), message.Quiet, message.Record, message.Aside, message.Session, message.Files, message.IdempotencyKey)
	if err != nil {
		return err
	}
	tx.Announce(TopicMessages)
	return tx.attachFiles(ctx, *message)
}
