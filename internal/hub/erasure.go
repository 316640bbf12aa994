package hub

// What an owner deletes is hidden in one small commit. This file erases it afterwards, without holding anybody up.

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// keepErasing erases what is deleted until ctx ends, and at first what an earlier process has left.
func (h *Hub) keepErasing(ctx context.Context) {
	h.scheduler.Repeat(ctx, store.TopicErasure, "erase what was deleted", func() (int64, error) { return loop.Never, h.Erase(ctx) })
}

// Erase removes the rows of all that was deleted: chats, agents, files, and what agents
// had of chats that they have left. Owners take turns, and replicas may do so at the same time.
func (h *Hub) Erase(ctx context.Context) error {
	// An owner whose turn fails sits out until the next call, so that the others can finish.
	hasFailed := map[string]bool{}
	var failures error
	for {
		owners, err := h.store.OwnersWithErasure(ctx)
		if err != nil {
			return errors.Join(failures, err)
		}
		owners = filter(owners, func(id string) bool { return !hasFailed[id] })
		if len(owners) == 0 {
			return failures
		}
		for _, ownerID := range owners {
			if err := h.eraseSome(ctx, ownerID); err != nil {
				hasFailed[ownerID] = true
				failures = errors.Join(failures, err)
			}
		}
	}
}

func (h *Hub) eraseSome(ctx context.Context, ownerID string) error {
	var endedChat bool
	err := h.updateInBackground(ctx, ownerID, func(tx *store.Tx) (err error) {
		endedChat, err = tx.EraseSome(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if !endedChat {
		return nil
	}
	return h.store.ForgetErased(ctx, ownerID)
}

// EraseRemovedAgent is [Hub.Erase] for one agent that [Owner.RemoveAgent] has removed.
func (o *Owner) EraseRemovedAgent(ctx context.Context, id string) error {
	return o.hub.eraseUntilGone(ctx, o.id, func(tx *store.Tx) (bool, error) { return tx.EraseSomeOfAgent(ctx, id) })
}

func (h *Hub) eraseUntilGone(ctx context.Context, ownerID string, eraseSome func(*store.Tx) (isGone bool, err error)) error {
	for isGone := false; !isGone; {
		err := h.updateAndGiveWay(ctx, ownerID, func(tx *store.Tx) (err error) {
			isGone, err = eraseSome(tx)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
