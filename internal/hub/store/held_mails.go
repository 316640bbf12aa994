package store

import "context"

// TopicHeldMail is announced when a mail starts to wait for its agent's limits.
const TopicHeldMail = "held-mail"

// HeldMail is a mail that was accepted and is not yet posted.
type HeldMail struct {
	AgentID, OwnerID, KeyDigest, ChatID string
	// Position orders an agent's held mails.
	Position int64
	// AnsweredSeq is the message that it replies to, or 0.
	AnsweredSeq int64
	Text        string
	// Files were uploaded by the agent, and are kept for as long as it waits.
	Files Files
}

// MailSender is an agent that has mails held.
type MailSender struct{ AgentID, OwnerID string }

func (r Reader) SendersOfHeldMail(ctx context.Context) ([]MailSender, error) {
	fields := func(h *MailSender) []any { return []any{&h.AgentID, &h.OwnerID} }
	return all(ctx, r.q, "list agents with held mail", fields, `SELECT DISTINCT agent_id, owner_id FROM held_mails`)
}

func (r Reader) CountHeldMails(ctx context.Context, agentID string) (int64, error) {
	return one(ctx, r.q, "count held mails", scanInt, `SELECT count(*) FROM held_mails WHERE agent_id = $1`, agentID)
}

// FirstHeldMail returns the one that has waited longest.
func (r Reader) FirstHeldMail(ctx context.Context, agentID string) (HeldMail, error) {
	const q = `SELECT agent_id, owner_id, key_digest, chat_id, position, answered_seq, text, files
		FROM held_mails WHERE agent_id = $1 ORDER BY position LIMIT 1`
	fields := func(m *HeldMail) []any {
		return []any{&m.AgentID, &m.OwnerID, &m.KeyDigest, &m.ChatID, &m.Position, &m.AnsweredSeq, &m.Text, &m.Files}
	}
	return one(ctx, r.q, "read held mail", fields, q, agentID)
}

// HoldMail puts a mail at the end of its agent's queue.
func (tx *Tx) HoldMail(ctx context.Context, held HeldMail) error {
	tx.Announce(TopicHeldMail)
	const q = `INSERT INTO held_mails (agent_id, position, owner_id, key_digest, chat_id, answered_seq, text, files)
		VALUES ($1, (SELECT coalesce(max(position), 0) + 1 FROM held_mails WHERE agent_id = $1), $2, $3, $4, $5, $6, $7)`
	return tx.exec(ctx, "hold mail", q, held.AgentID, tx.ownerID, held.KeyDigest, held.ChatID, held.AnsweredSeq, held.Text, held.Files)
}

func (tx *Tx) DeleteHeldMail(ctx context.Context, held HeldMail) error {
	return tx.exec(ctx, "delete held mail", `DELETE FROM held_mails WHERE agent_id = $1 AND position = $2`, held.AgentID, held.Position)
}
