package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// span reads the arguments that choose a page of messages.
func (args chatArgs) span(limit bounds, filters ...any) (span mirror.Span, _ pager, _ error) {
	after, afterErr := parseTime("after", args.After)
	before, beforeErr := parseTime("before", args.Before)
	if err := cmp.Or(afterErr, beforeErr); err != nil {
		return span, pager{}, err
	}
	span.After = max(0, after.UnixMilli())
	if strings.TrimSpace(args.Before) != "" {
		span.Before = max(1, before.Add(time.Millisecond-1).UnixMilli()) // 0 would leave it open
	}
	pager, err := args.pager(limit, append(filters, span.After, span.Before)...)
	if span.Limit = pager.limit; pager.after != nil {
		span.OlderThan = &mirror.Position{Sent: pager.after.Time, Author: pager.after.ID, Chat: pager.after.Chat}
	}
	return span, pager, err
}

// olderThan is the cursor after the first n of messages, which are newest first.
func (p pager) olderThan(messages []mirror.Message, n int, more bool) string {
	if !more && n == len(messages) {
		return ""
	}
	last := messages[n-1].Position()
	return p.cursor(place{Time: last.Sent, ID: last.Author, Chat: last.Chat})
}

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
	if err != nil && !fault.Is(err, fault.NotFound) { // the mirror has no chat with a stranger yet
		return chatResult{}, err
	}
	slices.Reverse(messages) // the room goes to the newest
	result = pageOfMessages(showMessages(a, messages), func(shown []message) chatResult {
		result.Messages, result.Next = shown, pager.olderThan(messages, len(shown), more)
		return result
	})
	slices.Reverse(result.Messages)
	return result, nil
}

func searchChats(ctx context.Context, a *account.Account, args chatArgs) (_ chatResult, err error) {
	q := mirror.SearchQuery{Text: strings.TrimSpace(args.Query)}
	if q.Text == "" {
		return chatResult{}, fault.Invalid("search needs a query. Give the words to look for.")
	}
	if strings.TrimSpace(args.Chat) != "" {
		chat, err := a.Chat(ctx, args.Chat)
		if err != nil {
			return chatResult{}, err
		}
		q.Chat = chat.ID
	}
	if word(args.From) != "" {
		if q.From, err = a.Author(args.From); err != nil {
			return chatResult{}, err
		}
	}
	var pager pager
	if q.Span, pager, err = args.span(listLimit, a.Label.Name, "search", q.Text, q.Chat, q.From); err != nil {
		return chatResult{}, err
	}
	messages, more, err := a.Reader().Search(ctx, q)
	if err != nil {
		return chatResult{}, err
	}
	found := showMessages(a, messages)
	chats := map[string]*chatRef{}
	for i, m := range messages {
		if chats[m.Chat] == nil {
			chat, err := a.Reader().Chat(ctx, m.Chat)
			if err != nil {
				return chatResult{}, err
			}
			chats[m.Chat] = new(showChat(chat))
		}
		found[i].Chat = chats[m.Chat]
	}
	return pageOfMessages(found, func(shown []message) chatResult {
		return chatResult{Messages: shown, Next: pager.olderThan(messages, len(shown), more), Note: untrustedNote}
	}), nil
}

func aroundMessage(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	id, idErr := account.ParseMessageID("id", args.ID)
	before, beforeErr := aroundCount.apply("before_count", args.BeforeCount)
	after, afterErr := aroundCount.apply("after_count", args.AfterCount)
	chat, chatErr := a.Chat(ctx, args.Chat)
	if err := cmp.Or(idErr, beforeErr, afterErr, chatErr); err != nil {
		return chatResult{}, err
	}
	messages, anchor, err := a.Reader().Around(ctx, chat.ID, id, before, after)
	if err != nil {
		return chatResult{}, err
	}
	// Nearest first, so that the page drops the farthest.
	order := make([]int, len(messages))
	for i := range order {
		order[i] = i
	}
	distance := func(i int) int { return max(i-anchor, anchor-i) }
	slices.SortStableFunc(order, func(i, j int) int { return distance(i) - distance(j) })

	nearest := each(order, func(i int) message { return showMessage(a, messages[i]) })
	return pageOfMessages(nearest, func(shown []message) chatResult {
		first := slices.Min(order[:len(shown)])
		ascending := make([]message, len(shown))
		for n, m := range shown {
			ascending[order[n]-first] = m
		}
		return chatResult{
			Chat: new(showChat(chat)), Anchor: messages[anchor].ID.String(), Messages: ascending,
			TrimmedBefore: first, TrimmedAfter: len(messages) - first - len(shown), Note: untrustedNote,
		}
	}), nil
}
