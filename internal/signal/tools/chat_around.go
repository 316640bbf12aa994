package tools

import (
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

// aroundMessage is the method "around" of signal_chat_read: one message, the
// anchor, with those just before and after it.
func aroundMessage(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	id, err := account.ParseMessageID("id", args.ID)
	if err != nil {
		return chatResult{}, err
	}
	before, err := aroundCount.apply("before_count", args.BeforeCount)
	if err != nil {
		return chatResult{}, err
	}
	after, err := aroundCount.apply("after_count", args.AfterCount)
	if err != nil {
		return chatResult{}, err
	}
	chat, err := a.Chat(ctx, args.Chat)
	if err != nil {
		return chatResult{}, err
	}
	messages, anchor, err := a.Reader().Around(ctx, chat.ID, id, before, after)
	if err != nil {
		return chatResult{}, err
	}
	// A page keeps its first items, so the farthest are the ones that it drops.
	order := nearestFirst(len(messages), anchor)
	nearest := each(order, func(i int) message { return showMessage(a, messages[i]) })
	return pageOfMessages(nearest, func(shown []message) chatResult {
		// What fits is an unbroken run of the messages, which goes back in the order of time.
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

// nearestFirst returns the indexes below count, sorted by their distance from anchor.
func nearestFirst(count, anchor int) []int {
	order := make([]int, count)
	for i := range order {
		order[i] = i
	}
	distance := func(i int) int { return max(i-anchor, anchor-i) }
	slices.SortStableFunc(order, func(i, j int) int { return distance(i) - distance(j) })
	return order
}
