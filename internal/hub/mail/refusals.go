package mail

// When a mail is not posted, the owner sees why on the agent's page. If the
// mail was the agent's own, the agent is told by mail too.

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// refusalPause is the least time between two refusals that are mailed to one agent.
// It keeps the hub and a bot that answers everything from mailing each other for ever.
const refusalPause = 10 * time.Minute

// takenInPart starts the notice of a mail that lost files. Any other notice is stored as its bare reason.
const takenInPart = "Your email was accepted, but not all of it.\n"

// showRefusal saves the agent, with the reason for its owner to see.
func (c *Channel) showRefusal(ctx context.Context, tx *store.Tx, agent store.Agent, reason string) error {
	agent.Mail.RefusedAt = c.nowMilli()
	agent.Mail.Refusal = reason
	return tx.SaveAgent(ctx, agent)
}

// tellOfRefusal shows the owner a refusal, and tells the agent.
func (c *Channel) tellOfRefusal(ctx context.Context, tx *store.Tx, agent store.Agent, chatID, reason string) error {
	if err := c.queueNotice(ctx, tx, &agent, chatID, reason); err != nil {
		return err
	}
	return c.showRefusal(ctx, tx, agent, reason)
}

// tellOfOmissions tells the agent what its mail was posted without, if anything. The owner reads that in the post.
func (c *Channel) tellOfOmissions(ctx context.Context, tx *store.Tx, agent store.Agent, chatID string, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	if err := c.queueNotice(ctx, tx, &agent, chatID, takenInPart+strings.Join(lines, "\n")); err != nil {
		return err
	}
	return tx.SaveAgent(ctx, agent)
}

// queueNotice has a notice mailed to the agent, unless one was just before. The caller saves the agent.
func (c *Channel) queueNotice(ctx context.Context, tx *store.Tx, agent *store.Agent, chatID, notice string) error {
	now := c.nowMilli()
	// The clock may have been set back, which puts the last notice in the future.
	sinceLastTold := store.TimeOf(now).Sub(store.TimeOf(agent.Mail.ToldAt)).Abs()
	if sinceLastTold < refusalPause {
		return nil
	}
	agent.Mail.ToldAt = now
	agent.Mail.Told = notice
	return tx.QueueDelivery(ctx, refusalRoute(agent.ID, chatID), store.Message{SentAt: now}, 0)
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
	text := agent.Mail.Told
	if !strings.HasPrefix(text, takenInPart) {
		text = "Your email was not posted. " + text
	}
	notice := store.Message{
		ChatID: chat.ID,
		Role:   store.RoleHub,
		Author: hub.Name,
		Text:   text,
		SentAt: agent.Mail.ToldAt,
	}
	return store.Seen{Message: notice, ChatName: chat.Name, ChatKind: chat.Kind}, nil
}
