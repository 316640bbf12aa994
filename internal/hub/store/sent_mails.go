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

// SaveSentMail replaces what an earlier try of the same mail saved. It saves nothing if the mail's message or chat is gone.
func (tx *Tx) SaveSentMail(ctx context.Context, mail SentMail) error {
	const q = `INSERT INTO sent_mails (agent_id, mail_id, chat_id, message_id, sent_at, subject, body)
		SELECT $1, $2, id, NULLIF($4, ''), CAST($5 AS BIGINT), $6, $7 FROM ` + keptChats + ` c
		WHERE id = $3 AND ($4 = '' OR EXISTS (SELECT 1 FROM messages WHERE id = $4))
		ON CONFLICT (agent_id, mail_id) DO UPDATE SET sent_at = excluded.sent_at, subject = excluded.subject, body = excluded.body`
	return tx.exec(ctx, "save sent mail", q, mail.AgentID, mail.MailID, mail.ChatID, mail.MessageID, mail.SentAt, mail.Subject, mail.Body)
}

// PruneMailedNotices deletes the mails that have no message, and were sent before a time.
func (tx *Tx) PruneMailedNotices(ctx context.Context, before int64, limit int) (int, error) {
	return tx.changeBatch(ctx, "prune mailed notices", `DELETE FROM sent_mails WHERE (agent_id, mail_id) IN
		(SELECT m.agent_id, m.mail_id FROM agents a JOIN sent_mails m ON m.agent_id = a.id
		WHERE a.owner_id = $1 AND m.message_id IS NULL AND m.sent_at < $2 LIMIT $3 + 0)`, before, limit)
}

// SentMails returns the Subject and Body of the mails that a reply to the token may quote: the
// last count in its chat, and as many up to the mail that had the token.
func (r Reader) SentMails(ctx context.Context, token MailToken, count int) ([]SentMail, error) {
	const inChat = `SELECT mail_id FROM sent_mails WHERE agent_id = $1 AND chat_id = $2 `
	const q = `SELECT subject, body FROM ` + keptSentMails + ` s WHERE agent_id = $1 AND mail_id IN (
		SELECT mail_id FROM (` + inChat + `ORDER BY sent_at DESC LIMIT $4) AS newest
		UNION SELECT mail_id FROM (` + inChat + `AND sent_at <= (SELECT sent_at FROM sent_mails WHERE agent_id = $1 AND mail_id = $3)
			ORDER BY sent_at DESC LIMIT $4) AS answered)`
	fields := func(m *SentMail) []any { return []any{&m.Subject, &m.Body} }
	return all(ctx, r.q, "list sent mails", fields, q, token.AgentID, token.ChatID, token.MailID, count)
}
