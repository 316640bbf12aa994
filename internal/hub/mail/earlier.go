package mail

// The hub remembers what it mailed, so that it can tell its own words in a reply from the agent's.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// roundsKnown is how far back a reply's history is known.
const roundsKnown = 25

func (c *Channel) rememberMail(ctx context.Context, agent store.Agent, letter Letter) error {
	sent := store.SentMail{
		AgentID:   agent.ID,
		MailID:    letter.ID,
		ChatID:    letter.Message.ChatID,
		MessageID: letter.Message.ID,
		SentAt:    c.nowMilli(),
		Subject:   composeSubject(letter),
		Body:      composeBody(letter),
	}
	return c.access.Store.Update(ctx, agent.OwnerID, func(tx *store.Tx) error {
		return tx.SaveSentMail(ctx, sent)
	})
}

// earlierMails returns what a mail to this token may quote, which is nothing if the token is unknown.
func (c *Channel) earlierMails(ctx context.Context, token string) (reader.Earlier, error) {
	meaning, err := c.access.Store.MailToken(ctx, secret.Digest(token))
	if err != nil {
		return reader.Earlier{}, store.IgnoreNotFound(err)
	}
	mails, err := c.access.Store.SentMails(ctx, meaning, roundsKnown)
	if err != nil {
		return reader.Earlier{}, err
	}
	earlier := reader.Earlier{HubName: hub.Name, HubAddress: c.config.Address}
	for _, sent := range mails {
		earlier.Sent = append(earlier.Sent, reader.Sent{Subject: sent.Subject, Body: sent.Body})
	}
	return earlier, nil
}
