package hub

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// eventBatch is how many events are read at a time.
const eventBatch = 100

// ErrDraining ends a [Stream] because this process is stopping. Resume from the last cursor.
var ErrDraining = errors.New("the hub is stopping")

var errEventsGone = fault.Invalid("That cursor is from before a restore, or over %d events old, and those are no longer kept. "+
	"Start without one, and read your state again.", KeptEvents)

// Stream is an owner's events, in order and with no gap. It is for one goroutine.
type Stream struct {
	owner *Owner
	seq   int64
	woken <-chan struct{}
	// ChangesOnly keeps events small in a large group, for a reader that keeps its own copy of the
	// state. A receipt lists only the recipients who have got further, and a read mark is a "read"
	// event and not the whole chat. A read mark, a message and a request carry their chat's activity.
	// Set it before the first call of Next.
	ChangesOnly bool
	// Close frees the stream. Call it once.
	Close func()
}

// Follow starts a stream after cursor or, given none, at the present.
func (o *Owner) Follow(ctx context.Context, cursor string) (*Stream, error) {
	owner, err := o.hub.store.Owner(ctx, o.id)
	if err != nil {
		return nil, err
	}
	seq := owner.Seq
	if cursor != "" {
		seq, err = o.hub.readCursor(ctx, o.id, o.id, cursor)
		if err != nil {
			return nil, err
		}
	}
	if seq < owner.Seq-KeptEvents {
		return nil, errEventsGone
	}
	releaseSlot, err := o.hub.waits.take(o.id)
	if err != nil {
		return nil, err
	}
	woken, stopWatching := o.hub.store.Watch(o.id)
	closeStream := func() {
		stopWatching()
		releaseSlot()
	}
	return &Stream{owner: o, seq: seq, woken: woken, Close: closeStream}, nil
}

// Cursor resumes the stream where it now stands.
func (s *Stream) Cursor() string { return newCursor(s.owner.id, s.seq) }

// Next returns events the moment there are any, or none after timeout has passed.
func (s *Stream) Next(ctx context.Context, timeout time.Duration) ([]Event, error) {
	h := s.owner.hub
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	for {
		stored, err := h.store.EventsAfter(ctx, s.owner.id, s.seq, eventBatch)
		if err != nil {
			return nil, err
		}
		if hasGap(s.seq, stored) {
			return nil, errEventsGone
		}
		events, err := s.views(ctx, stored)
		if err != nil {
			return nil, err
		}
		// The credential is checked after the read, so that nothing newer than its revocation is handed over.
		if err := s.owner.checkCredential(ctx, h.store.Reader); err != nil {
			return nil, err
		}
		if len(events) > 0 {
			s.seq = stored[len(stored)-1].Seq
			return events, nil
		}
		select {
		case <-s.woken:
		case <-deadline.C:
			return nil, nil
		case <-h.draining:
			return nil, ErrDraining
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// hasGap reports whether events, which were read after afterSeq, lack any. Every
// seq has an event, so a gap means that it was pruned or that a restore skipped it.
func hasGap(afterSeq int64, events []store.Event) bool {
	if len(events) == 0 {
		return false
	}
	return events[len(events)-1].Seq != afterSeq+int64(len(events))
}
