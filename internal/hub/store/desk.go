package store

import "context"

// This file holds the queries for the owner's replies to desk sessions.

// TopicDeskReply is announced when a reply starts to wait for its session.
const TopicDeskReply = "desk-reply"

// waitsForDesk leaves out a reply that the agent itself has fetched, so that it is not acted on twice.
const waitsForDesk = `m.desk_state <> '' AND NOT EXISTS (SELECT 1 FROM inbox WHERE agent_id = $2 AND seq = m.seq AND shown)`

// QueueForDesk makes a message wait for its session, whose messages are those of agentID.
func (tx *Tx) QueueForDesk(ctx context.Context, agentID, messageID string) error {
	tx.Announce(agentID)
	tx.Announce(TopicDeskReply)
	return tx.exec(ctx, "queue for the desk", `UPDATE messages SET desk_state = 'new' WHERE id = $1`, messageID)
}

// SessionsWithReplies lists the agent's sessions for which a reply waits.
func (r Reader) SessionsWithReplies(ctx context.Context, agent KeyHolder) ([]string, error) {
	const q = `SELECT DISTINCT m.session FROM messages m WHERE m.chat_id = $1 AND ` + waitsForDesk
	return all(ctx, r.q, "list sessions with replies", scanString, q, agent.ChatID, agent.ID)
}

// DeskReplies lists what waits for one of the agent's sessions, oldest first.
func (r Reader) DeskReplies(ctx context.Context, agent KeyHolder, session string, limit int) ([]Message, error) {
	const q = selectMessages + `WHERE m.chat_id = $1 AND m.session = $3 AND ` + waitsForDesk + ` ORDER BY m.seq LIMIT $4 + 0`
	return all(ctx, r.q, "list replies to a session", (*Message).fields, q, agent.ChatID, agent.ID, session, limit)
}

// TakeDeskReply ends the wait of a reply to one of the agent's sessions. It reports whether there was such a reply.
func (tx *Tx) TakeDeskReply(ctx context.Context, agent KeyHolder, messageID string) (bool, error) {
	const q = `UPDATE messages SET desk_state = '' WHERE id = $1 AND chat_id = $2 AND desk_state <> '' RETURNING id`
	taken, err := all(ctx, tx.db, "take a reply", scanString, q, messageID, agent.ChatID)
	return len(taken) > 0, err
}

// NewDeskReply is a reply that waits, and of which its owner has not been told so.
type NewDeskReply struct {
	OwnerID, MessageID string
	SentAt             int64
}

// NewDeskReplies lists those of all owners, oldest first.
func (r Reader) NewDeskReplies(ctx context.Context) ([]NewDeskReply, error) {
	fields := func(n *NewDeskReply) []any { return []any{&n.OwnerID, &n.MessageID, &n.SentAt} }
	return all(ctx, r.q, "list new replies to sessions", fields, `SELECT owner_id, id, sent_at FROM `+keptMessages+` m WHERE desk_state = 'new' ORDER BY sent_at`)
}

// MarkOverdue reports false if the reply was taken, or marked by another replica, meanwhile.
func (tx *Tx) MarkOverdue(ctx context.Context, messageID string) (bool, error) {
	const q = `UPDATE messages SET desk_state = 'overdue' WHERE id = $1 AND desk_state = 'new' RETURNING id`
	marked, err := all(ctx, tx.db, "mark a reply as overdue", scanString, q, messageID)
	return len(marked) > 0, err
}

// PendingRequestsMarked lists an owner's pending requests whose message has that repeat key.
func (r Reader) PendingRequestsMarked(ctx context.Context, ownerID, repeatKey string) ([]Request, error) {
	const q = selectRequests + `AND r.status = 'pending' AND EXISTS (SELECT 1 FROM messages WHERE id = r.message_id AND repeat_key = $2)`
	return all(ctx, r.q, "list a session's requests", (*Request).fields, q, ownerID, repeatKey)
}

// CommentsOn lists what the owner wrote in reply to a session's request while that was pending, oldest first.
func (r Reader) CommentsOn(ctx context.Context, asked Request, limit int) ([]string, error) {
	const q = `SELECT text FROM messages WHERE chat_id = $1 AND seq > $2 AND (seq < $3 OR $3 = 0)
		AND replying_to = $4 AND role = 'owner' AND session <> '' ORDER BY seq LIMIT $5 + 0`
	return all(ctx, r.q, "list comments", scanString, q, asked.ChatID, asked.Seq, asked.OutcomeSeq, asked.MessageID, limit)
}

// SessionWroteLast reports whether the last message that an agent wrote in a chat is from a desk session.
func (r Reader) SessionWroteLast(ctx context.Context, chatID string) (bool, error) {
	// The conditions of the index messages_news are repeated, so that the owner's messages are not read.
	const q = `SELECT session FROM messages WHERE chat_id = $1 AND role <> 'owner' AND NOT quiet AND role = 'agent' ORDER BY seq DESC LIMIT 1`
	session, err := one(ctx, r.q, "find an agent's last post", scanString, q, chatID)
	return session != "", IgnoreNotFound(err)
}

// LatestAgentPosts lists the last messages that an agent wrote in a chat, newest first, among the chat's last limit.
func (r Reader) LatestAgentPosts(ctx context.Context, chatID string, limit int) ([]AgentPost, error) {
	const q = `SELECT id, session, sent_at FROM (SELECT id, session, sent_at, role, seq FROM messages WHERE chat_id = $1 ORDER BY seq DESC LIMIT $2 + 0) AS latest
		WHERE role = 'agent' ORDER BY seq DESC`
	fields := func(p *AgentPost) []any { return []any{&p.ID, &p.Session, &p.SentAt} }
	return all(ctx, r.q, "list an agent's latest posts", fields, q, chatID, limit)
}

// AgentPost says which session wrote a message, if any did.
type AgentPost struct {
	ID, Session string
	SentAt      int64
}
