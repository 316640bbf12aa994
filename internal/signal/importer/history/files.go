package history

// A file is copied and checked before the write lock is taken. It becomes an attachment within the
// commit, and only if a message needs it: one that arrived live may have its own, and a deleted one has none.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer/export"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// stage stages a file for the pending batch, or counts it as missing, damaged or unreadable.
func (w *writer) stage(ctx context.Context, file export.File) error {
	b := &w.pending
	if _, staged := b.staged[file.ID]; staged {
		return nil
	}
	if file.ID != "" && w.staging.Reuse(file.ID) {
		b.staged[file.ID] = false
		return nil
	}
	err := w.copyToStaging(ctx, file)
	if err == nil {
		b.staged[file.ID] = true
		return nil
	}
	if errors.Is(err, export.ErrFileMissing) {
		b.reached.Counts.MissingFiles++
		return nil
	}
	if counted := b.reached.Counts.countBadFile(err); !counted {
		return err
	}
	return nil
}

// forgetUnstaged takes the id from each of a message's files that is not staged. The message then lists a file that it does not have.
func (b *batch) forgetUnstaged(message mirror.PastMessage) {
	for _, version := range append([]mirror.Event{message.Original}, message.Edits...) {
		for i, file := range version.Content.Files {
			if _, staged := b.staged[file.ID]; !staged {
				version.Content.Files[i].ID = ""
			}
		}
	}
}

func (w *writer) copyToStaging(ctx context.Context, file export.File) error {
	content, err := w.export.OpenFile(file)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := w.checkRoom(content.Size); err != nil {
		return err
	}
	w.pending.fileBytes += content.Size
	if err := w.staging.Add(ctx, file.ID, content.Size, content.CopyTo); err != nil {
		return fmt.Errorf("copy a file of the export: %w", err)
	}
	return nil
}

// keepNeededFiles makes attachments of the staged files that a message has, and returns their ids.
func (w *writer) keepNeededFiles(tx mirror.ImportTx) (kept []string, err error) {
	kept, err = tx.ClaimFiles(slices.Collect(maps.Keys(w.pending.staged)))
	if err != nil {
		return nil, err
	}
	return kept, w.staging.Keep(kept)
}

// checkRoom fails if writing so many bytes would leave less than [minFreeBytes].
func (w *writer) checkRoom(bytes int64) error {
	free, err := durable.FreeSpace(w.label.Dir)
	if err != nil {
		return err
	}
	if free < uint64(bytes)+minFreeBytes {
		return fault.New(fault.Conflict, "The disk of %s has %d MiB free, and an import leaves %d MiB for receiving. "+
			"Free some space, and run the same command to go on from here.", w.label.Dir, free>>20, minFreeBytes>>20)
	}
	return nil
}
