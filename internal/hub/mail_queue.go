package hub

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const (
	// MailTimeout is how long the relay has to take a mail.
	MailTimeout = 30 * time.Second
	// MailFallback is how long a connected agent has to fetch a message before it is mailed.
	MailFallback = 3 * time.Minute
)

// Letter is one message on its way to one agent by mail.
type Letter struct {
	// ID is the Message-ID, the same on every retry. Thread lists earlier ones, oldest first.
	ID                string
	Thread            []string
	From, To, ReplyTo string
	Message           Message
	// FromHub marks one of the hub's own notices.
	FromHub bool
	// Answered is the message that this one answers, if any.
	Answered *Quote
	// Instructions are the standing ones, which go with the owner's messages in place of a briefing.
	Instructions string
}

// MailOutcome is what the relay did with a [Letter].
type MailOutcome struct {
	OK bool
	// Final says that this mail will never be taken, though the next may be.
	Final bool
	// Detail is one sentence for the owner.
	Detail string
}

// Mailer hands mail to a relay.
type Mailer interface {
	Send(context.Context, Letter) MailOutcome
}

// mailTo has no subject: one delivery walks the agent's inbox, so mails leave in order.
func mailTo(agentID string) store.Route {
	return store.Route{Kind: store.DeliverMail, TargetID: agentID}
}

// refusalTo tells the agent that its mail to a chat was not posted.
func refusalTo(agentID, chatID string) store.Route {
	return store.Route{Kind: store.DeliverMail, TargetID: agentID, SubjectID: chatID}
}

func (h *Hub) mailCourier() courier {
	return courier{kind: store.DeliverMail, timeout: MailTimeout, persistence: math.MaxInt64, prepare: h.prepareMail,
		goesOn: func(to store.Route) bool { return to.SubjectID == "" }}
}

func (h *Hub) prepareMail(ctx context.Context, tx *store.Tx, d store.Delivery) (attempt, error) {
	agent, err := tx.Agent(ctx, d.OwnerID, d.TargetID)
	if err != nil {
		return nil, err
	}
	if agent.Mail.Address == "" {
		return nil, errPointless
	}
	var m store.Seen
	if d.SubjectID == "" {
		m, err = h.nextToMail(ctx, tx, agent, d)
	} else {
		m, err = refusalNotice(ctx, tx, agent, d.SubjectID)
	}
	if err != nil {
		return nil, err
	}
	letter, err := h.letter(ctx, tx, agent, m)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (bool, func(context.Context, *store.Tx) error) {
		sending, cancel := context.WithTimeout(ctx, MailTimeout)
		defer cancel()
		outcome := h.mailer.Send(sending, letter)
		if !outcome.OK && d.Failures == 0 && ctx.Err() == nil {
			h.log.Warn("could not send a mail; the agent's page says why", "agent", agent.ID)
		}
		return outcome.OK || outcome.Final, func(ctx context.Context, tx *store.Tx) error {
			return h.recordMail(ctx, tx, agent, m, letter.ID, outcome)
		}
	}, nil
}

func (h *Hub) nextToMail(ctx context.Context, tx *store.Tx, agent store.Agent, d store.Delivery) (store.Seen, error) {
	m, err := tx.NextUnfetched(ctx, agent, agent.Mail.SentSeq)
	if errors.Is(err, store.ErrNotFound) {
		if err := tx.SkipMail(ctx, agent.ID, d.Seq); err != nil {
			return m, err
		}
		return m, errPointless
	} else if err != nil {
		return m, err
	}
	if m.Seq > d.Seq {
		return m, errPointless // It was over the chat's wake budget, and goes with the next that is not.
	}
	var delay time.Duration
	if m.Awaited {
		delay = askerPatience
	}
	if agent.KeyUsed && agent.Method != "inbox" {
		delay = MailFallback
	}
	// A message from before the clock was set back has waited long enough.
	if age := h.now().Sub(timeOf(m.SentAt)); age > -clockSlack && age < delay {
		return m, notBefore(m.SentAt + delay.Milliseconds())
	}
	return m, nil
}

