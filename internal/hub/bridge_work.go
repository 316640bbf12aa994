package hub

// This file has what a bridge needs in order to show work, and to find the chat of a command.

import (
	"context"
	"errors"
	"math"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// AgentInChat is one agent in one of its chats.
type AgentInChat struct{ AgentID, ChatID string }

// Waiting lists who waits for the owner, and where, once for each pending request.
func (b *Bridge) Waiting(ctx context.Context) ([]AgentInChat, error) {
	pending, err := b.hub.store.PendingRequests(ctx, b.id, math.MaxInt64)
	return convert(pending, func(asked store.Request) AgentInChat { return AgentInChat{asked.AgentID, asked.ChatID} }), err
}

// Rings reports whether a chat's messages go to the phone. Those of a muted or deleted one do not.
func (b *Bridge) Rings(ctx context.Context, chatID string) (bool, error) {
	chat, err := b.hub.store.Chat(ctx, b.id, chatID)
	if err != nil {
		return false, store.IgnoreNotFound(err)
	}
	return !chat.Muted, nil
}

// HasPost reports whether the owner has posted in a chat with this [Post.IdempotencyKey].
func (b *Bridge) HasPost(ctx context.Context, chatID, idempotencyKey string) (bool, error) {
	_, err := b.hub.store.LastRepeat(ctx, repeatKey(b.id, chatID, idempotencyKey))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
