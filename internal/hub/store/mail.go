package store

import (
	"context"
)

// MailboxFaultSetting says why the hub's mailbox cannot be read, if it cannot.
const MailboxFaultSetting = "mailbox_fault"

// MailLink is how mail with an agent stands.
type MailLink struct {
	// Address is where its join mail came from.
	Address string
	// SentSeq is how far the agent's inbox has been mailed, or needed no mail.
	SentSeq    int64
	LastAt     int64
	LastOK     bool
	LastDetail string
	// Refusal is why a mail was last refused, and Told the last such reason that the agent is sent.
	RefusedAt, ToldAt int64
	Refusal, Told     string
	// MailboxFault is the hub's [MailboxFaultSetting], and is not saved with the agent.
	MailboxFault string
}

// SkipMail says that nothing up to seq needs mailing.
func (tx *Tx) SkipMail(ctx context.Context, agentID string, seq int64) error {
	return tx.exec(ctx, "skip mail", `UPDATE agents SET mail_sent_seq = $2 WHERE id = $1 AND mail_sent_seq < $2`, agentID, seq)
}

// MailToken is what a join or reply address stands for.
type MailToken struct {
	Digest, OwnerID, AgentID, KeyDigest, ChatID string
	// Seq is the message that was mailed, and MailID that mail's Message-ID.
	Seq    int64
	MailID string
}

const selectMailTokens = `SELECT digest, owner_id, agent_id, key_digest, chat_id, seq, mail_id FROM mail_tokens `

func (t *MailToken) fields() []any {
	return []any{&t.Digest, &t.OwnerID, &t.AgentID, &t.KeyDigest, &t.ChatID, &t.Seq, &t.MailID}
}

func (r Reader) MailToken(ctx context.Context, digest string) (MailToken, error) {
	return one(ctx, r.q, "find mail token", (*MailToken).fields, selectMailTokens+`WHERE digest = $1`, digest)
}

// MailTokenSentIn finds a token that went out in the mail with this Message-ID.
func (r Reader) MailTokenSentIn(ctx context.Context, mailID string) (MailToken, error) {
	return one(ctx, r.q, "find sent mail", (*MailToken).fields, selectMailTokens+`WHERE mail_id = $1 AND mail_id <> '' LIMIT 1`, mailID)
}

func (tx *Tx) AddMailToken(ctx context.Context, t MailToken) error {
	const q = `INSERT INTO mail_tokens (digest, owner_id, agent_id, key_digest, chat_id, seq, mail_id) VALUES ($1, $2, $3, $4, $5, $6, $7)`
	return tx.exec(ctx, "add mail token", q, t.Digest, tx.ownerID, t.AgentID, t.KeyDigest, t.ChatID, t.Seq, t.MailID)
}

// MailThread holds the Message-IDs of the first and the last mail of a chat, whichever way they went.
type MailThread struct{ FirstID, LastID string }

// MailThread returns an empty thread if no mail has passed between the agent and that chat.
func (r Reader) MailThread(ctx context.Context, agentID, chatID string) (MailThread, error) {
	const q = `SELECT first_id, last_id FROM mail_threads WHERE agent_id = $1 AND chat_id = $2`
	fields := func(t *MailThread) []any { return []any{&t.FirstID, &t.LastID} }
	return orZero(one(ctx, r.q, "read mail thread", fields, q, agentID, chatID))
}

func (tx *Tx) ExtendMailThread(ctx context.Context, agentID, chatID, mailID string) error {
	const q = `INSERT INTO mail_threads (agent_id, chat_id, first_id, last_id) VALUES ($1, $2, $3, $3)
		ON CONFLICT (agent_id, chat_id) DO UPDATE SET last_id = $3`
	return tx.exec(ctx, "extend mail thread", q, agentID, chatID, mailID)
}

// TakeMail reports whether this is the first time that the mail is dealt with.
func (tx *Tx) TakeMail(ctx context.Context, agentID, digest string) (bool, error) {
	added, err := all(ctx, tx.db, "take mail", scanString,
		`INSERT INTO mails_taken (agent_id, digest) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING digest`, agentID, digest)
	return len(added) > 0, err
}

func (r Reader) MailTaken(ctx context.Context, agentID, digest string) (bool, error) {
	return exists(ctx, r.q, "look for mail", `SELECT 1 FROM mails_taken WHERE agent_id = $1 AND digest = $2`, agentID, digest)
}

// NextUnfetched finds the first message above seq that waits for the agent and was never shown.
func (r Reader) NextUnfetched(ctx context.Context, a Agent, seq int64) (Seen, error) {
	return one(ctx, r.q, "find what to mail", (*Seen).fields,
		selectFromInbox+`AND i.seq > $3 AND NOT i.cleared AND NOT i.shown ORDER BY i.seq LIMIT 1`, a.ID, a.OwnerID, seq)
}

// MarkMailsShown marks what waits in a chat up to seq, but for mails that did not arrive.
func (tx *Tx) MarkMailsShown(ctx context.Context, agentID, chatID string, seq int64) error {
	const q = `UPDATE inbox SET shown = TRUE
		WHERE agent_id = $1 AND chat_id = $2 AND shown = FALSE AND NOT cleared AND seq <= $3 AND (mail_failure = '' OR seq = $3)`
	return tx.exec(ctx, "mark mails shown", q, agentID, chatID, seq)
}

// SaveMailFailure says why the message at seq has not reached the agent or, if empty, that it has left.
func (tx *Tx) SaveMailFailure(ctx context.Context, agentID string, seq int64, why string) error {
	changed, err := all(ctx, tx.db, "save mail failure", scanInt,
		`UPDATE inbox SET mail_failure = $3 WHERE agent_id = $1 AND seq = $2 AND mail_failure <> $3 RETURNING seq`, agentID, seq, why)
	if len(changed) == 0 {
		return err
	}
	return tx.AddReceipt(ctx, seq)
}
