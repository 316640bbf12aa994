package mail

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// mailIDLength is how many hex digits a Message-ID has before its @.
const mailIDLength = 32

// Letter is one message on its way to one agent by mail.
type Letter struct {
	// ID is the Message-ID, which is the same on every retry.
	ID string
	// Thread lists the Message-IDs of earlier mails of the same chat, oldest first.
	Thread            []string
	From, To, ReplyTo string
	Message           hub.Message
	// FromHub marks one of the hub's own notices.
	FromHub bool
	// Answered is the message that this one answers, if any.
	Answered *hub.Quote
	// Instructions are the standing ones. They go with the owner's messages, since such an agent reads no briefing.
	Instructions string
	// Attachments are those of the message's files that the mail carries, and LeftOut are the others.
	Attachments []hub.FileContent
	LeftOut     []LeftOut
	// followsBounce says that the message was mailed before, and came back.
	followsBounce bool
}

// newLetter gathers what the mail with a message holds, and stores the token of its reply address.
func (c *Channel) newLetter(ctx context.Context, tx *store.Tx, agent store.Agent, message store.Seen, followsBounce bool) (Letter, error) {
	letter := Letter{
		ID:      c.mailID(agent, message),
		From:    c.config.Address,
		To:      agent.Mail.Address,
		Message: c.access.View(agent, message),
		FromHub: message.Role == store.RoleHub,
	}
	if followsBounce {
		// With an id of its own, it is not dropped as a copy, and its bounce is told from the first.
		letter.ID, letter.followsBounce = "words."+letter.ID, true
	}
	thread, err := tx.MailThread(ctx, agent.ID, message.ChatID)
	if err != nil {
		return Letter{}, err
	}
	if thread.FirstID != "" {
		letter.Thread = slices.Compact([]string{thread.FirstID, thread.LastID})
	}
	letter.Answered, err = c.quoteOf(ctx, tx, agent.OwnerID, message.ReplyingTo)
	if err != nil {
		return Letter{}, err
	}
	if message.Role == store.RoleOwner {
		owner, err := tx.Owner(ctx, agent.OwnerID)
		if err != nil {
			return Letter{}, err
		}
		letter.Instructions = hub.StandingInstructions(owner, agent)
	}
	meaning := store.MailToken{ChatID: message.ChatID, Seq: message.Seq, MailID: letter.ID}
	letter.ReplyTo, err = newTokenAddress(ctx, tx, c.config.Address, agent, meaning)
	return letter, err
}

// mailID is made from the key's digest, so it cannot be guessed, and only a mail's recipient can report a bounce of it.
func (c *Channel) mailID(agent store.Agent, message store.Seen) string {
	_, domain, _ := strings.Cut(c.config.Address, "@")
	return secret.Digest(fmt.Sprint(agent.KeyDigest, message.Seq, message.SentAt))[:mailIDLength] + "@" + domain
}

// quoteOf returns the start of a message. It is nil without an id, if retention has
// removed the message, or if no agent may read it.
func (c *Channel) quoteOf(ctx context.Context, tx *store.Tx, ownerID, messageID string) (*hub.Quote, error) {
	if messageID == "" {
		return nil, nil
	}
	message, err := tx.MessageForAgents(ctx, ownerID, messageID)
	if err != nil {
		return nil, store.IgnoreNotFound(err)
	}
	return &hub.Quote{From: message.Author, Preview: c.access.Preview(message)}, nil
}
