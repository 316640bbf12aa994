package mirror

import (
	"cmp"
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

var errNoMessage = fault.New(fault.NotFound, "This chat has no such message. Take its id from signal_chat_read's view or search.")

// Position is a message's place in the order of sent time, author and chat.
type Position struct {
	Sent         int64
	Author, Chat string
}

// Position is where the next page starts if m is the last one shown.
func (m Message) Position() Position { return Position{m.ID.Sent, m.ID.Author, m.Chat} }

// Span selects the newest messages in a stretch of time.
type Span struct {
	// After and Before are exclusive, and open if 0.
	After, Before int64
	// OlderThan, if set, is the oldest message of the page before.
	OlderThan *Position
	Limit     int
}

// end is the position before which a span's messages lie.
func (s Span) end() Position {
	before := cmp.Or(s.Before, maxTime)
	end := Position{Sent: min(max(before, 0), maxTime)}
	if s.OlderThan != nil && s.OlderThan.Sent < end.Sent {
		return *s.OlderThan
	}
	return end
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Sent, other.Sent), cmp.Compare(p.Author, other.Author), cmp.Compare(p.Chat, other.Chat))
}

// View returns the newest messages of a chat within a span, oldest first, and whether there are older ones.
func (r Reader) View(ctx context.Context, chat string, span Span) (messages []Message, more bool, err error) {
	if _, err := r.Chat(ctx, chat); err != nil {
		return nil, false, err
	}
	end := span.end()
	messages, err = r.selectMessages(ctx, `FROM messages m WHERE chat = $1 AND ts > $2 AND (ts, author) < ($3, $4)
		ORDER BY ts DESC, author DESC LIMIT $5 + 1`, chat, span.After, end.Sent, end.Author, max(span.Limit, 0))
	if err != nil {
		return nil, false, err
	}
	messages, more = page(messages, span.Limit)
	slices.Reverse(messages)
	return messages, more, nil
}

// Around returns a message with up to so many before and after it, oldest first. anchor is its index among them.
func (r Reader) Around(ctx context.Context, chat string, id MessageID, before, after int) (messages []Message, anchor int, err error) {
	middle, err := r.Message(ctx, chat, id)
	if err != nil {
		return nil, 0, err
	}
	at := middle.Position()
	older, _, err := r.View(ctx, chat, Span{OlderThan: &at, Limit: before})
	if err != nil {
		return nil, 0, err
	}
	newer, err := r.selectMessages(ctx, `FROM messages m WHERE chat = $1 AND (ts, author) > ($2, $3) ORDER BY ts, author LIMIT $4 + 0`,
		chat, at.Sent, at.Author, max(after, 0))
	return slices.Concat(older, []Message{middle}, newer), len(older), err
}

// Message returns one message, even a deleted or expired one, or a [fault.NotFound].
func (r Reader) Message(ctx context.Context, chat string, id MessageID) (Message, error) {
	if _, err := r.Chat(ctx, chat); err != nil {
		return Message{}, err
	}
	found, err := r.selectMessages(ctx, `FROM messages m WHERE chat = $1 AND ts = $2 AND author = $3`, chat, id.Sent, id.Author)
	if err != nil {
		return Message{}, err
	}
	if len(found) == 0 {
		return Message{}, errNoMessage
	}
	return found[0], nil
}
