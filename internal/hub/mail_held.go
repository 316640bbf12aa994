package hub

// A sender cannot be told to try again as a caller can. So a mail that is over
// its agent's limits is held, and posted in order as soon as they allow.

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// MaxHeldMails is how many mails of one agent can wait for its limits.
const MaxHeldMails = 1_000

// postOrHold posts a mail that came at receivedAt, unless it must wait its turn.
func (a *Agent) postOrHold(ctx context.Context, tx *store.Tx, mail store.HeldMail, receivedAt time.Time) error {
	held, err := tx.CountHeldMails(ctx, a.ID())
	if err != nil {
		return err
	}
	if held >= MaxHeldMails {
		return fault.New(fault.RateLimited, "%d of your emails already wait to be posted, which is the limit. Send fewer, and this one again later.", MaxHeldMails)
	}
	if held == 0 {
		err := a.postMail(ctx, tx, mail, timing{sentAt: receivedAt})
		if !fault.Is(err, fault.RateLimited) {
			return err
		}
	}
	return tx.HoldMail(ctx, mail)
}

// postHeldMails runs until ctx ends.
func (h *Hub) postHeldMails(ctx context.Context) {
	h.repeat(ctx, store.TopicHeldMail, "post held mails", func() (int64, error) {
		holders, err := h.store.MailHolders(ctx)
		next := int64(math.MaxInt64)
		for _, holder := range holders {
			retryAt, failure := h.postHeldMailsOf(ctx, holder)
			next = min(next, retryAt)
			err = errors.Join(err, failure)
		}
		return next, err
	})
}

// postHeldMailsOf posts as many as the limits allow, and returns when they allow the next.
func (h *Hub) postHeldMailsOf(ctx context.Context, holder store.MailHolder) (retryAt int64, err error) {
	for {
		err := h.store.Update(ctx, holder.OwnerID, func(tx *store.Tx) error {
			return h.postFirstHeldMail(ctx, tx, holder)
		})
		if limited, ok := fault.As(err); ok {
			return h.now().Add(limited.RetryAfter()).UnixMilli(), nil
		}
		if err != nil {
			return math.MaxInt64, unlessMissing(err)
		}
	}
}

// postFirstHeldMail fails with [store.ErrNotFound] when none is left, and with
// [fault.RateLimited] while it must wait.
func (h *Hub) postFirstHeldMail(ctx context.Context, tx *store.Tx, holder store.MailHolder) error {
	mail, err := tx.FirstHeldMail(ctx, holder.AgentID)
	if err != nil {
		return err
	}
	agent, err := tx.Agent(ctx, holder.OwnerID, holder.AgentID)
	if err != nil {
		return err
	}
	if err := tx.DeleteHeldMail(ctx, mail); err != nil {
		return err
	}
	if mail.KeyDigest != agent.KeyDigest {
		// Replacing the key is how an owner stops a flood from a leaked address.
		agent.Mail.RefusedAt, agent.Mail.Refusal = h.nowMilli(), "It still waited for the agent's limits when the key was replaced or turned off. Have the agent send it again."
		return tx.SaveAgent(ctx, agent)
	}
	err = h.agentOf(agent).postMail(ctx, tx, mail, timing{sentAt: h.now(), held: true})
	if refusal, ok := fault.As(err); ok && refusal.Code != fault.RateLimited {
		return h.tellOfRefusal(ctx, tx, agent, mail.ChatID, refusal.Message)
	}
	return err
}
