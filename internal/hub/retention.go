package hub

// With a retention set, old messages are removed. One that is still owed to
// someone stays, such as a message that waits for an agent or for the bridge.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// bridgeAwaited is how long a bridge that is off holds back what it has not sent.
const bridgeAwaited = 14 * 24 * time.Hour

// A removalRange is one batch of an owner's messages, and the times that decide which of them go.
type removalRange struct {
	ownerID           string
	afterSeq, lastSeq int64
	// cutoff is the time before which a message is outdated.
	cutoff int64
	// bridgeSince is the time after which a bridge must have run to be owed anything.
	bridgeSince int64
}

// outdatedMessages are those of a [removalRange] that are past the retention.
type outdatedMessages struct {
	removable []store.Outdated
	// owed counts the others, which stay.
	owed int
}

// removeOutdated removes an owner's messages that are past the retention and owed to nobody.
func (h *Hub) removeOutdated(ctx context.Context, ownerID string) error {
	if h.retention <= 0 {
		return nil
	}
	batch := removalRange{
		ownerID:     ownerID,
		cutoff:      h.now().Add(-h.retention).UnixMilli(),
		bridgeSince: h.now().Add(-bridgeAwaited).UnixMilli(),
	}
	var removed, owed int
	for {
		next, err := h.store.BatchAfter(ctx, ownerID, batch.lastSeq)
		if err != nil {
			return err
		}
		noneLeft := next.LastSeq == 0
		if noneLeft || next.OldestAt >= batch.cutoff {
			break
		}
		batch.afterSeq, batch.lastSeq = batch.lastSeq, next.LastSeq
		outdated, err := h.removeBatch(ctx, batch)
		if err != nil {
			return err
		}
		h.removed.Add(uint64(len(outdated.removable)))
		removed += len(outdated.removable)
		owed += outdated.owed
	}
	if removed+owed > 0 {
		h.log.Info("removed old messages, and kept those that an agent or the bridge is owed", "owner", ownerID, "removed", removed, "kept", owed)
	}
	return nil
}

// removeBatch removes what can go from one batch, and returns what it found there.
func (h *Hub) removeBatch(ctx context.Context, batch removalRange) (outdatedMessages, error) {
	outdated, err := batch.findOutdated(ctx, h.store.Reader)
	if err != nil {
		return outdatedMessages{}, err
	}
	if len(outdated.removable) == 0 {
		return outdated, nil // This spares a write where all is owed.
	}
	err = h.updateInBackground(ctx, batch.ownerID, func(tx *store.Tx) (err error) {
		// Look again under the lock, since another replica may be removing them too.
		outdated, err = batch.findOutdated(ctx, tx.Reader)
		if err != nil {
			return err
		}
		return tx.RemoveMessages(ctx, outdated.removable, h.nowMilli())
	})
	return outdated, err
}

func (b removalRange) findOutdated(ctx context.Context, r store.Reader) (outdatedMessages, error) {
	all, err := r.Outdated(ctx, b.ownerID, b.afterSeq, b.lastSeq, b.cutoff, b.bridgeSince)
	if err != nil {
		return outdatedMessages{}, err
	}
	removable := filter(all, func(message store.Outdated) bool { return !message.Owed })
	return outdatedMessages{removable: removable, owed: len(all) - len(removable)}, nil
}
