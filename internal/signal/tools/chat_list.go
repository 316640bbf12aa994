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

	lastActivity int64
}

// entriesRoom leaves enough of a page for the note, and for a cursor with the longest id.
const entriesRoom = page.MaxBytes - 400

// lastMessageRoom leaves enough of that for a chat's own fields.
const lastMessageRoom = entriesRoom - maxNameBytes - 600

// listChats is the method "list" of signal_chat_read: the chats, the most recently active first.
func listChats(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	query := mirror.ChatQuery{Text: strings.TrimSpace(args.Query), UnreadOnly: isTrue(args.Unread), WithLast: isTrue(args.Last)}
	pager, err := args.pager(listLimit, a.Label.Name, "list", query.Text, query.UnreadOnly)
	if err != nil {
		return chatResult{}, err
	}
	if pager.after != nil {
		query.After = &mirror.Chat{ID: pager.after.ID, LastActivity: pager.after.Time}
	}
	entries, more, err := readEntries(ctx, a, query, pager.limit)
	if err != nil {
		return chatResult{}, err
	}
	result := chatResult{Chats: entries, Note: untrustedNote}
	if more {
		last := entries[len(entries)-1]
		result.Next = pager.cursor(position{Time: last.lastActivity, ID: last.ID})
	}
	return result, nil
}

// readEntries returns a page of up to limit chats, and whether there are more.
// It reads them in steps, since as few as a quarter of the highest limit may fill the page.
func readEntries(ctx context.Context, a *account.Account, query mirror.ChatQuery, limit int) (entries []chatEntry, more bool, err error) {
	entries = []chatEntry{}
	used := 0
	query.Limit = min(limit, listLimit.usual)
	for {
		chats, more, err := a.Reader().Chats(ctx, query)
		if err != nil {
			return nil, false, err
		}
		for _, chat := range chats {
			entry, size := showEntry(a, chat, query.WithLast)
			used += size + len(",")
			if used > entriesRoom && len(entries) > 0 {
				return entries, true, nil
			}
			entries = append(entries, entry)
		}
		if !more || len(entries) == limit {
			return entries, more, nil
		}
		averageSize := used / len(entries)
		likelyToFit := (entriesRoom - used) / averageSize
		query.Limit = min(limit-len(entries), max(likelyToFit, 0)+1)
		query.After = &chats[len(chats)-1]
	}
}

// showEntry also returns the entry's size in a page. It cuts a last message that is too long for one.
func showEntry(a *account.Account, chat mirror.Chat, withLast bool) (entry chatEntry, size int) {
	entry = chatEntry{
		chatRef: showChat(chat), Unread: chat.Unread, Number: chat.Number, LastActivityAt: showTime(chat.LastActivity),
		DisappearingSeconds: chat.TimerSeconds, Left: chat.Left, lastActivity: chat.LastActivity,
	}
	var last *message
	if chat.Last != nil {
		last = new(showMessage(a, *chat.Last))
	}
	if withLast {
		entry.LastMessage = &last
	}
	size = page.Size(&entry)
	if last == nil || size <= entriesRoom {
		return entry, size
	}
	*last = last.cutTo(lastMessageRoom)
	return entry, page.Size(&entry)
}
