package hub

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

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
	// Close frees the stream. Call it once.
	Close func()
}

// Follow starts a stream after cursor or, given none, at the present.
func (o *Owner) Follow(ctx context.Context, cursor string) (*Stream, error) {
	owner, err := o.hub.store.Owner(ctx, o.id)
	seq := owner.Seq
	if err == nil && cursor != "" {
		seq, err = o.hub.readCursor(ctx, o.id, o.id, cursor)
	}
	if err != nil {
		return nil, err
	}
	if seq < owner.Seq-KeptEvents {
		return nil, errEventsGone
	}
	release, err := o.hub.waits.take(o.id)
	if err != nil {
		return nil, err
	}
	woken, stop := o.hub.store.Watch(o.id)
	return &Stream{owner: o, seq: seq, woken: woken, Close: func() { stop(); release() }}, nil
}

// Cursor resumes the stream where it now stands.
func (s *Stream) Cursor() string { return newCursor(s.owner.id, s.seq) }

// Next returns events the moment there are any, or none after patience has passed.
func (s *Stream) Next(ctx context.Context, patience time.Duration) ([]Event, error) {
	h := s.owner.hub
	deadline := time.NewTimer(patience)
	defer deadline.Stop()
	for {
		stored, err := h.store.EventsAfter(ctx, s.owner.id, s.seq, eventBatch)
		if err != nil {
			return nil, err
		}
		// Each number has its event, until that is pruned.
		if n := len(stored); n > 0 && stored[n-1].Seq != s.seq+int64(n) {
			return nil, errEventsGone
		}
		events, err := tryConvert(ctx, stored, s.owner.event)
		if err != nil {
			return nil, err
		}
		// After the read, so that nothing newer than a revocation is handed over.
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

func (o *Owner) event(ctx context.Context, e store.Event) (Event, error) {
	event := Event{Cursor: newCursor(o.id, e.Seq), Type: e.Kind, ID: e.SubjectID}
	err := o.attachSubject(ctx, &event)
	if errors.Is(err, store.ErrNotFound) {
		event.Removed, err = true, nil
	}
	return event, err
}

func (o *Owner) attachSubject(ctx context.Context, e *Event) error {
	s := o.hub.store
	switch e.Type {
	case store.EventMessage:
		m, err := s.Message(ctx, o.id, e.ID)
		if err != nil {
			return err
		}
		message, err := o.shownMessage(ctx, m)
		e.Message = &message
		return err
	case store.EventReceipt:
		m, err := s.Message(ctx, o.id, e.ID)
		if err != nil {
			return err
		}
		recipients, err := o.recipients(ctx, m)
		e.Receipt = &Receipt{ChatID: m.ChatID, Recipients: recipients}
		return err
	case store.EventProfile:
		profile, err := o.Profile(ctx)
		e.Profile = &profile
		return err
	case store.EventRequest:
		r, err := s.Request(ctx, o.id, e.ID)
		if err != nil {
			return err
		}
		e.Request = new(requestInfo(r))
	case store.EventAgent:
		agent, err := s.Agent(ctx, o.id, e.ID)
		if err != nil {
			return err
		}
		e.Agent = new(o.agentInfo(agent))
	case store.EventChat:
		chat, err := s.Chat(ctx, o.id, e.ID)
		if err != nil {
			return err
		}
		info, err := o.chatInfo(ctx, chat)
		e.Chat = &info
		return err
	}
	return nil
}