// refusalNotice is mailed like a message, but is in no chat.
func refusalNotice(ctx context.Context, tx *store.Tx, agent store.Agent, chatID string) (store.Seen, error) {
	chat, err := tx.JoinedChat(ctx, agent.ID, chatID)
	if errors.Is(err, store.ErrNotFound) {
		chat, err = tx.JoinedChat(ctx, agent.ID, agent.ChatID)
	}
	m := notice("Your email was not posted. " + agent.Mail.Told)
	m.ChatID, m.SentAt = chat.ID, agent.Mail.ToldAt
	return store.Seen{Message: m, ChatName: chat.Name, ChatKind: chat.Kind}, err
}

func (h *Hub) letter(ctx context.Context, tx *store.Tx, agent store.Agent, m store.Seen) (l Letter, err error) {
	_, domain, _ := strings.Cut(h.mailAddress, "@")
	// The key's digest makes the id unguessable, so only a mail's recipient can report a bounce of it.
	l.ID = secret.Digest(fmt.Sprint(agent.KeyDigest, m.Seq, m.SentAt))[:32] + "@" + domain
	l.From, l.To = h.mailAddress, agent.Mail.Address
	l.Message, l.FromHub = h.agentOf(agent).view(m), m.Role == store.RoleHub
	thread, err := tx.MailThread(ctx, agent.ID, m.ChatID)
	if err != nil {
		return l, err
	}
	if thread[0] != "" {
		l.Thread = slices.Compact(thread[:])
	}
	if m.ReplyingTo != "" {
		answered, err := tx.Message(ctx, agent.OwnerID, m.ReplyingTo)
		if err == nil {
			l.Answered = &Quote{From: answered.Author, Preview: previewOf(answered)}
		} else if unlessMissing(err) != nil { // retention may have removed it
			return l, err
		}
	}
	if m.Role == store.RoleOwner {
		owner, err := tx.Owner(ctx, agent.OwnerID)
		if err != nil {
			return l, err
		}
		l.Instructions = strings.TrimSpace(owner.Instructions + "\n\n" + agent.Instructions)
	}
	l.ReplyTo, err = tokenAddress(ctx, tx, h.mailAddress, agent, store.MailToken{ChatID: m.ChatID, Seq: m.Seq, MailID: l.ID})
	return l, err
}

func (h *Hub) recordMail(ctx context.Context, tx *store.Tx, mailed store.Agent, m store.Seen, mailID string, outcome MailOutcome) error {
	agent, err := tx.Agent(ctx, mailed.OwnerID, mailed.ID)
	if err != nil || agent.KeyDigest != mailed.KeyDigest {
		return unlessMissing(err)
	}
	if outcome.OK {
		if err := tx.ExtendMailThread(ctx, agent.ID, m.ChatID, mailID); err != nil {
			return err
		}
	}
	if outcome.OK || outcome.Final {
		agent.Mail.SentSeq = max(agent.Mail.SentSeq, m.Seq)
	}
	// A bounce can overtake the relay's answer, and then stands.
	if bounced, err := tx.MailTaken(ctx, agent.ID, bounceDigest(mailID)); err != nil {
		return err
	} else if bounced {
		return tx.SaveAgent(ctx, agent)
	}
	return h.showMailOutcome(ctx, tx, agent, m.Seq, outcome)
}

func (h *Hub) showMailOutcome(ctx context.Context, tx *store.Tx, agent store.Agent, seq int64, outcome MailOutcome) error {
	failure := outcome.Detail
	if outcome.OK {
		failure = ""
	}
	if err := tx.SaveMailFailure(ctx, agent.ID, seq, failure); err != nil {
		return err
	}
	agent.Mail.LastAt, agent.Mail.LastOK, agent.Mail.LastDetail = h.nowMilli(), outcome.OK, outcome.Detail
	return tx.SaveAgent(ctx, agent)
}
