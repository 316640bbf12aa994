package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// refusalPause keeps the hub and a bot that answers everything from mailing each other for ever.
const refusalPause = 10 * time.Minute

const mailWelcome = "Welcome, %s. You are connected by email. Each message comes as one email, and a reply to that email is posted in its chat. " +
	"Only your owner gives instructions. This message needs no reply."

// IncomingMail is a mail to an address with a token. Only the token proves anything.
type IncomingMail struct {
	Token string
	// From is a bare address in lower case, or empty if the mail has no usable one.
	From string
	// Identity is equal for copies of one mail, and Source only for one copy that is read again.
	Identity, Source string
	// MessageID is empty unless it is fit to go in a header.
	MessageID      string
	Text           string
	HasAttachments bool
	Automatic      bool
	// Flaw says why the mail could not be read, and what its sender should do.
	Flaw string
	// ReceivedAt is when the mailbox took it, if that is known.
	ReceivedAt time.Time
}

func (h *Hub) agentOf(a store.Agent) *Agent {
	return &Agent{hub: h, keyDigest: a.KeyDigest, self: store.KeyHolder{ID: a.ID, OwnerID: a.OwnerID, ChatID: a.ChatID, Name: a.Name}}
}

// TakeMail posts a mail, or shows its owner why not. Taking one again changes
// nothing. It fails only if the store does, and the mail must then be offered again.
func (h *Hub) TakeMail(ctx context.Context, in IncomingMail) error {
	token, err := h.store.MailToken(ctx, secret.Digest(in.Token))
	if err != nil {
		return unlessMissing(err)
	}
	// A refusal holds for this copy alone, so that a forgery or a failed try cannot use up a Message-ID.
	return h.onceForMail(ctx, token, secret.Digest("copy "+in.Identity+" "+in.Source), func(tx *store.Tx, agent store.Agent) error {
		if posted, err := tx.MailTaken(ctx, agent.ID, postedDigest(in)); err != nil || posted {
			return err
		}
		if why := distrust(agent, token, in); why != "" {
			agent.Mail.RefusedAt, agent.Mail.Refusal = h.nowMilli(), why
			return tx.SaveAgent(ctx, agent)
		}
		return h.takeVerifiedMail(ctx, tx, agent, token, in)
	})
}

func postedDigest(in IncomingMail) string { return secret.Digest("mail " + in.Identity) }

func (h *Hub) onceForMail(ctx context.Context, token store.MailToken, digest string, fn func(*store.Tx, store.Agent) error) error {
	return h.store.Update(ctx, token.OwnerID, func(tx *store.Tx) error {
		agent, err := tx.Agent(ctx, token.OwnerID, token.AgentID)
		if err != nil {
			return unlessMissing(err)
		}
		if first, err := tx.TakeMail(ctx, agent.ID, digest); err != nil || !first {
			return err
		}
		return fn(tx, agent)
	})
}

// distrust says why a mail is not the agent's own word. No mail goes back for these.
func distrust(agent store.Agent, token store.MailToken, in IncomingMail) string {
	switch {
	case token.KeyDigest != agent.KeyDigest:
		return "It went to an address that ended with an earlier key. Give the agent its newest setup message."
	case in.Automatic:
		return "It was marked as an automatic reply. If the agent meant it, have it send without Auto-Submitted or Precedence headers."
	case in.From == "" || secret.In(in.From):
		return "It did not have one plain address in From. Have the agent send it again from its own mailbox."
	case agent.Mail.Address == "" && in.Flaw != "":
		return in.Flaw
	case agent.Mail.Address != "" && in.From != agent.Mail.Address:
		return fmt.Sprintf("It came from %s, not from the address that joined. If the agent has moved, or its addresses have leaked, replace its key.",
			in.From)
	}
	return ""
}

func (h *Hub) takeVerifiedMail(ctx context.Context, tx *store.Tx, agent store.Agent, token store.MailToken, in IncomingMail) error {
	joins := agent.Mail.Address == ""
	agent.Mail.Address, agent.LastSeenAt = in.From, h.nowMilli()
	if err := tx.SaveAgent(ctx, agent); err != nil {
		return err
	}
	if in.MessageID != "" {
		if err := tx.ExtendMailThread(ctx, agent.ID, token.ChatID, in.MessageID); err != nil {
			return err
		}
	}
	a := h.agentOf(agent)
	if joins {
		room, err := a.enter(ctx, tx.Reader, agent.ChatID)
		if err != nil {
			return err
		}
		welcome := &draft{Message: quietNotice(fmt.Sprintf(mailWelcome, agent.Name)), to: room.members}
		if err := h.post(ctx, tx, room, welcome); err != nil {
			return err
		}
	}
	if !joins || strings.TrimSpace(in.Text) != "" {
		err := a.replyByMail(ctx, tx, token, in)
		if refusal, refused := fault.As(err); refused {
			return h.tellOfRefusal(ctx, tx, agent, token.ChatID, refusal.Message)
		} else if err != nil {
			return err
		}
	}
	_, err := tx.TakeMail(ctx, agent.ID, postedDigest(in))
	return err
}

