package mail

// A sender cannot be told to try again as a tool's caller can. So a mail that is
// over its agent's limits is held, and posted in order as soon as they allow.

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

// postOrHold posts a mail now, or holds it if the limits or earlier mails make it wait.
func (c *Channel) postOrHold(ctx context.Context, tx *store.Tx, agent store.Agent, accepted store.HeldMail, sentAt time.Time) error {
	held, err := tx.CountHeldMails(ctx, agent.ID)
	if err != nil {
		return err
	}
	if held >= MaxHeld {
		return fault.New(fault.RateLimited, "%d of your emails already wait to be posted, which is the limit. Send fewer, and this one again later.", MaxHeld)
	}
	if held > 0 {
		return tx.HoldMail(ctx, accepted)
	}
	err = c.post(ctx, tx, agent, accepted, hub.Timing{SentAt: sentAt})
	if fault.Is(err, fault.RateLimited) {
		return tx.HoldMail(ctx, accepted)
	}
	return err
}

// postHeldMails posts each held mail when its turn comes, until ctx ends.
func (c *Channel) postHeldMails(ctx context.Context) {
	c.access.Scheduler.Repeat(ctx, store.TopicHeldMail, "post held mails", func() (int64, error) {
		holders, err := c.access.Store.MailHolders(ctx)
		if err != nil {
			return 0, err
		}
		next := loop.Never
		var failures []error
		for _, holder := range holders {
			retryAt, err := c.postHeldMailsOf(ctx, holder)
			next = min(next, retryAt)
			failures = append(failures, err)
		}
		return next, errors.Join(failures...)
	})
}

// postHeldMailsOf posts as many of one agent's mails as its limits allow, and returns when they allow the next.
func (c *Channel) postHeldMailsOf(ctx context.Context, holder store.MailHolder) (retryAt int64, err error) {
	for {
		err := c.access.Store.Update(ctx, holder.OwnerID, func(tx *store.Tx) error {
			return c.postFirstHeldMail(ctx, tx, holder)
		})
		if limited, ok := fault.As(err); ok {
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
func (c *Channel) postFirstHeldMail(ctx context.Context, tx *store.Tx, holder store.MailHolder) error {
	held, err := tx.FirstHeldMail(ctx, holder.AgentID)
	if err != nil {
		return err
	}
	agent, err := tx.Agent(ctx, holder.OwnerID, holder.AgentID)
	if err != nil {
		return err
	}
	if err := tx.DeleteHeldMail(ctx, held); err != nil {
		return err
	}
	if held.KeyDigest != agent.KeyDigest {
		// Replacing the key is how an owner stops a flood from a leaked address.
		return c.showRefusal(ctx, tx, agent, "It still waited for the agent's limits when the key was replaced or turned off. Have the agent send it again.")
	}
	err = c.post(ctx, tx, agent, held, hub.Timing{SentAt: c.access.Now(), Held: true})
	if fault.Is(err, fault.RateLimited) {
		return err
	}
	if refusal, refused := fault.As(err); refused {
		return c.tellOfRefusal(ctx, tx, agent, held.ChatID, refusal.Message)
	}
	return err
}
