package mail

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// TakeBounce shows the owner that a mail of the hub's did not arrive. The mail
// is found by its Message-ID or, failing that, by the token of its reply address.
// Its message goes on waiting for the agent.
func (c *Channel) TakeBounce(ctx context.Context, mailID, replyToken, reason string) error {
	token, err := c.access.Store.MailTokenSentIn(ctx, mailID)
	if errors.Is(err, store.ErrNotFound) {
		token, err = c.access.Store.MailToken(ctx, secret.Digest(replyToken))
	}
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	if token.MailID == "" {
		return nil // It is a join address, which went out in no mail.
	}
	outcome := Outcome{Detail: "It bounced: " + readableReason(reason)}
	return c.handleOnce(ctx, token, bounceDigest(token.MailID), func(tx *store.Tx, agent store.Agent) error {
		if token.KeyDigest != agent.KeyDigest {
			return nil // The mail was sent under an earlier key.
		}
		if err := c.queueWordsAlone(ctx, tx, agent, token); err != nil {
			return err
		}
		return c.saveOutcome(ctx, tx, agent, token.Seq, outcome)
	})
}

// queueWordsAlone has a message with files mailed once more without them, since they may be why it bounced.
func (c *Channel) queueWordsAlone(ctx context.Context, tx *store.Tx, agent store.Agent, bounced store.MailToken) error {
	message, err := tx.Unfetched(ctx, agent, bounced.Seq)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	wasFirstMail := bounced.MailID == c.mailID(agent, message)
	if !wasFirstMail || len(message.Files) == 0 {
		return nil
	}
	return tx.QueueDelivery(ctx, bouncedRoute(agent.ID, message.Seq), message.Message, 0)
}

// bounceDigest marks a mail of the hub's as bounced.
func bounceDigest(mailID string) string { return secret.Digest("bounce " + mailID) }

// readableReason makes a mail server's words fit to store and show.
func readableReason(reason string) string {
	const none = "no readable reason was given"
	if reason == "" {
		return none
	}
	reason = secret.HideMailTokens(reason)
	if err := hub.CheckStorable("reason", reason, hub.MaxLine); err != nil {
		return none
	}
	return reason
}
