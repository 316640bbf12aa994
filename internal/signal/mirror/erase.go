package mirror

// This file is the second half of a scrub. Once rows have lost their text, it
// deletes their attachments, and the copies that SQLite itself has kept.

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
	// The time between two vacuums is at least vacuumPause, and vacuumShare times as long as the last one took.
	vacuumPause = 10 * time.Minute
	vacuumShare = 200
	// pagesPerMerge is how much of the index one write rewrites. It takes about a tenth of a second.
	pagesPerMerge = 500
	maxFileName   = 255
)

// deleteUnusedFiles deletes the attachments that no message needs any more. One that cannot be deleted stays listed for the next scrub.
func (m *Mirror) deleteUnusedFiles(ctx context.Context) error {
	var lastFailure error
	err := m.writeQuietly(ctx, func(b *batch) error {
		ids, err := all(ctx, b.tx, column[string], `SELECT id FROM files f WHERE message = 0
			AND NOT EXISTS (SELECT 1 FROM files WHERE id = f.id AND message <> 0)`)
		if err != nil {
			return err
		}
		lastFailure = b.deleteStrayFiles()
		var remaining []string
		for _, id := range ids {
			if err := b.deleteFile(id); err != nil {
				lastFailure = err
				remaining = append(remaining, id)
			}
		}
		return b.exec(`DELETE FROM files WHERE message = 0 AND id NOT IN (SELECT value FROM json_each($1))`, jsonList(remaining))
	})
	return errors.Join(err, lastFailure)
}

func (b *batch) deleteFile(id string) error {
	dir := b.attachmentsDir
	if dir == "" || !isPlainFileName(id) {
		return nil
	}
	err := os.Remove(filepath.Join(dir, id))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// The error is unwrapped to drop the file's name, since it reaches the log.
		return fmt.Errorf("delete an attachment in %s: %w", dir, errors.Unwrap(err))
	}
	return nil
}

// isPlainFileName reports whether id, which came in an envelope, can only name a file within a folder.
func isPlainFileName(id string) bool {
	if id == "." || len(id) > maxFileName || id != search.OneLine(id) {
		return false
	}
	return id == filepath.Base(id) && filepath.IsLocal(id)
}

// eraseResidue clears free space and the write-ahead log of removed text. It reports
// whether text was removed since the log was last emptied, and how soon to call it again.
func (m *Mirror) eraseResidue(ctx context.Context) (removed bool, wait time.Duration, err error) {
	// The log is emptied even if the vacuum fails, as it does on a full disk.
	wait, vacuumErr := m.vacuumIfDue(ctx)
	removals, err := metaNumber(ctx, m.db, keyResidue)
	if err != nil {
		return false, wait, errors.Join(vacuumErr, err)
	}
	done, err := m.emptyLogIfWanted(ctx, removals)
	if !done {
		wait = scrubRetry
	}
	return removals > 0, wait, errors.Join(vacuumErr, err)
}

// emptyLogIfWanted empties the write-ahead log if there were removals, or a vacuum has filled it.
// done is false if a reader was in the way.
func (m *Mirror) emptyLogIfWanted(ctx context.Context, removals int64) (done bool, err error) {
	afterVacuum, err := metaNumber(ctx, m.db, keyLogWanted)
	if err != nil {
		return false, err
	}
	if removals == 0 && afterVacuum == 0 {
		return true, nil
	}
	emptied, err := m.db.EmptyLog(ctx)
	if err != nil {
		return false, err
	}
	if !emptied {
		return false, nil
	}
	return true, m.writeQuietly(ctx, func(b *batch) error {
		return errors.Join(b.lowerCounter(keyResidue, removals), b.setMetaNumber(keyLogWanted, 0))
	})
}

// vacuumIfDue rebuilds the file after removals, and returns how soon to call it again.
// Even with secure_delete, SQLite leaves copies of rows behind when it rearranges a page.
func (m *Mirror) vacuumIfDue(ctx context.Context) (wait time.Duration, err error) {
	removals, err := metaNumber(ctx, m.db, keyVacuumWanted)
	if err != nil {
		return 0, err
	}
	if removals == 0 {
		return scrubIdle, nil
	}
	notBefore, err := metaNumber(ctx, m.db, keyVacuumAfter)
	if err != nil {
		return 0, err
	}
	if early := time.Duration(notBefore-m.now()) * time.Millisecond; early > 0 {
		return min(early, scrubIdle), nil
	}

	start := m.options.Now()
	vacuumErr := m.vacuum(ctx)
	if vacuumErr != nil {
		removals = 0 // All of them wait for the next try.
		vacuumErr = fmt.Errorf("compact the mirror, which needs twice its size in free space: %w", vacuumErr)
	}
	end := m.options.Now()
	next := end.Add(max(vacuumPause, vacuumShare*end.Sub(start)))
	err = m.writeQuietly(ctx, func(b *batch) error {
		return errors.Join(
			b.lowerCounter(keyVacuumWanted, removals),
			b.setMetaNumber(keyLogWanted, 1),
			b.setMetaNumber(keyVacuumAfter, next.UnixMilli()),
		)
	})
	return scrubIdle, errors.Join(vacuumErr, err)
}

func (m *Mirror) vacuum(ctx context.Context) error {
	if err := m.rewriteIndex(ctx); err != nil {
		return err
	}
	return m.db.Vacuum(ctx)
}

// mergeIndex has FTS5 merge the index's segments, for up to $1 pages. A negative count starts a merge of all of them.
const mergeIndex = `INSERT INTO search (search, rank) VALUES ('merge', $1)`

// rewriteIndex drops the grams that FTS5 keeps as keys to its pages, even after a secure delete.
// It goes in steps, so that other writes and a stop need not wait.
func (m *Mirror) rewriteIndex(ctx context.Context) error {
	err := m.writeQuietly(ctx, func(b *batch) error {
		// FTS5 does not merge an index of one segment, so a row of no message makes a second.
		if err := b.exec(`INSERT INTO search (rowid, grams) VALUES ($1, 'nomessage')`, noMessage); err != nil {
			return err
		}
		return b.exec(mergeIndex, -pagesPerMerge)
	})
	if err != nil {
		return err
	}
	for merged := true; merged; {
		err := m.writeQuietly(ctx, func(b *batch) (err error) {
			merged, err = b.mergeIndexOnce()
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mergeIndexOnce takes one step of a merge, and reports whether there was anything to do.
func (b *batch) mergeIndexOnce() (merged bool, err error) {
	before, err := value[int64](b.ctx, b.tx, `SELECT total_changes()`)
	if err != nil {
		return false, err
	}
	if err := b.exec(mergeIndex, pagesPerMerge); err != nil {
		return false, err
	}
	after, err := value[int64](b.ctx, b.tx, `SELECT total_changes()`)
	// The command itself counts as one change.
	return after-before > 1, err
}

// lowerCounter takes the removals that were dealt with off a counter, and leaves any that came meanwhile.
func (b *batch) lowerCounter(key string, dealtWith int64) error {
	return b.exec(`UPDATE meta SET value = max(0, value - $2) WHERE key = $1`, key, dealtWith)
}
