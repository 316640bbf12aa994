package store

import "context"

// Chat is a one-on-one or a group.
type Chat struct {
	ID, Kind, Name string
	// HandOffs counts the times that one agent asked another to reply, and
	// AgentWakes the times that one woke another, since the owner last wrote here.
	HandOffs, AgentWakes int
	// ActiveSeq is the seq of the last message, or of the chat's creation.
	ActiveSeq int64
	// ReadSeq is how far the owner has read.
	ReadSeq int64
	Muted   bool
}

const selectChats = `SELECT c.id, c.kind, c.name, c.hand_offs, c.agent_wakes, c.active_seq, c.read_seq, c.muted FROM ` + keptChats + ` c `

func (c *Chat) fields() []any {
	return []any{&c.ID, &c.Kind, &c.Name, &c.HandOffs, &c.AgentWakes, &c.ActiveSeq, &c.ReadSeq, &c.Muted}
}

func (r Reader) Chat(ctx context.Context, ownerID, id string) (Chat, error) {
	return one(ctx, r.q, "read chat", (*Chat).fields, selectChats+`WHERE c.id = $1 AND c.owner_id = $2`, id, ownerID)
}

// Chats lists an owner's chats, the most recently active first.
func (r Reader) Chats(ctx context.Context, ownerID string) ([]Chat, error) {
	return all(ctx, r.q, "list chats", (*Chat).fields, selectChats+`WHERE c.owner_id = $1 ORDER BY c.active_seq DESC`, ownerID)
}

func (r Reader) CountChats(ctx context.Context, ownerID, kind string) (int64, error) {
	return one(ctx, r.q, "count chats", scanInt, `SELECT count(*) FROM `+keptChats+` c WHERE owner_id = $1 AND kind = $2`, ownerID, kind)
}

const selectJoinedChats = selectChats + `JOIN members m ON m.chat_id = c.id WHERE m.agent_id = $1 `

// JoinedChat finds a chat only if the agent is in it.
func (r Reader) JoinedChat(ctx context.Context, agentID, id string) (Chat, error) {
	return one(ctx, r.q, "read joined chat", (*Chat).fields, selectJoinedChats+`AND m.chat_id = $2`, agentID, id)
}

// JoinedChats lists an agent's chats: its one-on-one, then the most recently active.
func (r Reader) JoinedChats(ctx context.Context, agentID string) ([]Chat, error) {
	// In descending order, the kind "one-on-one" comes before "group".
	return all(ctx, r.q, "list joined chats", (*Chat).fields, selectJoinedChats+`ORDER BY c.kind DESC, c.active_seq DESC`, agentID)
}

// Member is an agent in a chat. Wakeable says that it has a key and a wake link,
// and Mailable that it has joined by mail.
type Member struct {
	ID, Name, Description string
	Wakeable, Mailable    bool
}

// Members lists a chat's agents, oldest first.
func (r Reader) Members(ctx context.Context, chatID string) ([]Member, error) {
	const q = `SELECT a.id, a.name, a.description, a.wake_url <> '' AND a.key_digest IS NOT NULL, a.mail_address <> ''
		FROM members m JOIN agents a ON a.id = m.agent_id WHERE m.chat_id = $1 ORDER BY a.seq`
	fields := func(m *Member) []any { return []any{&m.ID, &m.Name, &m.Description, &m.Wakeable, &m.Mailable} }
	return all(ctx, r.q, "list members", fields, q, chatID)
}

// SaveChat adds a chat, or changes its name, muting and how far the owner has read.
func (tx *Tx) SaveChat(ctx context.Context, chat Chat) error {
	seq, err := tx.addEvent(ctx, EventChat, chat.ID)
	if err != nil {
		return err
	}
	if err := tx.keepFormerName(ctx, chat.ID, chat.Name); err != nil {
		return err
	}
	const q = `INSERT INTO chats (id, owner_id, kind, name, active_seq, read_seq, muted) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (id) DO UPDATE SET name = $4, read_seq = $6, muted = $7`
	return tx.exec(ctx, "save chat", q, chat.ID, tx.ownerID, chat.Kind, chat.Name, seq, chat.ReadSeq, chat.Muted)
}

// SaveActivity stores what a post changes in its chat. It adds no event, since the post has one.
func (tx *Tx) SaveActivity(ctx context.Context, chat Chat) error {
	return tx.exec(ctx, "save chat activity", `UPDATE chats SET hand_offs = $2, active_seq = $3, read_seq = $4, agent_wakes = $5 WHERE id = $1`,
		chat.ID, chat.HandOffs, chat.ActiveSeq, chat.ReadSeq, chat.AgentWakes)
}

// DeleteChat hides a chat with its messages and requests, until [Tx.EraseSome] has erased them. Remove its members first.
func (tx *Tx) DeleteChat(ctx context.Context, id string) error {
	if _, err := tx.addEvent(ctx, EventChat, id); err != nil {
		return err
	}
	if err := tx.keepFormerName(ctx, id, ""); err != nil {
		return err
	}
	if err := tx.exec(ctx, "drop held mails", `DELETE FROM held_mails WHERE chat_id = $1`, id); err != nil {
		return err
	}
	tx.Announce(TopicErasure)
	return tx.exec(ctx, "delete chat", `UPDATE chats SET deleted = TRUE, name = '' WHERE id = $1 AND owner_id = $2`, id, tx.ownerID)
}

func (tx *Tx) AddMember(ctx context.Context, chatID, agentID string) error {
	return tx.exec(ctx, "add member", `INSERT INTO members (chat_id, agent_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, chatID, agentID)
}

// RemoveMember takes an agent out of a chat, and hides that chat's messages in its inbox until [Tx.EraseSome] has erased them.
func (tx *Tx) RemoveMember(ctx context.Context, chatID, agentID string) error {
	tx.Announce(agentID)
	tx.Announce(TopicErasure)
	const depart = `INSERT INTO departures (agent_id, chat_id, first_seq, last_seq)
		VALUES ($2, $1, (SELECT coalesce(min(seq), 1) FROM messages WHERE chat_id = $1), (SELECT coalesce(max(seq), 0) FROM messages WHERE chat_id = $1))
		ON CONFLICT (agent_id, chat_id) DO UPDATE SET last_seq = excluded.last_seq WHERE departures.last_seq < excluded.last_seq`
	if err := tx.exec(ctx, "empty inbox", depart, chatID, agentID); err != nil {
		return err
	}
	return tx.exec(ctx, "remove member", `DELETE FROM members WHERE chat_id = $1 AND agent_id = $2`, chatID, agentID)
}
