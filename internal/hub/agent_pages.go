package hub

// Every result that an agent gets fits in [page.MaxBytes], unless it is one
// message that is longer. This file cuts the lists, and says where they go on.

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// fit keeps the leading messages that one page holds, and says whether any are
// left. found was read with one more than limit. result wraps a candidate page in
// the tool's whole result, since that is what must fit.
func (a *Agent) fit(found []store.Seen, limit int, result func(Page) any) (kept []store.Seen, more bool) {
	kept, _ = cut(found, limit)
	count := page.Fit(convert(kept, a.view), func(messages []Message) any {
		return result(Page{Messages: messages})
	})
	return kept[:count], count < len(found)
}

// fitMembers keeps the leading members of a chat that fit in space bytes, and at least one.
func fitMembers(chat Chat, space int) Chat {
	count := 0
	for _, member := range chat.Members {
		space -= page.Size(member) + len(",")
		if space < 0 && count > 0 {
			chat.MoreMembers = true
			break
		}
		count++
	}
	chat.Members = chat.Members[:count]
	return chat
}

// spaceForMembers returns the bytes that are left for members in a result that lists none yet.
func spaceForMembers(result any) int {
	return page.MaxBytes - page.Size(result) - len(`,"more_members":true`)
}

// A chatPosition is where a page of chats starts: at a chat, and in a large group at one of its members.
type chatPosition struct {
	chatID string
	member int
}

func (p chatPosition) String() string { return p.chatID + "." + strconv.Itoa(p.member) }

func parseChatPosition(cursor string) (chatPosition, error) {
	chatID, member, _ := strings.Cut(strings.TrimSpace(cursor), ".")
	index, err := strconv.ParseUint(member, 10, 31)
	if err != nil {
		return chatPosition{}, errBadCursor
	}
	if !strings.HasPrefix(chatID, "cht_") {
		return chatPosition{}, errBadCursor
	}
	return chatPosition{chatID: chatID, member: int(index)}, nil
}

// Chats returns a page of the chats that the agent is in: its one-on-one, then
// the most recently active. cursor is empty, or that of the page before.
func (a *Agent) Chats(ctx context.Context, cursor string) (ChatList, error) {
	byActivity, err := a.hub.store.JoinedChats(ctx, a.ID())
	if err != nil {
		return ChatList{}, err
	}
	// Pages are cut in the order of ids, which stays as it is while people post.
	sortKey := func(chatID string) string {
		if chatID == a.self.ChatID {
			return "" // The one-on-one comes first.
		}
		return chatID
	}
	left := slices.SortedFunc(slices.Values(byActivity), func(x, y store.Chat) int {
		return cmp.Compare(sortKey(x.ID), sortKey(y.ID))
	})
	var from chatPosition
	if cursor != "" {
		from, err = parseChatPosition(cursor)
		if err != nil {
			return ChatList{}, err
		}
		left = slices.DeleteFunc(left, func(c store.Chat) bool { return sortKey(c.ID) < sortKey(from.chatID) })
	}

	list, err := a.fillChatList(ctx, left, from)
	if err != nil {
		return ChatList{}, err
	}
	// Within the page, the chats go back into the order of activity.
	rank := map[string]int{}
	for i, chat := range byActivity {
		rank[chat.ID] = i
	}
	slices.SortFunc(list.Chats, func(x, y Chat) int { return cmp.Compare(rank[x.ID], rank[y.ID]) })
	return list, nil
}

// fillChatList takes whole chats while they fit. A group that is too large even alone is continued on the next page.
func (a *Agent) fillChatList(ctx context.Context, chats []store.Chat, from chatPosition) (ChatList, error) {
	longestCursor := chatPosition{chatID: a.self.ChatID, member: MaxMembers}.String()
	list := ChatList{Chats: []Chat{}}
	space := page.MaxBytes - page.Size(ChatList{Chats: list.Chats, Cursor: longestCursor})
	for _, stored := range chats {
		chat, err := a.describe(ctx, stored)
		if err != nil {
			return ChatList{}, err
		}
		start := chatPosition{chatID: chat.ID}
		if chat.ID == from.chatID {
			start.member = min(from.member, len(chat.Members))
			chat.Members = chat.Members[start.member:]
		}
		space -= page.Size(chat) + len(",")
		if space >= 0 {
			list.Chats = append(list.Chats, chat)
			continue
		}
		if len(list.Chats) == 0 {
			bare := ChatList{Chats: []Chat{chat.withoutMembers()}, Cursor: longestCursor}
			chat = fitMembers(chat, spaceForMembers(bare))
			list.Chats = append(list.Chats, chat)
			start.member += len(chat.Members)
		}
		list.More, list.Cursor = true, start.String()
		break
	}
	return list, nil
}

func (c Chat) withoutMembers() Chat {
	c.Members = []Member{}
	return c
}
