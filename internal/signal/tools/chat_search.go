package tools

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// searchChats is the method "search" of signal_chat_read: the messages that match, newest first.
func searchChats(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	query, err := args.searchQuery(ctx, a)
	if err != nil {
		return chatResult{}, err
	}
	span, pager, err := args.span(listLimit, a.Label.Name, "search", query.Text, query.Chat, query.From)
	if err != nil {
		return chatResult{}, err
	}
	query.Span = span
	query.ConcealsPhone = func(number string) bool { return a.Conceal(number) != number }
	messages, more, err := a.Reader().Search(ctx, query)
	if err != nil {
		return chatResult{}, err
	}
	found, err := showMessagesWithChats(ctx, a, messages)
	if err != nil {
		return chatResult{}, err
	}
	return pageOfMessages(found, func(shown []message) chatResult {
		return chatResult{Messages: shown, Next: pager.olderThan(messages, len(shown), more), Note: untrustedNote}
	}), nil
}

// searchQuery reads what to look for, in which chat and from whom.
func (args chatArgs) searchQuery(ctx context.Context, a *account.Account) (mirror.SearchQuery, error) {
	query := mirror.SearchQuery{Text: strings.TrimSpace(args.Query)}
	if query.Text == "" {
		return query, fault.Invalid("search needs a query. Give the words to look for.")
	}
	if strings.TrimSpace(args.Chat) != "" {
		chat, err := a.Chat(ctx, args.Chat)
		if err != nil {
			return query, err
		}
		query.Chat = chat.ID
	}
	if strings.TrimSpace(args.From) != "" {
		author, err := a.Author(args.From)
		if err != nil {
			return query, err
		}
		query.From = author
	}
	return query, nil
}

// showMessagesWithChats is [showMessages] for messages from several chats, so each names its own.
func showMessagesWithChats(ctx context.Context, a *account.Account, messages []mirror.Message) ([]message, error) {
	chats, err := a.Reader().ChatsOf(ctx, messages)
	if err != nil {
		return nil, err
	}
	shown := showMessages(a, messages)
	for i, m := range messages {
		shown[i].Chat = new(showChat(chats[m.Chat]))
	}
	return shown, nil
}
