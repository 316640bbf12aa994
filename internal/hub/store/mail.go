package store

// This file stores what the mail channel knows: the tokens in its addresses, its threads, and the mails that it has dealt with.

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
	SentSeq int64
	// These say how the last mail to the agent went.
	LastAt     int64
	LastOK     bool
	LastDetail string
	// Refusal is why a mail from the agent was last refused, at RefusedAt.
	Refusal   string
	RefusedAt int64
	// Told is the last refusal that was mailed back to the agent, at ToldAt.
	Told   string
	ToldAt int64
	// MailboxFault is the hub's [MailboxFaultSetting], and is not saved with the agent.
	MailboxFault string
}

// SkipMail says that nothing up to seq needs mailing.
func (tx *Tx) SkipMail(ctx context.Context, agentID string, seq int64) error {
	return tx.exec(ctx, "skip mail", `UPDATE agents SET mail_sent_seq = $2 WHERE id = $1 AND mail_sent_seq < $2`, agentID, seq)
}

// MailToken is what a join or reply address stands for.
type MailToken struct {
	// KeyDigest is that of the agent's key when the token was made. The token ends with that key.
	Digest, OwnerID, AgentID, KeyDigest, ChatID string
	// Seq is the message that was mailed, and MailID that mail's Message-ID.
	Seq    int64
	MailID string
}

const selectMailTokens = `SELECT digest, owner_id, agent_id, key_digest, chat_id, seq, mail_id FROM ` + keptMailTokens + ` t `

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

func (tx *Tx) AddMailToken(ctx context.Context, token MailToken) error {
	const q = `INSERT INTO mail_tokens (digest, owner_id, agent_id, key_digest, chat_id, seq, mail_id) VALUES ($1, $2, $3, $4, $5, $6, $7)`
	return tx.exec(ctx, "add mail token", q, token.Digest, tx.ownerID, token.AgentID, token.KeyDigest, token.ChatID, token.Seq, token.MailID)
}

// MailThread holds the Message-IDs of the first and the last mail of a chat, whichever way they went.
type MailThread struct{ FirstID, LastID string }

// MailThread returns an empty thread if no mail has passed between the agent and that chat.
func (r Reader) MailThread(ctx context.Context, agentID, chatID string) (MailThread, error) {
	const q = `SELECT first_id, last_id FROM mail_threads WHERE agent_id = $1 AND chat_id = $2`
	fields := func(t *MailThread) []any { return []any{&t.FirstID, &t.LastID} }
	return orZero(one(ctx, r.q, "read mail thread", fields, q, agentID, chatID))
}

// ExtendMailThread makes mailID the last mail of a thread, and also the first if there was none.
func (tx *Tx) ExtendMailThread(ctx context.Context, agentID, chatID, mailID string) error {
	const q = `INSERT INTO mail_threads (agent_id, chat_id, first_id, last_id) VALUES ($1, $2, $3, $3)
		ON CONFLICT (agent_id, chat_id) DO UPDATE SET last_id = $3`
	return tx.exec(ctx, "extend mail thread", q, agentID, chatID, mailID)
}

// TakeMail records that the mail with this digest is dealt with, and reports whether that is the first time.
func (tx *Tx) TakeMail(ctx context.Context, agentID, digest string) (bool, error) {
	added, err := all(ctx, tx.db, "take mail", scanString,
		`INSERT INTO mails_taken (agent_id, digest) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING digest`, agentID, digest)
	return len(added) > 0, err
}

// MailTaken reports whether [Tx.TakeMail] has recorded this digest.
func (r Reader) MailTaken(ctx context.Context, agentID, digest string) (bool, error) {
	return exists(ctx, r.q, "look for mail", `SELECT 1 FROM mails_taken WHERE agent_id = $1 AND digest = $2`, agentID, digest)
}

// Unfetched finds the message at seq, if it waits for the agent and was never shown.
func (r Reader) Unfetched(ctx context.Context, agent Agent, seq int64) (Seen, error) {
	return one(ctx, r.q, "find what to mail again", (*Seen).fields,
		selectFromInbox+`AND i.seq = $3 AND NOT i.cleared AND NOT i.shown`, agent.ID, agent.OwnerID, seq)
}

// MarkMailsShown marks as shown what waits in a chat up to seq. It skips earlier messages whose mail did not arrive.
func (tx *Tx) MarkMailsShown(ctx context.Context, agentID, chatID string, seq int64) error {
	// Naming both values of expects_reply, and "seq + 0", fit the query to the index that waiting.go describes.
	const q = `UPDATE inbox SET shown = TRUE
		WHERE agent_id = $1 AND chat_id = $2 AND shown = FALSE AND NOT cleared
		AND expects_reply IN (FALSE, TRUE) AND seq + 0 <= $3 AND (mail_failure = '' OR seq = $3)`
	return tx.exec(ctx, "mark mails shown", q, agentID, chatID, seq)
}

// SaveMailFailure stores why the message at seq has not reached the agent. An empty why says that its mail has left.
func (tx *Tx) SaveMailFailure(ctx context.Context, agentID string, seq int64, why string) error {
	changed, err := all(ctx, tx.db, "save mail failure", scanInt,
		`UPDATE inbox SET mail_failure = $3 WHERE agent_id = $1 AND seq = $2 AND mail_failure <> $3 RETURNING seq`, agentID, seq, why)
	if err != nil {
		return err
	}
	if len(changed) == 0 {
		return nil // The owner has nothing new to see.
	}
	_, err = tx.AddReceipt(ctx, seq, agentID)
	return err
}