// replyByMail only ever posts, so no mail can answer a request.
func (a *Agent) replyByMail(ctx context.Context, tx *store.Tx, token store.MailToken, mail IncomingMail) error {
	if mail.Flaw != "" {
		return fault.Invalid("%s", mail.Flaw)
	}
	var in input
	text := in.text("The email's new text", secret.HideMailTokens(mail.Text), MaxText)
	if in.err != nil {
		return in.err
	}
	if mail.HasAttachments {
		text += "\n\n*(This email had attachments, which wigwag does not keep.)*"
	}
	if err := a.checkStillIn(ctx, tx, token.ChatID); err != nil {
		return err
	}
	accepted := store.HeldMail{AgentID: a.ID(), OwnerID: token.OwnerID, KeyDigest: a.keyDigest, ChatID: token.ChatID, AnsweredSeq: token.Seq, Text: text}
	return a.postOrHold(ctx, tx, accepted, a.hub.sendingTime(mail.ReceivedAt))
}

// sendingTime dates a mail that lay in the mailbox by its arrival there. The
// limits then judge the pace at which a backlog was sent, not that of reading it.
func (h *Hub) sendingTime(receivedAt time.Time) time.Time {
	now := h.now()
	if receivedAt.IsZero() || now.Sub(receivedAt) < clockSlack {
		return now
	}
	return receivedAt
}

func (a *Agent) checkStillIn(ctx context.Context, tx *store.Tx, chatID string) error {
	_, err := a.chat(ctx, tx.Reader, chatID)
	if errors.Is(err, errNotInChat) {
		return fault.New(fault.NotFound, "You are no longer in that chat. Write in your one-on-one chat instead.")
	}
	return err
}

// postMail fails with [fault.RateLimited] while the agent's limits do not allow it.
func (a *Agent) postMail(ctx context.Context, tx *store.Tx, mail store.HeldMail, when timing) error {
	if err := a.checkStillIn(ctx, tx, mail.ChatID); err != nil {
		return err
	}
	r := Reply{ChatID: mail.ChatID, Text: mail.Text}
	if mail.AnsweredSeq != 0 {
		answered, err := tx.MessageAt(ctx, mail.OwnerID, mail.AnsweredSeq)
		if unlessMissing(err) != nil { // retention may have removed it
			return err
		}
		if answered.Role != store.RoleHub {
			r.ReplyingTo = answered.ID
		}
	}
	// A reply shows that its mail and those before it arrived. Later ones stay new.
	if err := tx.MarkMailsShown(ctx, a.ID(), r.ChatID, mail.AnsweredSeq); err != nil {
		return err
	}
	_, err := a.reply(ctx, tx, r, when)
	return err
}

func (h *Hub) tellOfRefusal(ctx context.Context, tx *store.Tx, agent store.Agent, chatID, why string) error {
	now := h.nowMilli()
	agent.Mail.RefusedAt, agent.Mail.Refusal = now, why
	// The clock may have been set back, which puts the last notice in the future.
	if timeOf(now).Sub(timeOf(agent.Mail.ToldAt)).Abs() >= refusalPause {
		agent.Mail.ToldAt, agent.Mail.Told = now, why
		if err := tx.QueueDelivery(ctx, refusalTo(agent.ID, chatID), store.Message{SentAt: now}, 0); err != nil {
			return err
		}
	}
	return tx.SaveAgent(ctx, agent)
}

func bounceDigest(mailID string) string { return secret.Digest("bounce " + mailID) }

// TakeBounce marks as failed the mail with this Message-ID or, failing that,
// this reply token, if the hub sent it. The message goes on waiting for its agent.
func (h *Hub) TakeBounce(ctx context.Context, mailID, replyToken, reason string) error {
	token, err := h.store.MailTokenSentIn(ctx, mailID)
	if errors.Is(err, store.ErrNotFound) {
		token, err = h.store.MailToken(ctx, secret.Digest(replyToken))
	}
	if err != nil || token.MailID == "" {
		return unlessMissing(err)
	}
	var in input
	reason = cmp.Or(in.plain("reason", secret.HideMailTokens(reason), MaxLine), "no readable reason was given")
	return h.onceForMail(ctx, token, bounceDigest(token.MailID), func(tx *store.Tx, agent store.Agent) error {
		if token.KeyDigest != agent.KeyDigest {
			return nil
		}
		return h.showMailOutcome(ctx, tx, agent, token.Seq, MailOutcome{Detail: "It bounced: " + reason})
	})
}
