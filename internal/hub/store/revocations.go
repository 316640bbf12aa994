package store

import (
	"context"
	"maps"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// Each statement that ends a secret calls [Tx.noteRevoked], and the commit waits
// until the record has it. A mail address needs no entry, as it ends with its agent's key.

// noteRevoked takes digests, and passes over empty ones.
func (tx *Tx) noteRevoked(digests ...string) {
	for _, digest := range digests {
		tx.noteSecret(digest, true)
	}
}

// noteReissued is for a wake link or push subscription, which can come back after it was revoked.
func (tx *Tx) noteReissued(digest string) { tx.noteSecret(digest, false) }

func (tx *Tx) noteSecret(digest string, revoked bool) {
	if digest == "" {
		return
	}
	if tx.secrets == nil {
		tx.secrets = record.Changes{}
	}
	tx.secrets[strings.TrimPrefix(digest, offPrefix)] = revoked
}

// recordRevocations comes just before the commit. If the commit then fails, the
// secrets end at the next start, which is safer than the other way round.
func (at site) recordRevocations(ctx context.Context, tx *Tx) error {
	if len(tx.secrets) == 0 {
		return nil
	}
	l, err := tx.lineage(ctx)
	if err != nil {
		return err
	}
	if l.recordID == "" {
		return nil
	}
	if err := at.folder(l).Add(l.recordID, at.place, tx.secrets); err != nil {
		return err
	}
	if adopted := at.adopt(l); adopted != l {
		return tx.saveLineage(ctx, adopted)
	}
	return nil
}

// agentSecrets are the columns of an agent that hold secrets.
type agentSecrets struct{ id, keyDigest, wakeURL, wakeKey, wakeSecret string }

const agentSecretColumns = `id, coalesce(key_digest, ''), wake_url, wake_key, wake_secret`

func (a *agentSecrets) fields() []any {
	return []any{&a.id, &a.keyDigest, &a.wakeURL, &a.wakeKey, &a.wakeSecret}
}

func (a agentSecrets) wakeDigest() string {
	if a.wakeURL == "" {
		return ""
	}
	return secret.Digest(a.wakeSecret + " " + a.wakeURL + " " + a.wakeKey)
}

// noteAgentChange comes before a is saved.
func (tx *Tx) noteAgentChange(ctx context.Context, a Agent) error {
	before, err := orZero(one(ctx, tx.db, "read agent", (*agentSecrets).fields, `SELECT `+agentSecretColumns+` FROM agents WHERE id = $1`, a.ID))
	if err != nil {
		return err
	}
	after := agentSecrets{a.ID, a.KeyDigest, a.Wake.URL, a.Wake.Key, a.Wake.Secret}
	if before.keyDigest != after.keyDigest {
		tx.noteRevoked(before.keyDigest)
	}
	if before.wakeDigest() != after.wakeDigest() {
		tx.noteRevoked(before.wakeDigest())
		tx.noteReissued(after.wakeDigest())
	}
	return nil
}

// A heldSecret is one that the database holds, with the statements that end it, which take its id.
type heldSecret struct {
	id, digest string
	endedBy    []string
}

var (
	endKey = []string{
		`UPDATE agents SET key_digest = NULL, mail_address = '' WHERE id = $1`,
		`DELETE FROM deliveries WHERE kind IN ('wake', 'mail') AND target_id = $1`,
	}
	endWakeLink = []string{
		`UPDATE agents SET wake_url = '', wake_key = '', wake_secret = '' WHERE id = $1`,
		`DELETE FROM deliveries WHERE kind = 'wake' AND target_id = $1`,
	}
	endCredential   = []string{`DELETE FROM credentials WHERE id = $1`}
	endSubscription = []string{`DELETE FROM push_subscriptions WHERE credential_id = $1`}
)

// heldSecrets lists keys and credentials. Wake links and push subscriptions count only
// after a restore: otherwise one may have come back through a replica with another record.
func (r Reader) heldSecrets(ctx context.Context, restored bool) ([]heldSecret, error) {
	credentials, err := all(ctx, r.q, "list credentials", func(c *Credential) []any { return []any{&c.ID, &c.Digest} },
		`SELECT id, digest FROM credentials`)
	if err != nil {
		return nil, err
	}
	var held []heldSecret
	for _, credential := range credentials {
		held = append(held, heldSecret{credential.ID, credential.Digest, endCredential})
	}
	agents, err := all(ctx, r.q, "list agents", (*agentSecrets).fields, `SELECT `+agentSecretColumns+` FROM agents`)
	if err != nil {
		return nil, err
	}
	for _, agent := range agents {
		held = append(held, heldSecret{agent.id, agent.keyDigest, endKey})
	}
	if !restored {
		return held, nil
	}

	for _, agent := range agents {
		held = append(held, heldSecret{agent.id, agent.wakeDigest(), endWakeLink})
	}
	subscriptions, err := all(ctx, r.q, "list push subscriptions", (*PushSubscription).fields, `SELECT `+subscriptionColumns+` FROM push_subscriptions`)
	for _, subscription := range subscriptions {
		held = append(held, heldSecret{subscription.CredentialID, subscription.digest(), endSubscription})
	}
	return held, err
}

// revokedSecrets lists what the database holds although a record within reach says that it was revoked.
func (at site) revokedSecrets(ctx context.Context, r Reader, l lineage, restored bool) ([]heldSecret, error) {
	// A hub ignores what was revoked in a copy of it that is tried out elsewhere.
	// A backup, or a database from before the record, cannot tell which is the copy.
	counts := func(place string) bool {
		if restored || l.places == "" {
			return true
		}
		return place == at.place || l.wasUsedIn(place)
	}
	revoked, err := at.own.Revoked(counts)
	if err != nil {
		return nil, err
	}
	if l.recordFolder != at.own {
		elsewhere, err := l.recordFolder.Revoked(counts)
		if err != nil {
			return nil, err
		}
		maps.Copy(revoked, elsewhere)
	}
	held, err := r.heldSecrets(ctx, restored)
	var found []heldSecret
	for _, h := range held {
		if h.digest != "" && revoked[strings.TrimPrefix(h.digest, offPrefix)] {
			found = append(found, h)
		}
	}
	return found, err
}

func (at site) endRevokedSecrets(ctx context.Context, tx *Tx, l lineage, restored bool) error {
	// A revocation that is under way is in the record, and not yet in the database. This waits for it.
	if err := tx.exec(ctx, "lock owners", `UPDATE owners SET seq = seq`); err != nil {
		return err
	}
	revoked, err := at.revokedSecrets(ctx, tx.Reader, l, restored)
	if err != nil {
		return err
	}
	for _, h := range revoked {
		for _, statement := range h.endedBy {
			if err := tx.exec(ctx, "end a revoked secret", statement, h.id); err != nil {
				return err
			}
		}
	}
	return nil
}
