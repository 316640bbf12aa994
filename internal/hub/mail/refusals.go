package mail

// When a mail is not posted, the owner sees why on the agent's page. If the
// mail was the agent's own, the agent is told by mail too.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// refusalPause is the least time between two refusals that are mailed to one agent.
// It keeps the hub and a bot that answers everything from mailing each other for ever.
const refusalPause = 10 * time.Minute

// showRefusal saves the agent, with the reason for its owner to see.
func (c *Channel) showRefusal(ctx context.Context, tx *store.Tx, agent store.Agent, reason string) error {
	agent.Mail.RefusedAt = c.nowMilli()
	agent.Mail.Refusal = reason
	return tx.SaveAgent(ctx, agent)
}

// tellOfRefusal shows the owner a refusal and mails it to the agent, unless one was mailed just before.
func (c *Channel) tellOfRefusal(ctx context.Context, tx *store.Tx, agent store.Agent, chatID, reason string) error {
	now := c.nowMilli()
	// The clock may have been set back, which puts the last notice in the future.
	sinceLastTold := store.TimeOf(now).Sub(store.TimeOf(agent.Mail.ToldAt)).Abs()
	if sinceLastTold >= refusalPause {
		agent.Mail.ToldAt = now
		agent.Mail.Told = reason
		if err := tx.QueueDelivery(ctx, refusalRoute(agent.ID, chatID), store.Message{SentAt: now}, 0); err != nil {
			return err
		}
	}
	return c.showRefusal(ctx, tx, agent, reason)
}

// refusalNotice words the refusal that the agent was last told of. It is mailed
// like a message of the chat, but is not stored there.
func refusalNotice(ctx context.Context, tx *store.Tx, agent store.Agent, chatID string) (store.Seen, error) {
	chat, err := tx.JoinedChat(ctx, agent.ID, chatID)
	if errors.Is(err, store.ErrNotFound) {
		// The agent has left that chat, so a reply to the notice goes to its one-on-one.
		chat, err = tx.JoinedChat(ctx, agent.ID, agent.ChatID)
	}
	if err != nil {
		return store.Seen{}, err
	}
	notice := store.Message{
		ChatID: chat.ID,
		Role:   store.RoleHub,
		Author: hub.Name,
		Text:   "Your email was not posted. " + agent.Mail.Told,
		SentAt: agent.Mail.ToldAt,
	}
	return store.Seen{Message: notice, ChatName: chat.Name, ChatKind: chat.Kind}, nil
}
