package hub

// This file turns a stored chat into what its owner sees.

import (
	"context"
	"math"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// maxUnread is where the count of a chat's unread messages stops.
const maxUnread = 100

func (o *Owner) chatInfo(ctx context.Context, chat store.Chat) (ChatInfo, error) {
	members, err := o.hub.store.Members(ctx, chat.ID)
	if err != nil {
		return ChatInfo{}, err
	}
	activity, err := o.chatActivity(ctx, chat)
	if err != nil {
		return ChatInfo{}, err
	}
	return ChatInfo{
		ID:           chat.ID,
		Name:         chat.Name,
		Type:         chat.Kind,
		Members:      convert(members, func(member store.Member) AgentRef { return AgentRef{ID: member.ID, Name: member.Name} }),
		Closed:       chat.Kind == OneOnOne && len(members) == 0,
		Muted:        chat.Muted,
		ChatActivity: activity,
	}, nil
}

func (o *Owner) chatActivity(ctx context.Context, chat store.Chat) (ChatActivity, error) {
	unreadIDs, err := o.hub.store.UnreadNews(ctx, chat, maxUnread)
	if err != nil {
		return ChatActivity{}, err
	}
	pending, err := o.hub.store.CountPendingIn(ctx, chat.ID)
	if err != nil {
		return ChatActivity{}, err
	}
	activity := ChatActivity{Recency: chat.ActiveSeq, Unread: len(unreadIDs), PendingRequests: int(pending)}
	if len(unreadIDs) > 0 {
		activity.FirstUnread = unreadIDs[0]
	}

	latest, err := o.hub.store.MessagesBefore(ctx, chat.ID, math.MaxInt64, 1)
	if err != nil {
		return ChatActivity{}, err
	}
	if len(latest) == 0 {
		return activity, nil
	}
	message, err := o.plainMessage(ctx, latest[0])
	if err != nil {
		return ChatActivity{}, err
	}
	message.Preview = previewOf(latest[0])
	// This is sent again and again, so it leaves out what only a runner makes long.
	message.Record = nil
	if message.Request != nil && utf8.RuneCountInString(message.Request.Action) > MaxText {
		message.Request = nil
	}
	activity.LastMessage = &message
	return activity, nil
}
