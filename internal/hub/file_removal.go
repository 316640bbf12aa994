package hub

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// UnpostedKept is how long a file waits to be posted.
const UnpostedKept = 24 * time.Hour

// removeUnusedFiles removes an owner's files that are on no message, and are not about to be.
func (h *Hub) removeUnusedFiles(ctx context.Context, ownerID string) error {
	now := h.now()
	return h.removeFiles(ctx, ownerID, func(tx *store.Tx) error {
		return tx.MarkUnusedFiles(ctx, now.Add(-UnpostedKept).UnixMilli(), now.Add(-uploadStallsAfter).UnixMilli())
	})
}

// abandonUpload removes what had arrived of a file. If that fails too, as on a full disk, [Hub.Tidy] does it.
func (h *Hub) abandonUpload(ctx context.Context, ownerID, fileID string) {
	if err := h.removeFiles(ctx, ownerID, func(tx *store.Tx) error { return tx.AbandonFile(ctx, fileID) }); err != nil {
		h.log.Warn("could not yet remove an upload that failed", "file", fileID, "error", err)
	}
}

// removeFiles deletes the files that mark chooses, and any that were marked before.
func (h *Hub) removeFiles(ctx context.Context, ownerID string, mark func(*store.Tx) error) error {
	if err := h.store.UpdateUnsynced(ctx, ownerID, mark); err != nil {
		return err
	}
	ids, err := h.store.MarkedFiles(ctx, ownerID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		for isGone := false; !isGone; {
			err := h.store.UpdateUnsynced(ctx, ownerID, func(tx *store.Tx) (err error) {
				isGone, err = tx.DeleteSomeOfFile(ctx, id)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
