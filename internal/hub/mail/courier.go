package mail

// This file decides which mail leaves next, and records how it went.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/outbox"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const (
	// timeout is how long the relay has to take a mail without attachments.
	timeout = 30 * time.Second
	// Fallback is how long a directly connected agent has to fetch a message before it is mailed.
	Fallback = 3 * time.Minute
)

// Mailer hands mail to a relay.
type Mailer interface {
	Send(context.Context, Letter) Outcome
}

// Outcome is what the relay did with a [Letter].
type Outcome struct {
	OK bool
	// Final says that this mail will never be taken, though the next may be.
	Final bool
	// AtContent says that all went well until the mail itself was handed over.
	AtContent bool
	// Detail is one sentence for the owner.
	Detail string
}

func (o Outcome) needsNoRetry() bool { return o.OK || o.Final }

// Policy never gives up, since mail may be the only way to reach the agent.
func (*Channel) Policy() outbox.Policy {
	return outbox.Policy{Timeout: timeoutWithFiles + timeout, RetryFor: outbox.Forever}
}

// Prepare writes the next letter on a delivery's route.
func (c *Channel) Prepare(ctx context.Context, tx *store.Tx, delivery store.Delivery) (outbox.Attempt, error) {
	agent, err := tx.Agent(ctx, delivery.OwnerID, delivery.TargetID)
	if err != nil {
		return nil, err
	}
	if agent.Mail.Address == "" {
		return nil, outbox.ErrUnwanted
	}
	carriesInbox := delivery.Route == inboxRoute(agent.ID)
	followsBounce := delivery.Route == bouncedRoute(agent.ID, delivery.Seq)
	var message store.Seen
	switch {
	case carriesInbox:
		message, err = c.nextToMail(ctx, tx, agent, delivery.Seq)
	case followsBounce:
		message, err = tx.Unfetched(ctx, agent, delivery.Seq)
	default:
		message, err = refusalNotice(ctx, tx, agent, delivery.SubjectID)
	}
	if err != nil {
		return nil, err
	}
	letter, err := c.newLetter(ctx, tx, agent, message, followsBounce)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) outbox.Result {
		outcome := c.send(ctx, agent, letter, delivery.Failures)
		stopping := errors.Is(ctx.Err(), context.Canceled)
		if !outcome.OK && !stopping && delivery.Failures == 0 {
			c.access.Log.Warn("could not send a mail; the agent's page says why", "agent", agent.ID)
		}
		return outbox.Result{
			Done: outcome.needsNoRetry(),
			More: carriesInbox,
			Record: func(ctx context.Context, tx *store.Tx) error {
				return c.recordSending(ctx, tx, agent, message, letter.ID, outcome)
			},
		}
	}, nil
}

// nextToMail returns the oldest message that the agent has neither fetched nor
// been mailed. queuedSeq is the newest message for which mail was queued.
func (c *Channel) nextToMail(ctx context.Context, tx *store.Tx, agent store.Agent, queuedSeq int64) (store.Seen, error) {
	message, err := tx.NextUnfetched(ctx, agent, agent.Mail.SentSeq)
	if errors.Is(err, store.ErrNotFound) {
		if err := tx.SkipMail(ctx, agent.ID, queuedSeq); err != nil {
			return store.Seen{}, err
		}
		return store.Seen{}, outbox.ErrUnwanted
	}
	if err != nil {
		return store.Seen{}, err
	}
	if message.Seq > queuedSeq {
		// It was over the chat's wake budget, and goes with the next message that is not.
		return store.Seen{}, outbox.ErrUnwanted
	}

	sentAt, delay := store.TimeOf(message.SentAt), timeToFetch(agent, message)
	age := c.access.Now().Sub(sentAt)
	// A message from before the clock was set back has waited long enough.
	clockWasSetBack := age <= -store.ClockSlack
	if age < delay && !clockWasSetBack {
		return store.Seen{}, outbox.NotBefore(sentAt.Add(delay))
	}
	return message, nil
}

// timeToFetch is how long the agent gets to take a message over MCP before it is mailed.
func timeToFetch(agent store.Agent, message store.Seen) time.Duration {
	switch {
	case agent.KeyUsed && agent.Method != hub.MethodInbox:
		return Fallback
	case message.Awaited:
		return hub.OutcomeHold // A tool call is waiting for this outcome.
	default:
		return 0
	}
}

// recordSending stores the relay's answer. mailed is the agent as it was when the letter was written.
func (c *Channel) recordSending(ctx context.Context, tx *store.Tx, mailed store.Agent, message store.Seen, mailID string, outcome Outcome) error {
	agent, err := tx.Agent(ctx, mailed.OwnerID, mailed.ID)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	if agent.KeyDigest != mailed.KeyDigest {
		return nil // The key has ended since, and the agent's mail with it.
	}
	if outcome.OK {
		if err := tx.ExtendMailThread(ctx, agent.ID, message.ChatID, mailID); err != nil {
			return err
		}
	}
	if outcome.needsNoRetry() {
		agent.Mail.SentSeq = max(agent.Mail.SentSeq, message.Seq)
	}
	bounced, err := tx.MailTaken(ctx, agent.ID, bounceDigest(mailID))
	if err != nil {
		return err
	}
	if bounced {
		// The bounce overtook the relay's answer, and is what the owner should see.
		return tx.SaveAgent(ctx, agent)
	}
	return c.saveOutcome(ctx, tx, agent, message.Seq, outcome)
}

// saveOutcome shows the owner how the mail with the message at seq went, beside that message and on the agent's page.
func (c *Channel) saveOutcome(ctx context.Context, tx *store.Tx, agent store.Agent, seq int64, outcome Outcome) error {
	failure := outcome.Detail
	if outcome.OK {
		failure = ""
	}
	if err := tx.SaveMailFailure(ctx, agent.ID, seq, failure); err != nil {
		return err
	}
	agent.Mail.LastAt = c.nowMilli()
	agent.Mail.LastOK = outcome.OK
	agent.Mail.LastDetail = outcome.Detail
	return tx.SaveAgent(ctx, agent)
}
