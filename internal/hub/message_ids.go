package hub

// This file looks up the messages that callers name by id. When retention removes
// a message, its place (its chat and seq) is kept for a while, so that a caller who
// is paging through a chat can go on from it.

import (
	"context"
	"errors"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

var errQuoteRemoved = fault.New(fault.NotFound, "The message that you quoted is no longer kept, so nothing was posted. Send it again without the quote.")

// messageIn finds a message of one chat. field names the argument that gave the
// id, for the refusal. Without an id it returns the zero message.
func messageIn(ctx context.Context, r store.Reader, ownerID, chatID, field, id string) (store.Message, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return store.Message{}, nil
	}
	notHere := fault.New(fault.NotFound, "%s names no message in this chat. Give a message_id from it, or leave %[1]s out.", field)
	message, err := r.Message(ctx, ownerID, id)
	if err != nil {
		return store.Message{}, refuseNotFound(err, notHere)
	}
	if message.ChatID != chatID {
		return store.Message{}, notHere
	}
	return message, nil
}

// anchorIn is [messageIn] for an argument that only marks a place. For a message
// that was lately removed, it returns one that has just its Seq.
func anchorIn(ctx context.Context, r store.Reader, ownerID, chatID, field, id string) (store.Message, error) {
	message, lookupErr := messageIn(ctx, r, ownerID, chatID, field, id)
	if !fault.Is(lookupErr, fault.NotFound) {
		return message, lookupErr
	}
	place, err := r.PlaceOfRemoved(ctx, ownerID, strings.TrimSpace(id))
	if errors.Is(err, store.ErrNotFound) {
		return store.Message{}, lookupErr
	}
	if err != nil {
		return store.Message{}, err
	}
	if place.ChatID != chatID {
		return store.Message{}, lookupErr
	}
	return store.Message{Seq: place.Seq}, nil
}

// quoted is [messageIn] for what an owner replies to. Their screen can show a
// message long after it was removed. A reply to one is refused, since posting it
// without the quote could change who must answer.
func (o *Owner) quoted(ctx context.Context, r store.Reader, chatID, id string) (store.Message, error) {
	message, err := messageIn(ctx, r, o.id, chatID, "replying_to", id)
	if !fault.Is(err, fault.NotFound) {
		return message, err
	}
	if o.bridged {
		// A bridge names only messages that it carried, so this one was removed, even if its place is gone too.
		return store.Message{}, errQuoteRemoved
	}
	if _, err := anchorIn(ctx, r, o.id, chatID, "replying_to", id); err != nil {
		return store.Message{}, err
	}
	return store.Message{}, errQuoteRemoved
}

// placeOf finds the place of any of the owner's messages, also of one that was lately removed.
func placeOf(ctx context.Context, r store.Reader, ownerID, id string) (store.Place, error) {
	message, err := r.Message(ctx, ownerID, id)
	if errors.Is(err, store.ErrNotFound) {
		return r.PlaceOfRemoved(ctx, ownerID, id)
	}
	return store.Place{ChatID: message.ChatID, Seq: message.Seq}, err
}

// seqOfRequest is [placeOf] for a request, of whose place only the seq is needed.
func seqOfRequest(ctx context.Context, r store.Reader, ownerID, id string) (int64, error) {
	request, err := r.Request(ctx, ownerID, id)
	if errors.Is(err, store.ErrNotFound) {
		place, err := r.PlaceOfRemoved(ctx, ownerID, id)
		return place.Seq, err
	}
	return request.Seq, err
}
