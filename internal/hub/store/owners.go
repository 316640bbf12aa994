package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Owner is a person. Seq is the last number drawn from their sequence.
type Owner struct {
	ID, Name, Instructions string
	Seq                    int64
	// AwayAt and BackAt are when they last said that they were away, or back. At most one is set.
	AwayAt, BackAt int64
}

const selectOwners = `SELECT id, name, instructions, seq, away_at, back_at FROM owners `

func (o *Owner) fields() []any {
	return []any{&o.ID, &o.Name, &o.Instructions, &o.Seq, &o.AwayAt, &o.BackAt}
}

func (r Reader) Owner(ctx context.Context, id string) (Owner, error) {
	return one(ctx, r.q, "read owner", (*Owner).fields, selectOwners+`WHERE id = $1`, id)
}

func (r Reader) OwnerByName(ctx context.Context, name string) (Owner, error) {
	return one(ctx, r.q, "find owner", (*Owner).fields, selectOwners+`WHERE name_key = $1`, text.FoldName(name))
}

// Sequence is the last number drawn from an owner's sequence. The last restore
// skipped the numbers between JumpedFrom and JumpedTo.
type Sequence struct{ Last, JumpedFrom, JumpedTo int64 }

func (r Reader) Sequence(ctx context.Context, ownerID string) (Sequence, error) {
	return one(ctx, r.q, "read sequence", func(s *Sequence) []any { return []any{&s.Last, &s.JumpedFrom, &s.JumpedTo} },
		`SELECT seq, jumped_from, jumped_to FROM owners WHERE id = $1`, ownerID)
}

// Owners lists everyone, in no order.
func (r Reader) Owners(ctx context.Context) ([]Owner, error) {
	return all(ctx, r.q, "list owners", (*Owner).fields, selectOwners)
}

// UpdateOwners runs fn under the lock on the set of owners and their names.
func (s *Store) UpdateOwners(ctx context.Context, fn func(*Tx) error) error {
	return s.write(ctx, sqlite.Durable, func(tx *Tx) error {
		if err := s.engine.lockHub(ctx, tx.db); err != nil {
			return err
		}
		return fn(tx)
	})
}

// SaveOwner adds an owner or changes their name and instructions.
// Call it inside [Store.UpdateOwners].
func (tx *Tx) SaveOwner(ctx context.Context, owner Owner) error {
	const q = `INSERT INTO owners (id, name, name_key, instructions) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, name_key = excluded.name_key, instructions = excluded.instructions`
	return tx.exec(ctx, "save owner", q, owner.ID, owner.Name, text.FoldName(owner.Name), owner.Instructions)
}

// SavePresence stores an owner's AwayAt and BackAt.
func (tx *Tx) SavePresence(ctx context.Context, owner Owner) error {
	return tx.exec(ctx, "save presence", `UPDATE owners SET away_at = $2, back_at = $3 WHERE id = $1`, owner.ID, owner.AwayAt, owner.BackAt)
}
