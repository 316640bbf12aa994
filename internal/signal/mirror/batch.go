package mirror

import (
	"context"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// batch is one write transaction. It gathers the updates that would be costly
// message by message, and makes them at the end.
type batch struct {
	ctx context.Context
	tx  *sqlite.Tx
	now int64
	// self is the account's uuid, or "" before [Mirror.Claim].
	self string
	// attachmentsDir is [Options.AttachmentsDir].
	attachmentsDir string

	// resolved caches [batch.resolve].
	resolved map[Address]string
	// senders holds, by [Person.ID], what [batch.saveSenders] has yet to write.
	senders map[string]datedName
	// unindexed holds, by row id, what [batch.saveIndex] has yet to write.
	unindexed map[int64]indexEntry
}

// runBatch calls fn with a batch on tx, and then writes what that has gathered.
func (m *Mirror) runBatch(ctx context.Context, tx *sqlite.Tx, fn func(*batch) error) error {
	self, err := meta(ctx, tx, keySelf)
	if err != nil {
		return err
	}
	b := &batch{
		ctx: ctx, tx: tx, now: m.now(), self: self, attachmentsDir: m.options.AttachmentsDir,
		resolved: map[Address]string{}, senders: map[string]datedName{}, unindexed: map[int64]indexEntry{},
	}
	if err := fn(b); err != nil {
		return err
	}
	if err := b.saveSenders(); err != nil {
		return err
	}
	return b.saveIndex()
}

// count runs a statement and returns how many rows it changed.
func (b *batch) count(query string, args ...any) (int64, error) {
	result, err := b.tx.ExecContext(b.ctx, query, args...)
	if err != nil {
		return 0, fmt.Errorf("write to the mirror: %w", err)
	}
	return result.RowsAffected()
}

func (b *batch) exec(query string, args ...any) error {
	_, err := b.count(query, args...)
	return err
}

// execAll runs statements that take the same arguments.
func (b *batch) execAll(queries []string, args ...any) error {
	for _, query := range queries {
		if err := b.exec(query, args...); err != nil {
			return err
		}
	}
	return nil
}

// erase runs a statement that may remove text, and tells the scrub if it did.
func (b *batch) erase(query string, args ...any) error {
	changed, err := b.count(query, args...)
	if err != nil {
		return err
	}
	if changed == 0 {
		return nil
	}
	return b.recordResidue()
}

// recordResidue tells the scrub that there may be residue: copies of removed
// text in the file's free space, in its write-ahead log or in the spool.
func (b *batch) recordResidue() error {
	return b.exec(`INSERT INTO meta VALUES ($1, 1), ($2, 1) ON CONFLICT DO UPDATE SET value = value + 1`, keyResidue, keyVacuumWanted)
}
