package hub

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// indexPause lets posts gather before they are indexed. Searches scan them meanwhile.
const indexPause = time.Second

// keepIndexing indexes new messages for searching until ctx ends, and at first whatever history is not indexed yet.
func (h *Hub) keepIndexing(ctx context.Context) {
	// An owner whose sequence has not moved has no new messages.
	indexedAt := map[string]int64{}
	h.scheduler.Repeat(ctx, store.TopicMessages, "index messages for searching", func() (int64, error) {
		owners, err := h.store.Owners(ctx)
		if err != nil {
			return 0, err
		}
		// One owner's failure does not keep the others from being indexed.
		var failures []error
		for _, owner := range owners {
			if indexedAt[owner.ID] == owner.Seq {
				continue
			}
			if err := h.store.UpdateIndex(ctx, owner.ID); err != nil {
				failures = append(failures, err)
				continue
			}
			indexedAt[owner.ID] = owner.Seq
		}
		loop.Sleep(ctx, indexPause)
		return loop.Never, errors.Join(failures...)
	})
}
