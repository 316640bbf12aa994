package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

type chatArgs struct {
	Method      string `json:"method"`
	Chat        string `json:"chat,omitempty" jsonschema:"a chat id, never a name or number"`
	Query       string `json:"query,omitempty" jsonschema:"list: part of a name or number. search: words and \"phrases\" that must all occur"`
	Unread      *bool  `json:"unread,omitempty" jsonschema:"list: only unread chats"`
	Last        *bool  `json:"last,omitempty" jsonschema:"list: add each last message"`
	From        string `json:"from,omitempty" jsonschema:"search: me, or a from_id"`
	After       string `json:"after,omitempty" jsonschema:"YYYY-MM-DD[Thh:mm], local unless it has an offset"`
	Before      string `json:"before,omitempty"`
	ID          string `json:"id,omitempty" jsonschema:"around, message: a message id"`
	BeforeCount *int   `json:"before_count,omitempty"`
	AfterCount  *int   `json:"after_count,omitempty"`
	paged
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

// chatResult has the fields of every method. A list that a method has is never nil.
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
	}, func(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
		method := word(args.Method)
		err := chatMethods.check(method, map[string]bool{
			"chat": args.Chat != "", "query": args.Query != "", "unread": args.Unread != nil, "last": args.Last != nil,
			"from": args.From != "", "after": args.After != "", "before": args.Before != "", "id": args.ID != "",
			"before_count": args.BeforeCount != nil, "after_count": args.AfterCount != nil,
			"limit": args.Limit != nil, "cursor": args.Cursor != "",
		})
		if err = cmp.Or(err, checkQuery(args.Query)); err != nil {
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
		}
		return aroundMessage(ctx, a, args)
	})
}

type chatEntry struct {
	chatRef
	Unread              int    `json:"unread"`
	Number              string `json:"number,omitempty"`
	LastActivityAt      string `json:"last_activity_at,omitempty"`
	DisappearingSeconds int    `json:"disappearing_seconds,omitempty"`
	Left                bool   `json:"left,omitempty"`
	// LastMessage is left out unless asked for, and then null in an empty chat.
	LastMessage **message `json:"last_message,omitempty" jsonschema:"nullable"`
}

// lastMessageRoom leaves enough of the page for a chat's own fields and a cursor.
const lastMessageRoom = page.MaxBytes - maxNameBytes - 1000

func listChats(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	q := mirror.ChatQuery{Text: strings.TrimSpace(args.Query), UnreadOnly: isTrue(args.Unread), WithLast: isTrue(args.Last)}
	pager, err := args.pager(listLimit, a.Label.Name, "list", q.Text, q.UnreadOnly)
	if err != nil {
		return chatResult{}, err
	}
	if q.Limit = pager.limit; pager.after != nil {
		q.After = &mirror.Chat{ID: pager.after.ID, LastActivity: pager.after.Time}
	}
	chats, more, err := a.Reader().Chats(ctx, q)
	if err != nil {
		return chatResult{}, err
	}
	entries := each(chats, func(c mirror.Chat) chatEntry {
		entry := chatEntry{showChat(c), c.Unread, c.Number, showTime(c.LastActivity), c.TimerSeconds, c.Left, nil}
		if q.WithLast {
			entry.LastMessage = new(*message)
		}
		if c.Last != nil {
			last := showMessage(a, *c.Last)
			if page.Size(last) > lastMessageRoom {
				last = last.cutTo(lastMessageRoom)
			}
			entry.LastMessage = new(&last)
		}
		return entry
	})
	return pageOf(entries, func(shown []chatEntry) chatResult {
		result := chatResult{Chats: shown, Note: untrustedNote}
		if n := len(shown); more || n < len(chats) {
			result.Next = pager.cursor(place{Time: chats[n-1].LastActivity, ID: chats[n-1].ID})
		}
		return result
	}), nil
}
