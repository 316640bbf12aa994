package mirror

import (
	"context"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// batch is one write under way. What is costly row by row, it gathers and does at the end.
type batch struct {
	ctx  context.Context
	tx   *sqlite.Tx
	now  int64
	self string

	resolved  map[Address]string
	heard     map[string]sighting
	unindexed map[int64]indexEntry
}

func runBatch(ctx context.Context, tx *sqlite.Tx, now int64, fn func(*batch) error) (err error) {
	b := &batch{ctx: ctx, tx: tx, now: now, resolved: map[Address]string{}, heard: map[string]sighting{},
		unindexed: map[int64]indexEntry{}}
	if b.self, err = meta(ctx, tx, keySelf); err != nil {
		return err
	}
	if err := fn(b); err != nil {
		return err
	}
	if err := b.saveSightings(); err != nil {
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

// erase runs a statement that may remove text, and notes for the scrub if it did.
func (b *batch) erase(query string, args ...any) error {
	changed, err := b.count(query, args...)
	if err != nil || changed == 0 {
		return err
	}
	return b.noteResidue()
}

// noteResidue tells the scrub that removed text may linger in free space, the log or the spool.
func (b *batch) noteResidue() error {
	return b.exec(`INSERT INTO meta VALUES ($1, 1), ($2, 1) ON CONFLICT DO UPDATE SET value = value + 1`, keyResidue, keyVacuumWanted)
}
