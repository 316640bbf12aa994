package hub

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// This file chooses the messages that a bridge sends to the owner's phone.

// Outgoing is a message for the owner's phone.
type Outgoing struct {
	ChatMessage
	// Seq is its place in the owner's sequence.
	Seq int64
	// Chat is the name of its chat, and InGroup says whether that is a group.
	Chat    string
	InGroup bool
}

// Outgoing returns the next messages past the bridge's cursor, in order. upTo
// is the seq up to which it looked, and is 0 if the cursor is at the end. It
// does not move the cursor: see [Bridge.Advance].
func (b *Bridge) Outgoing(ctx context.Context) (found []Outgoing, upTo int64, err error) {
	row, err := b.hub.store.Bridge(ctx, b.id, b.channel)
	if err != nil {
		return nil, 0, err
	}
	events, err := b.hub.store.EventsAfter(ctx, b.id, row.Seq, eventBatch)
	if err != nil {
		return nil, 0, err
	}
	for _, event := range events {
		upTo = event.Seq
		if event.Kind != store.EventMessage {
			continue
		}
		message, err := b.hub.store.MessageAt(ctx, b.id, event.Seq)
		if errors.Is(err, store.ErrNotFound) {
			continue // It was deleted since.
		}
		if err != nil {
			return nil, 0, err
		}
		found, err = b.appendIfForPhone(ctx, found, message)
		if store.IgnoreNotFound(err) != nil {
			return nil, 0, err
		}
	}
	return found, upTo, nil
}

// EarlierRequests lists the pending requests that lie behind the cursor, in
// order. Those from before the bridge's first start are among them.
func (b *Bridge) EarlierRequests(ctx context.Context) ([]Outgoing, error) {
	row, err := b.hub.store.Bridge(ctx, b.id, b.channel)
	if err != nil {
		return nil, err
	}
	pending, err := b.hub.store.PendingRequests(ctx, b.id, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	var found []Outgoing
	for _, asked := range pending {
		message, err := b.hub.store.Message(ctx, b.id, asked.MessageID)
		if errors.Is(err, store.ErrNotFound) {
			continue // It was deleted since.
		}
		if err != nil {
			return nil, err
		}
		if message.Seq > row.Seq {
			continue
		}
		found, err = b.appendIfForPhone(ctx, found, message)
		if store.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	slices.SortFunc(found, func(first, second Outgoing) int { return cmp.Compare(first.Seq, second.Seq) })
	return found, nil
}

// appendIfForPhone leaves out the owner's own messages, wherever they wrote
// them, quiet notices, the outcomes of requests, and all but the requests of a muted chat.
func (b *Bridge) appendIfForPhone(ctx context.Context, list []Outgoing, message store.Message) ([]Outgoing, error) {
	isRequest := opensRequest(message)
	isOutcome := message.RequestID != "" && !isRequest
	if message.Role == store.RoleOwner || message.Quiet || isOutcome {
		return list, nil
	}
	chat, err := b.hub.store.Chat(ctx, b.id, message.ChatID)
	if err != nil {
		return list, err
	}
	if chat.Muted && !isRequest {
		return list, nil
	}
	view, err := b.plainMessage(ctx, message)
	if err != nil {
		return list, err
	}
	return append(list, Outgoing{ChatMessage: view, Seq: message.Seq, Chat: chat.Name, InGroup: chat.Kind == Group}), nil
}
