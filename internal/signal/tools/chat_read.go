package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

type chatArgs struct {
	Method      string `json:"method"`
	Chat        string `json:"chat,omitempty" jsonschema:"a chat id, never a name or number"`
	Query       string `json:"query,omitempty" jsonschema:"list: part of a name or number. search: words and \"phrases\" that must all occur"`
	Unread      *bool  `json:"unread,omitempty" empty:"omitted" jsonschema:"list: only unread chats"`
	Last        *bool  `json:"last,omitempty" empty:"omitted" jsonschema:"list: add each last message"`
	From        string `json:"from,omitempty" jsonschema:"search: me, or a from_id"`
	After       string `json:"after,omitempty" jsonschema:"YYYY-MM-DD[Thh:mm], local unless it has an offset"`
	Before      string `json:"before,omitempty"`
	ID          string `json:"id,omitempty" jsonschema:"around, message: a message id"`
	BeforeCount *int   `json:"before_count,omitempty" empty:"kept"`
	AfterCount  *int   `json:"after_count,omitempty" empty:"kept"`
	pagingArgs
	onAccount
}

var chatMethods = methods{
	"list":    {"query", "unread", "last", "limit", "cursor"},
	"view":    {"chat", "after", "before", "limit", "cursor"},
	"search":  {"query", "chat", "from", "after", "before", "limit", "cursor"},
	"around":  {"chat", "id", "before_count", "after_count"},
	"message": {"chat", "id", "cursor"},
	"members": {"chat", "limit", "cursor"},
}

// chatResult has the fields of every method. A method leaves the lists of other
// methods nil, and its own never, so that an empty one is still written.
type chatResult struct {
	Chats          []chatEntry  `json:"chats,omitzero"`
	Chat           *chatRef     `json:"chat,omitempty"`
	Members        []member     `json:"members,omitempty"`
	MembersOmitted int          `json:"members_omitted,omitempty"`
	MembersNote    string       `json:"members_note,omitempty"`
	Part           *messagePart `json:"part,omitempty"`
	Anchor         string       `json:"anchor,omitempty"`
	Messages       []message    `json:"messages,omitzero"`
	TrimmedBefore  int          `json:"trimmed_before,omitempty"`
	TrimmedAfter   int          `json:"trimmed_after,omitempty"`
	Next           string       `json:"next,omitempty"`
	Note           string       `json:"note"`
}

func (p *Provider) chatRead() *Tool {
	return declareOnAccount(p, spec{
		name: "signal_chat_read", toolset: chatsSet, class: Read, methods: chatMethods.names(),
		title: phrase{"Read Signal chats", "Signal のチャットを読む"},
		description: "Read the user's Signal chats. list: chats and their ids, latest first. view: a chat's newest messages. " +
			"search: messages in any language, newest first, in all chats or one. around: the messages around one in a chat. " +
			"message: all of one that was cut, in parts. members: all of a group's members. Marks nothing as read.",
	}, readChats)
}

// readChats checks the arguments of signal_chat_read, and runs the method that they name.
func readChats(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	method := normalize(args.Method)
	if err := chatMethods.check(method, args.given()); err != nil {
		return chatResult{}, err
	}
	if err := checkQuery(args.Query); err != nil {
		return chatResult{}, err
	}
	switch method {
	case "list":
		return listChats(ctx, a, args)
	case "view":
		return viewChat(ctx, a, args)
	case "search":
		return searchChats(ctx, a, args)
	case "message":
		return readMessage(ctx, a, args)
	case "members":
		return listMembers(ctx, a, args)
	default: // Only "around" is left.
		return aroundMessage(ctx, a, args)
	}
}

// given says which arguments the caller gave. A count of 0 means something only to "around", so other methods let it pass.
func (args chatArgs) given() map[string]bool {
	return map[string]bool{
		"chat": args.Chat != "", "query": args.Query != "", "unread": args.Unread != nil, "last": args.Last != nil,
		"from": args.From != "", "after": args.After != "", "before": args.Before != "", "id": args.ID != "",
		"before_count": isNonZero(args.BeforeCount), "after_count": isNonZero(args.AfterCount),
		"limit": args.Limit != nil, "cursor": args.Cursor != "",
	}
}
