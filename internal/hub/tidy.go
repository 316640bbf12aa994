package hub

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// KeptEvents is how far behind an owner's event stream can be resumed.
	KeptEvents = 100_000
	// placesKept is how long paging goes on from a message that was removed.
	placesKept = 7 * 24 * time.Hour
	// endedTokensKept is how long a mail to an address of an earlier key is still explained to the owner.
	endedTokensKept = 30 * 24 * time.Hour

	tidyEvery  = time.Hour
	pruneBatch = 500
)

func (h *Hub) tidyRegularly(ctx context.Context) {
	for {
		if err := h.Tidy(ctx); err != nil && ctx.Err() == nil {
			h.log.Error("could not remove what is outdated; the next try is in an hour", "error", err)
		}
		if !loop.Sleep(ctx, tidyEvery) {
			return
		}
	}
}

// Tidy removes messages that are past the retention, and bookkeeping that is of
// no more use. It works in small batches, and replicas may do so at the same time.
func (h *Hub) Tidy(ctx context.Context) error {
	owners, err := h.store.Owners(ctx)
	for _, owner := range owners {
		err = errors.Join(err, h.removeOutdated(ctx, owner.ID), h.prune(ctx, owner))
	}
	return err
}

func (h *Hub) prune(ctx context.Context, owner store.Owner) error {
	now := h.nowMilli()
	var after int64
	for _, step := range []func(*store.Tx) (int, error){
		func(tx *store.Tx) (pruned int, err error) {
			pruned, after, err = tx.PruneEvents(ctx, after, owner.Seq-KeptEvents, pruneBatch)
			return pruned, err
		},
		func(tx *store.Tx) (int, error) { return tx.PrunePlaces(ctx, now-placesKept.Milliseconds(), pruneBatch) },
		func(tx *store.Tx) (int, error) { return tx.PruneCredentials(ctx, now, pruneBatch) },
		func(tx *store.Tx) (int, error) { return tx.EndMailTokens(ctx, now, pruneBatch) },
		func(tx *store.Tx) (int, error) {
			return tx.PruneMailTokens(ctx, now-endedTokensKept.Milliseconds(), pruneBatch)
		},
	} {
		for rows := pruneBatch; rows == pruneBatch; {
			err := h.store.UpdateUnsynced(ctx, owner.ID, func(tx *store.Tx) (err error) {
				rows, err = step(tx)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
