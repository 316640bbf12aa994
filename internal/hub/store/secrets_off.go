package store

import (
	"context"
	"fmt"
	"strings"
)

// offPrefix, before a stored digest, turns its secret off: no look-up finds it,
// and nothing is delivered to its holder. It can still be revoked or replaced.
const offPrefix = "off:"

// isOff, after a digest column's name, is the SQL condition that its secret is off.
const isOff = ` LIKE '` + offPrefix + `%'`

// KeyIsOff reports whether the agent's key waits to be turned on after a restore.
func (a Agent) KeyIsOff() bool { return strings.HasPrefix(a.KeyDigest, offPrefix) }

// turnSecretsOff turns off every key and credential, until their owner has looked
// through them. It is for a restore that cannot know what was revoked since the backup.
func (tx *Tx) turnSecretsOff(ctx context.Context) error {
	for _, statement := range []string{
		`DELETE FROM credentials WHERE kind = 'link'`,
		`UPDATE credentials SET digest = '` + offPrefix + `' || digest WHERE digest NOT` + isOff,
		`UPDATE agents SET key_digest = '` + offPrefix + `' || key_digest WHERE key_digest NOT` + isOff,
		// A held mail is dropped unless its digest matches its agent's, so it gets the prefix too.
		`UPDATE held_mails SET key_digest = '` + offPrefix + `' || key_digest WHERE key_digest NOT` + isOff,
	} {
		if err := tx.exec(ctx, "turn secrets off", statement); err != nil {
			return err
		}
	}
	return nil
}

// SecretsOff counts what waits to be turned on after a restore.
type SecretsOff struct {
	Keys        int `json:"agent_keys"`
	Credentials int `json:"credentials"`
}

func (s SecretsOff) String() string {
	return fmt.Sprintf("agent keys: %d; tokens and sign-ins: %d", s.Keys, s.Credentials)
}

// SecretsOff counts one owner's secrets that are off, or everyone's if ownerID is empty.
func (r Reader) SecretsOff(ctx context.Context, ownerID string) (SecretsOff, error) {
	const q = `SELECT (SELECT count(*) FROM agents WHERE $1 IN ('', owner_id) AND key_digest` + isOff + `),
		(SELECT count(*) FROM credentials WHERE $1 IN ('', owner_id) AND digest` + isOff + `)`
	return one(ctx, r.q, "count secrets that are off", func(s *SecretsOff) []any { return []any{&s.Keys, &s.Credentials} }, q, ownerID)
}

// TurnSecretsOn turns on the owner's secrets that are off, and says how many they were.
func (tx *Tx) TurnSecretsOn(ctx context.Context) (SecretsOff, error) {
	wereOff, err := tx.SecretsOff(ctx, tx.ownerID)
	if err != nil {
		return wereOff, err
	}
	agentIDs, err := all(ctx, tx.db, "list agents", scanString, `SELECT id FROM agents WHERE owner_id = $1 AND key_digest`+isOff, tx.ownerID)
	if err != nil {
		return wereOff, err
	}
	for _, id := range agentIDs {
		if _, err := tx.addEvent(ctx, EventAgent, id); err != nil {
			return wereOff, err
		}
	}
	for _, statement := range []string{
		`UPDATE credentials SET digest = replace(digest, '` + offPrefix + `', '') WHERE owner_id = $1 AND digest` + isOff,
		`UPDATE agents SET key_digest = replace(key_digest, '` + offPrefix + `', '') WHERE owner_id = $1 AND key_digest` + isOff,
		`UPDATE held_mails SET key_digest = replace(key_digest, '` + offPrefix + `', '') WHERE owner_id = $1`,
		// While the keys were off, [Tx.EndMailTokens] may have ended their mail addresses.
		`UPDATE mail_tokens SET ended_at = 0 WHERE owner_id = $1 AND key_digest IN (SELECT key_digest FROM agents WHERE owner_id = $1)`,
	} {
		if err := tx.exec(ctx, "turn secrets on", statement, tx.ownerID); err != nil {
			return wereOff, err
		}
	}
	return wereOff, nil
}

// HasMailOff reports whether any agent that has a mail address has its key off.
func (r Reader) HasMailOff(ctx context.Context) (bool, error) {
	const q = `SELECT 1 FROM agents a WHERE key_digest` + isOff + ` AND EXISTS (SELECT 1 FROM mail_tokens t WHERE t.agent_id = a.id) LIMIT 1`
	return exists(ctx, r.q, "look for agents whose mail is off", q)
}
