package hub

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const (
	// removalBatch is how many messages are looked at under one hold of the owner's lock.
	removalBatch = 100
	// bridgeAwaited is how long a bridge that is off holds back what it has not sent.
	bridgeAwaited = 14 * 24 * time.Hour
)

var errQuoteRemoved = fault.New(fault.NotFound, "The message that you quoted is no longer kept, so nothing was posted. Send it again without the quote.")

// removeOutdated removes an owner's messages that are past the retention and owed to nobody.
func (h *Hub) removeOutdated(ctx context.Context, ownerID string) error {
	if h.retention <= 0 {
		return nil
	}
	cutoff, bridgeSince := h.now().Add(-h.retention).UnixMilli(), h.now().Add(-bridgeAwaited).UnixMilli()
	var removed, owed int
	for after := int64(0); ; {
		stretch, err := h.store.StretchAfter(ctx, ownerID, after, removalBatch)
		if err != nil {
			return err
		}
		if stretch.LastSeq == 0 || stretch.OldestAt >= cutoff {
			break
		}
		var due []store.Outdated
		var outdated int
		find := func(r store.Reader) (err error) {
			due, err = r.Outdated(ctx, ownerID, after, stretch.LastSeq, cutoff, bridgeSince)
			outdated = len(due)
			due = slices.DeleteFunc(due, func(m store.Outdated) bool { return m.Owed })
			return err
		}
		// The first look spares a write where all is owed. The second counts, since another replica may be at it too.
		if err = find(h.store.Reader); err == nil && len(due) > 0 {
			err = h.store.Update(ctx, ownerID, func(tx *store.Tx) error {
				if err := find(tx.Reader); err != nil {
					return err
				}
				return tx.RemoveMessages(ctx, due, h.nowMilli())
			})
		}
		if err != nil {
			return err
		}
		h.removed.Add(uint64(len(due)))
		removed, owed, after = removed+len(due), owed+outdated-len(due), stretch.LastSeq
	}
	if removed+owed > 0 {
		h.log.Info("removed old messages, and kept those that an agent or the bridge is owed", "owner", ownerID, "removed", removed, "kept", owed)
	}
	return nil
}

// placeOf finds a message, also one that was lately removed, so that paging goes on from it.
func placeOf(ctx context.Context, r store.Reader, ownerID, id string) (store.Place, error) {
	m, err := r.Message(ctx, ownerID, id)
	if errors.Is(err, store.ErrNotFound) {
		return r.PlaceOfRemoved(ctx, ownerID, id)
	}
	return store.Place{ChatID: m.ChatID, Seq: m.Seq}, err
}

// seqOfRequest is [placeOf] for a request.
func seqOfRequest(ctx context.Context, r store.Reader, ownerID, id string) (int64, error) {
	request, err := r.Request(ctx, ownerID, id)
	if errors.Is(err, store.ErrNotFound) {
		place, err := r.PlaceOfRemoved(ctx, ownerID, id)
		return place.Seq, err
	}
	return request.Seq, err
}

// anchorIn is [messageIn] for an argument that only marks a place. A message that was lately removed has just its Seq.
func anchorIn(ctx context.Context, r store.Reader, ownerID, chatID, field, id string) (store.Message, error) {
	m, err := messageIn(ctx, r, ownerID, chatID, field, id)
	if !fault.Is(err, fault.NotFound) {
		return m, err
	}
	place, placeErr := r.PlaceOfRemoved(ctx, ownerID, strings.TrimSpace(id))
	if placeErr == nil && place.ChatID == chatID {
		return store.Message{Seq: place.Seq}, nil
	} else if store.IgnoreNotFound(placeErr) != nil {
		return m, placeErr
	}
	return m, err
}

// quoted is [messageIn] for what an owner replies to, which their screen can
// show long after it was removed. Posting without it could change who must answer.
func (o *Owner) quoted(ctx context.Context, r store.Reader, chatID, id string) (store.Message, error) {
	m, err := messageIn(ctx, r, o.id, chatID, "replying_to", id)
	if !fault.Is(err, fault.NotFound) {
		return m, err
	}
	_, err = anchorIn(ctx, r, o.id, chatID, "replying_to", id)
	if err == nil {
		return m, errQuoteRemoved
	}
	if o.bridged && fault.Is(err, fault.NotFound) {
		// A bridge names only messages that it carried, and a phone keeps them longer than the hub keeps their places.
		return m, errQuoteRemoved
	}
	return m, err
}
