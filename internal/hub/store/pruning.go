package store

import "context"

// This file deletes bookkeeping that is no longer needed. Each method changes at
// most limit of the owner's rows, so that it holds their lock only briefly, and
// returns how many it changed.

// PruneEvents looks at the first limit events with after < seq <= upTo. It deletes all but those
// of stored messages that a bridge has yet to look at. last is the highest seq that it looked at.
func (tx *Tx) PruneEvents(ctx context.Context, after, upTo int64, limit int) (lookedAt int, last int64, err error) {
	seqs, err := all(ctx, tx.db, "list old events", scanInt,
		`SELECT seq FROM events WHERE owner_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT $4 + 0`, tx.ownerID, after, upTo, limit)
	if err != nil {
		return 0, 0, err
	}
	if len(seqs) == 0 {
		return 0, 0, nil
	}
	last = seqs[len(seqs)-1]
	const q = `DELETE FROM events WHERE owner_id = $1 AND seq > $2 AND seq <= $3
		AND NOT (kind = 'message' AND EXISTS (SELECT 1 FROM bridges b WHERE b.owner_id = $1 AND b.seq < events.seq)
			AND EXISTS (SELECT 1 FROM messages m WHERE m.id = events.subject_id))`
	return len(seqs), last, tx.exec(ctx, "prune events", q, tx.ownerID, after, last)
}

// PrunePlaces deletes the [Place] of each message or request that was removed before a time.
func (tx *Tx) PrunePlaces(ctx context.Context, before int64, limit int) (int, error) {
	return tx.changeBatch(ctx, "prune places", `DELETE FROM places WHERE id IN
		(SELECT id FROM places WHERE owner_id = $1 AND removed_at < $2 LIMIT $3 + 0)`, before, limit)
}

// PruneCredentials deletes the credentials that have expired by now, with their push subscriptions.
func (tx *Tx) PruneCredentials(ctx context.Context, now int64, limit int) (int, error) {
	return tx.changeBatch(ctx, "prune credentials", `DELETE FROM credentials WHERE id IN
		(SELECT id FROM credentials WHERE owner_id = $1 AND expires_at <> 0 AND expires_at <= $2 LIMIT $3 + 0)`, now, limit)
}

// EndMailTokens marks as ended the mail tokens whose agent no longer has the key that they were made for.
func (tx *Tx) EndMailTokens(ctx context.Context, now int64, limit int) (int, error) {
	// The index serves < and >, where <> would read every token of the present key.
	const whoseKeyIs = `SELECT t.digest FROM agents a JOIN mail_tokens t ON t.agent_id = a.id WHERE a.owner_id = $1 AND t.ended_at = 0 AND t.key_digest `
	return tx.changeBatch(ctx, "end mail tokens", `UPDATE mail_tokens SET ended_at = $2 WHERE digest IN
		(`+whoseKeyIs+`< coalesce(a.key_digest, '') UNION ALL `+whoseKeyIs+`> coalesce(a.key_digest, '') LIMIT $3 + 0)`, now, limit)
}

// PruneMailTokens deletes the mail tokens that were ended before a time.
func (tx *Tx) PruneMailTokens(ctx context.Context, before int64, limit int) (int, error) {
	return tx.changeBatch(ctx, "prune mail tokens", `DELETE FROM mail_tokens WHERE digest IN
		(SELECT t.digest FROM agents a JOIN mail_tokens t ON t.agent_id = a.id
		WHERE a.owner_id = $1 AND t.ended_at > 0 AND t.ended_at < $2 LIMIT $3 + 0)`, before, limit)
}

// changeBatch runs a statement that takes the owner as $1, a time as $2 and a
// limit as $3, and returns how many rows it changed.
func (tx *Tx) changeBatch(ctx context.Context, what, statement string, at int64, limit int) (int, error) {
	rows, err := all(ctx, tx.db, what, scanInt, statement+` RETURNING 1`, tx.ownerID, at, limit)
	return len(rows), err
}
