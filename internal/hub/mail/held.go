package mail

// A tool's caller hears at once that it is over its agent's rate limits, and tries again. A mail's
// sender has moved on by then. So such a mail is held, and posted in order as soon as the limits allow.
// Only a mail past [MaxHeld] is refused.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// MaxHeld is how many mails of one agent can wait for its limits.
const MaxHeld = 1_000

func checkRoomToHold(ctx context.Context, tx *store.Tx, agentID string) error {
	held, err := tx.CountHeldMails(ctx, agentID)
	if err != nil {
		return err
	}
	if held >= MaxHeld {
		return fault.New(fault.RateLimited, "%d of your emails already wait to be posted, which is the limit. Send fewer, and this one again later.", MaxHeld)
	}
	return nil
}

// postOrHold posts a mail now, or holds it if the limits or earlier mails make it wait.
func (c *Channel) postOrHold(ctx context.Context, tx *store.Tx, agent store.Agent, mail store.HeldMail, sentAt time.Time) error {
	held, err := tx.CountHeldMails(ctx, agent.ID)
	if err != nil {
		return err
	}
	if held > 0 {
		return tx.HoldMail(ctx, mail)
	}
	err = c.post(ctx, tx, agent, mail, hub.Timing{SentAt: sentAt})
	if fault.Is(err, fault.RateLimited) {
		return tx.HoldMail(ctx, mail)
	}
	return err
}

// postHeldMails posts each held mail when its turn comes, until ctx ends. It also looks whenever a mail is newly held.
func (c *Channel) postHeldMails(ctx context.Context) {
	c.access.Scheduler.Repeat(ctx, store.TopicHeldMail, "post held mails", func() (nextAt int64, _ error) {
		senders, err := c.access.Store.SendersOfHeldMail(ctx)
		if err != nil {
			return 0, err
		}
		next := loop.Never
		var failures []error
		for _, sender := range senders {
			retryAt, err := c.postHeldMailsOf(ctx, sender)
			next = min(next, retryAt)
			failures = append(failures, err)
		}
		return next, errors.Join(failures...)
	})
}

// postHeldMailsOf posts as many of one agent's mails as its limits allow, and returns when they allow the next, in Unix milliseconds.
func (c *Channel) postHeldMailsOf(ctx context.Context, sender store.MailSender) (retryAt int64, err error) {
	for {
		err := c.access.Store.Update(ctx, sender.OwnerID, func(tx *store.Tx) error {
			return c.postFirstHeldMail(ctx, tx, sender)
		})
		if fault.Is(err, fault.RateLimited) {
			limited, _ := fault.As(err)
			return c.access.Now().Add(limited.RetryAfter()).UnixMilli(), nil
		}
		if err != nil {
			return loop.Never, store.IgnoreNotFound(err)
		}
	}
}

// postFirstHeldMail posts or refuses the mail that has waited longest. It fails with
// [store.ErrNotFound] when none is left, and with [fault.RateLimited] while the mail
// must go on waiting, which undoes the transaction and so keeps it held.
func (c *Channel) postFirstHeldMail(ctx context.Context, tx *store.Tx, sender store.MailSender) error {
	held, err := tx.FirstHeldMail(ctx, sender.AgentID)
	if err != nil {
		return err
	}
	agent, err := tx.Agent(ctx, sender.OwnerID, sender.AgentID)
	if err != nil {
		return err
	}
	if err := tx.DeleteHeldMail(ctx, held); err != nil {
		return err
	}
	if held.KeyDigest != agent.KeyDigest {
		// Replacing the key is how an owner stops a flood from a leaked address.
		// Only the owner is told, since the sender's address may not be the agent's.
		return c.showRefusal(ctx, tx, agent, "It was held back by the agent's limits, and meanwhile the key was replaced or turned off. Have the agent send it again.")
	}
	// It counts against the limits from now. Held keeps two equal mails, posted together, from looking like a retry.
	err = c.post(ctx, tx, agent, held, hub.Timing{SentAt: c.access.Now(), Held: true})
	if fault.Is(err, fault.RateLimited) {
		return err
	}
	if refusal, refused := fault.As(err); refused {
		return c.tellOfRefusal(ctx, tx, agent, held.ChatID, refusal.Message)
	}
	return err
}
