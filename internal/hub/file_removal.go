package hub

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// UnpostedKept is how long a file waits to be posted.
const UnpostedKept = 24 * time.Hour

// markUnusedFiles leaves an owner's files that are on no message, and are not about to be, to [Hub.Erase].
// From then on they no longer count against the limits on storage.
func (h *Hub) markUnusedFiles(ctx context.Context, ownerID string) error {
	const marksAtOnce = 100
	now := h.now()
	cutoffs := store.FileCutoffs{UnpostedAt: now.Add(-UnpostedKept).UnixMilli(), StalledAt: now.Add(-uploadStallsAfter).UnixMilli()}
	unused, err := h.store.UnusedFiles(ctx, ownerID, cutoffs)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(unused, marksAtOnce) {
		if err := h.updateAndGiveWay(ctx, ownerID, func(tx *store.Tx) error { return tx.MarkIfUnused(ctx, ids, cutoffs) }); err != nil {
			return err
		}
	}
	return nil
}

// abandonUpload removes what had arrived of a file. If that fails too, as on a full disk, [Hub.Tidy] does it.
func (h *Hub) abandonUpload(ctx context.Context, ownerID, fileID string) {
	err := h.eraseUntilGone(ctx, ownerID, func(tx *store.Tx) (isGone bool, err error) {
		if err := tx.AbandonFile(ctx, fileID); err != nil {
			return false, err
		}
		return tx.EraseSomeOfFile(ctx, fileID)
	})
	if err != nil {
		h.log.Warn("could not yet remove an upload that failed", "file", fileID, "error", err)
	}
}
