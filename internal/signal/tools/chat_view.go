package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// span reads the arguments that choose a page of messages. filters are the
// call's other choices, which a cursor must match too.
func (args chatArgs) span(limit bounds, filters ...any) (mirror.Span, pager, error) {
	after, before, err := parseRange(args.After, args.Before)
	if err != nil {
		return mirror.Span{}, pager{}, err
	}
	// In a span, 0 leaves that end open.
	span := mirror.Span{After: max(0, after.UnixMilli())}
	if strings.TrimSpace(args.Before) != "" {
		roundedUp := before.Add(time.Millisecond - time.Nanosecond)
		span.Before = max(1, roundedUp.UnixMilli())
	}
	pager, err := args.pager(limit, append(filters, span.After, span.Before)...)
	if err != nil {
		return mirror.Span{}, pager, err
	}
	span.Limit = pager.limit
	if pager.after != nil {
		span.OlderThan = &mirror.Position{Sent: pager.after.Time, Author: pager.after.ID, Chat: pager.after.Chat}
	}
	return span, pager, nil
}

// olderThan returns the cursor that follows the first n of messages, which are
// newest first, or "" if nothing does. more says that the mirror has older ones still.
func (p pager) olderThan(messages []mirror.Message, n int, more bool) string {
	if !more && n == len(messages) {
		return ""
	}
	last := messages[n-1].Position()
	return p.cursor(position{Time: last.Sent, ID: last.Author, Chat: last.Chat})
}

// viewChat is the method "view" of signal_chat_read: a chat's newest messages, oldest first.
func viewChat(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	chat, err := a.Chat(ctx, args.Chat)
	if err != nil {
		return chatResult{}, err
	}
	span, pager, err := args.span(viewLimit, a.Label.Name, "view", chat.ID)
	if err != nil {
		return chatResult{}, err
	}
	result := chatResult{Chat: new(showChat(chat)), Note: untrustedNote}
	if chat.Group && pager.after == nil {
		people, err := a.Reader().Members(ctx, chat.ID)
		if err != nil {
			return chatResult{}, err
		}
		result.addFirstMembers(people)
	}
	messages, more, err := a.Reader().View(ctx, chat.ID, span)
	// The mirror has no chat with somebody who never wrote, which is shown as an empty one.
	if err != nil && !fault.Is(err, fault.NotFound) {
		return chatResult{}, err
	}
	// A page keeps its first items, so the newest go first while it is filled.
	slices.Reverse(messages)
	result = pageOfMessages(showMessages(a, messages), func(shown []message) chatResult {
		result.Messages, result.Next = shown, pager.olderThan(messages, len(shown), more)
		return result
	})
	slices.Reverse(result.Messages)
	return result, nil
}
