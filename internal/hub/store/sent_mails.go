package store

// This file stores what the hub mailed, and reads what an agent's reply may quote.

import "context"

// SentMail is the text of one mail to an agent.
type SentMail struct {
	// MessageID is empty for a notice that is only mailed.
	AgentID, MailID, ChatID, MessageID string
	SentAt                             int64
	Subject, Body                      string
}

// SaveSentMail replaces what an earlier try of the same mail saved. A mail whose message is gone counts as a notice.
func (tx *Tx) SaveSentMail(ctx context.Context, mail SentMail) error {
	const q = `INSERT INTO sent_mails (agent_id, mail_id, chat_id, message_id, sent_at, subject, body)
		VALUES ($1, $2, $3, (SELECT id FROM messages WHERE id = $4), $5, $6, $7)
		ON CONFLICT (agent_id, mail_id) DO UPDATE SET sent_at = $5, subject = $6, body = $7`
	return tx.exec(ctx, "save sent mail", q, mail.AgentID, mail.MailID, mail.ChatID, mail.MessageID, mail.SentAt, mail.Subject, mail.Body)
}

// ForgetMailedNotices removes the agent's mails that have no message, and were sent before a time.
func (tx *Tx) ForgetMailedNotices(ctx context.Context, agentID string, before int64) error {
	const q = `DELETE FROM sent_mails WHERE message_id IS NULL AND agent_id = $1 AND sent_at < $2`
	return tx.exec(ctx, "forget mailed notices", q, agentID, before)
}

// SentMails returns the Subject and Body of the mails that a reply to the token may quote: the
// last count in its chat, and as many up to the mail that had the token.
func (r Reader) SentMails(ctx context.Context, token MailToken, count int) ([]SentMail, error) {
	const inChat = `SELECT mail_id FROM sent_mails WHERE agent_id = $1 AND chat_id = $2 `
	const q = `SELECT subject, body FROM sent_mails WHERE agent_id = $1 AND mail_id IN (
		SELECT mail_id FROM (` + inChat + `ORDER BY sent_at DESC LIMIT $4) AS newest
		UNION SELECT mail_id FROM (` + inChat + `AND sent_at <= (SELECT sent_at FROM sent_mails WHERE agent_id = $1 AND mail_id = $3)
			ORDER BY sent_at DESC LIMIT $4) AS answered)`
	fields := func(m *SentMail) []any { return []any{&m.Subject, &m.Body} }
	return all(ctx, r.q, "list sent mails", fields, q, token.AgentID, token.ChatID, token.MailID, count)
}

// LastTextsOf returns the last count texts that the token's agent posted in the token's chat.
func (r Reader) LastTextsOf(ctx context.Context, token MailToken, count int) ([]string, error) {
	const q = `SELECT text FROM messages WHERE agent_id = $1 AND agent_id <> '' AND chat_id = $2 ORDER BY sent_at DESC LIMIT $3`
	return all(ctx, r.q, "list an agent's texts", scanString, q, token.AgentID, token.ChatID, count)
}
