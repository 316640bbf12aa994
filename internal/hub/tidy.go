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
	// placesKept is how long paging can go on from a message that was removed.
	placesKept = 7 * 24 * time.Hour

	tidyEvery = time.Hour
	// pruneBatch is how many rows are pruned under one hold of the owner's lock.
	pruneBatch = 500
)

func (h *Hub) tidyRegularly(ctx context.Context) {
	for {
		err := h.Tidy(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			h.log.Error("could not remove what is outdated; the next try is in an hour", "error", err)
		}
		if !loop.Sleep(ctx, tidyEvery) {
			return
		}
	}
}

// Tidy removes messages that are past the retention, and the files and bookkeeping that are of
// no more use. It works in small batches, and replicas may do so at the same time.
func (h *Hub) Tidy(ctx context.Context) error {
	owners, err := h.store.Owners(ctx)
	if err != nil {
		return err
	}
	// One owner's failure does not keep the others from being tidied.
	var failures []error
	for _, owner := range owners {
		failures = append(failures, h.removeOutdated(ctx, owner.ID), h.markUnusedFiles(ctx, owner.ID), h.prune(ctx, owner),
			h.store.DropRemovedFromIndex(ctx, owner.ID))
	}
	return errors.Join(append(failures, h.Erase(ctx))...)
}

// A PruneStep deals with at most limit outdated rows of the transaction's owner, and
// says how many there were. It is called again until it finds fewer than limit.
type PruneStep func(ctx context.Context, tx *store.Tx, limit int) (rows int, err error)

// prune removes an owner's outdated bookkeeping, the hub's own and that of the channels.
func (h *Hub) prune(ctx context.Context, owner store.Owner) error {
	now := h.now()
	steps := append(ownPruneSteps(owner, now), h.pruneBridgeRecords(now))
	for _, channel := range h.channels {
		if pruner, ok := channel.(Pruner); ok {
			steps = append(steps, pruner.PruneSteps(now)...)
		}
	}
	for _, step := range steps {
		if err := h.runPruneStep(ctx, owner.ID, step); err != nil {
			return err
		}
	}
	return nil
}

func ownPruneSteps(owner store.Owner, now time.Time) []PruneStep {
	// Some old events must stay, so each batch goes on where the last one ended.
	var lastPrunedSeq int64
	return []PruneStep{
		func(ctx context.Context, tx *store.Tx, limit int) (rows int, err error) {
			rows, lastPrunedSeq, err = tx.PruneEvents(ctx, lastPrunedSeq, owner.Seq-KeptEvents, limit)
			return rows, err
		},
		func(ctx context.Context, tx *store.Tx, limit int) (int, error) {
			return tx.PrunePlaces(ctx, now.Add(-placesKept).UnixMilli(), limit)
		},
		func(ctx context.Context, tx *store.Tx, limit int) (int, error) {
			return tx.PruneCredentials(ctx, now.UnixMilli(), limit)
		},
		func(ctx context.Context, tx *store.Tx, limit int) (int, error) {
			return tx.PruneConnectors(ctx, now.Add(-ConnectorLifetime).UnixMilli(), limit)
		},
	}
}

func (h *Hub) runPruneStep(ctx context.Context, ownerID string, step PruneStep) error {
	for {
		var rows int
		err := h.updateInBackground(ctx, ownerID, func(tx *store.Tx) (err error) {
			rows, err = step(ctx, tx, pruneBatch)
			return err
		})
		if err != nil {
			return err
		}
		if rows < pruneBatch {
			return nil
		}
	}
}
