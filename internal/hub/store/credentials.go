package store

import "context"

// Credential is a sign-in link, a session or an API token. Only the digest of
// its secret is stored. ExpiresAt is 0 for one that lasts until it is revoked.
type Credential struct {
	ID, OwnerID, Kind, Digest, Label string
	CreatedAt, ExpiresAt, LastUsedAt int64
}

const selectLiveCredentials = `SELECT id, owner_id, kind, digest, label, created_at, expires_at, last_used_at
	FROM credentials WHERE (expires_at = 0 OR expires_at > $1) `

func (c *Credential) fields() []any {
	return []any{&c.ID, &c.OwnerID, &c.Kind, &c.Digest, &c.Label, &c.CreatedAt, &c.ExpiresAt, &c.LastUsedAt}
}

// Credential finds a credential that has not expired by now.
func (r Reader) Credential(ctx context.Context, now int64, kind, digest string) (Credential, error) {
	return one(ctx, r.q, "find credential", (*Credential).fields,
		selectLiveCredentials+`AND digest = $2 AND kind = $3`, now, digest, kind)
}

// Credentials lists those of an owner that have not expired by now, oldest first.
func (r Reader) Credentials(ctx context.Context, now int64, ownerID string) ([]Credential, error) {
	return all(ctx, r.q, "list credentials", (*Credential).fields,
		selectLiveCredentials+`AND owner_id = $2 ORDER BY created_at`, now, ownerID)
}

// AddCredential stores a credential, and deletes the owner's expired credentials.
func (tx *Tx) AddCredential(ctx context.Context, credential Credential) error {
	const prune = `DELETE FROM credentials WHERE owner_id = $1 AND expires_at <> 0 AND expires_at <= $2`
	if err := tx.exec(ctx, "prune credentials", prune, tx.ownerID, credential.CreatedAt); err != nil {
		return err
	}
	const q = `INSERT INTO credentials (id, owner_id, kind, digest, label, created_at, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`
	return tx.exec(ctx, "add credential", q, credential.ID, tx.ownerID, credential.Kind, credential.Digest, credential.Label, credential.CreatedAt, credential.ExpiresAt)
}

// DeleteCredential revokes a credential. It returns [ErrNotFound] if that is
// already gone, so only one of two callers can use up a sign-in link.
func (tx *Tx) DeleteCredential(ctx context.Context, id string) error {
	tx.Announce(tx.ownerID)
	digest, err := one(ctx, tx.db, "delete credential", scanString,
		`DELETE FROM credentials WHERE id = $1 AND owner_id = $2 RETURNING digest`, id, tx.ownerID)
	if err != nil {
		return err
	}
	tx.trackRevoked(digest)
	return nil
}

// TouchCredential stores when a credential was last used. That time never moves back.
func (tx *Tx) TouchCredential(ctx context.Context, id string, at int64) error {
	return tx.exec(ctx, "touch credential", `UPDATE credentials SET last_used_at = $2 WHERE id = $1 AND last_used_at < $2`, id, at)
}

// DeleteCredentials deletes all of the owner's credentials of one kind.
func (tx *Tx) DeleteCredentials(ctx context.Context, kind string) error {
	digests, err := all(ctx, tx.db, "delete credentials", scanString,
		`DELETE FROM credentials WHERE owner_id = $1 AND kind = $2 RETURNING digest`, tx.ownerID, kind)
	if err != nil {
		return err
	}
	tx.trackRevoked(digests...)
	return nil
}
