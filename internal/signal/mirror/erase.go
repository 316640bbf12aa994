package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

const (
	// A vacuum waits at least vacuumPause after the last, and vacuumShare times as long as that took.
	vacuumPause = 10 * time.Minute
	vacuumShare = 200
	// rewritePages of the index take about a tenth of a second.
	rewritePages = 500
)

// deleteFiles deletes the attachments that were given up, and that no other message needs.
func (m *Mirror) deleteFiles(ctx context.Context) error {
	var failed error
	err := m.writeQuietly(ctx, func(b *batch) error {
		ids, err := all(ctx, b.tx, column[string], `SELECT id FROM files f WHERE message = 0
			AND NOT EXISTS (SELECT 1 FROM files WHERE id = f.id AND message <> 0)`)
		if err != nil {
			return err
		}
		var again []string
		for _, id := range ids {
			if err := m.deleteFile(id); err != nil {
				failed, again = err, append(again, id)
			}
		}
		return b.exec(`DELETE FROM files WHERE message = 0 AND id NOT IN (SELECT value FROM json_each($1))`, jsonList(again))
	})
	return errors.Join(err, failed)
}

const maxFileName = 255

func (m *Mirror) deleteFile(id string) error {
	if m.options.AttachmentsDir == "" || id == "." || len(id) > maxFileName || id != search.OneLine(id) || id != filepath.Base(id) || !filepath.IsLocal(id) {
		return nil
	}
	if err := os.Remove(filepath.Join(m.options.AttachmentsDir, id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		// Without the file's name, since this reaches the log.
		return fmt.Errorf("delete an attachment in %s: %w", m.options.AttachmentsDir, errors.Unwrap(err))
	}
	return nil
}

// eraseResidue clears the log and free space of removed text. It says whether
// there was any, and how long it may be until it is called again.
func (m *Mirror) eraseResidue(ctx context.Context) (removed bool, wait time.Duration, err error) {
	wait, vacuumErr := m.vacuumIfDue(ctx)
	residue, err := metaNumber(ctx, m.db, keyResidue)
	if err != nil {
		return false, 0, err
	}
	logWanted, err := metaNumber(ctx, m.db, keyLogWanted)
	if err != nil || residue+logWanted == 0 {
		return false, wait, errors.Join(vacuumErr, err)
	}
	emptied, err := m.db.EmptyLog(ctx)
	if err != nil || !emptied {
		return residue > 0, scrubRetry, errors.Join(vacuumErr, err)
	}
	return residue > 0, wait, errors.Join(vacuumErr, m.writeQuietly(ctx, func(b *batch) error {
		return errors.Join(b.settle(keyResidue, residue), b.setMetaNumber(keyLogWanted, 0))
	}))
}

// vacuumIfDue is needed because SQLite leaves copies of rows behind when it rearranges a page.
func (m *Mirror) vacuumIfDue(ctx context.Context) (wait time.Duration, err error) {
	wanted, err := metaNumber(ctx, m.db, keyVacuumWanted)
	if err != nil || wanted == 0 {
		return scrubIdle, err
	}
	after, err := metaNumber(ctx, m.db, keyVacuumAfter)
	if wait := time.Duration(after-m.now()) * time.Millisecond; err != nil || wait > 0 {
		return min(wait, scrubIdle), err
	}
	start := m.options.Now()
	vacuumErr := m.rewriteIndex(ctx)
	if vacuumErr == nil {
		vacuumErr = m.db.Vacuum(ctx)
	}
	if vacuumErr != nil {
		wanted, vacuumErr = 0, fmt.Errorf("compact the mirror, which needs twice its size in free space: %w", vacuumErr)
	}
	end := m.options.Now()
	return scrubIdle, errors.Join(vacuumErr, m.writeQuietly(ctx, func(b *batch) error {
		return errors.Join(b.settle(keyVacuumWanted, wanted), b.setMetaNumber(keyLogWanted, 1),
			b.setMetaNumber(keyVacuumAfter, end.Add(max(vacuumPause, vacuumShare*end.Sub(start))).UnixMilli()))
	}))
}

// rewriteIndex drops the grams that FTS5 keeps as keys to its pages, even after a secure delete.
// It goes in steps, so that other writes and a stop need not wait.
func (m *Mirror) rewriteIndex(ctx context.Context) error {
	const merge = `INSERT INTO search (search, rank) VALUES ('merge', $1)`
	err := m.writeQuietly(ctx, func(b *batch) error {
		// FTS5 leaves an index in one piece alone, so a row of no message makes a second.
		// A negative count starts a merge of all pieces.
		return errors.Join(b.exec(`INSERT INTO search (rowid, grams) VALUES ($1, 'nomessage')`, noMessage), b.exec(merge, -rewritePages))
	})
	for working := true; working && err == nil; {
		err = m.writeQuietly(ctx, func(b *batch) error {
			before, beforeErr := value[int64](ctx, b.tx, `SELECT total_changes()`)
			mergeErr := b.exec(merge, rewritePages)
			after, afterErr := value[int64](ctx, b.tx, `SELECT total_changes()`)
			working = after-before > 1
			return errors.Join(beforeErr, mergeErr, afterErr)
		})
	}
	return err
}

// settle takes the removals that were dealt with off a counter, and leaves any that came meanwhile.
func (b *batch) settle(counter string, dealtWith int64) error {
	return b.exec(`UPDATE meta SET value = max(0, value - $2) WHERE key = $1`, counter, dealtWith)
}
