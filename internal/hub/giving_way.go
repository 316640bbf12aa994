package hub

// This file paces work that takes many commits, so that everybody else's writes get in between.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// longestRest keeps one slow commit from stopping the work for as long again.
	longestRest = 200 * time.Millisecond
	// backedUpRest slows the work almost to a stop. It must not stop, since another program may keep a read open for good.
	backedUpRest = 10 * time.Second
)

// updateAndGiveWay makes one of many commits, and then rests for as long as that took.
// SQLite has no queue for its lock: another process only gets it if it is free when that one looks.
func (h *Hub) updateAndGiveWay(ctx context.Context, ownerID string, fn func(*store.Tx) error) error {
	began := time.Now()
	if err := h.store.UpdateUnsynced(ctx, ownerID, fn); err != nil {
		return err
	}
	loop.Sleep(ctx, min(time.Since(began), longestRest))
	return nil
}

// updateInBackground is [Hub.updateAndGiveWay] for work that no caller waits for. It also gives way to a backup.
func (h *Hub) updateInBackground(ctx context.Context, ownerID string, fn func(*store.Tx) error) error {
	isBackedUp, err := h.store.IsLogBackedUp(ctx)
	if err != nil {
		return err
	}
	if isBackedUp {
		loop.Sleep(ctx, backedUpRest)
	}
	return h.updateAndGiveWay(ctx, ownerID, fn)
}
