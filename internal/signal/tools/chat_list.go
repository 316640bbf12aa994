package tools

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

type chatEntry struct {
	chatRef
	Unread              int    `json:"unread"`
	Number              string `json:"number,omitempty"`
	LastActivityAt      string `json:"last_activity_at,omitempty"`
	DisappearingSeconds int    `json:"disappearing_seconds,omitempty"`
	Left                bool   `json:"left,omitempty"`
	// LastMessage is left out unless asked for, and then null in an empty chat.
	// The two pointers tell those cases apart.
	LastMessage **message `json:"last_message,omitempty" jsonschema:"nullable"`
}

// lastMessageRoom leaves enough of the page for a chat's own fields and a cursor.
const lastMessageRoom = page.MaxBytes - maxNameBytes - 1000

// listChats is the method "list" of signal_chat_read: the chats, the most recently active first.
func listChats(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	query := mirror.ChatQuery{Text: strings.TrimSpace(args.Query), UnreadOnly: isTrue(args.Unread), WithLast: isTrue(args.Last)}
	pager, err := args.pager(listLimit, a.Label.Name, "list", query.Text, query.UnreadOnly)
	if err != nil {
		return chatResult{}, err
	}
	query.Limit = pager.limit
	if pager.after != nil {
		query.After = &mirror.Chat{ID: pager.after.ID, LastActivity: pager.after.Time}
	}
	chats, more, err := a.Reader().Chats(ctx, query)
	if err != nil {
		return chatResult{}, err
	}
	entries := each(chats, func(chat mirror.Chat) chatEntry {
		entry := chatEntry{
			chatRef: showChat(chat), Unread: chat.Unread, Number: chat.Number, LastActivityAt: showTime(chat.LastActivity),
			DisappearingSeconds: chat.TimerSeconds, Left: chat.Left,
		}
		if query.WithLast {
			entry.LastMessage = new(showLastMessage(a, chat))
		}
		return entry
	})
	return pageOf(entries, func(shown []chatEntry) chatResult {
		result := chatResult{Chats: shown, Note: untrustedNote}
		if n := len(shown); more || n < len(chats) {
			result.Next = pager.cursor(position{Time: chats[n-1].LastActivity, ID: chats[n-1].ID})
		}
		return result
	}), nil
}

// showLastMessage returns nil for an empty chat.
func showLastMessage(a *account.Account, chat mirror.Chat) *message {
	if chat.Last == nil {
		return nil
	}
	last := showMessage(a, *chat.Last)
	if page.Size(last) > lastMessageRoom {
		last = last.cutTo(lastMessageRoom)
	}
	return &last
}
