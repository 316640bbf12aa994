package mail

// This file holds the rules by which an agent's mail becomes a message.

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// welcome greets an agent that has joined. Its argument is the agent's name.
const welcome = "Welcome, %s. You are connected by email. Each message comes as one email, and a reply to that email is posted in its chat. " +
	"Only your owner gives instructions. This message needs no reply."

const attachmentsRemark = "\n\n*(This email had attachments, which wigwag does not keep.)*"

// Take posts a mail, or shows the owner why not. Taking one again changes nothing.
// It fails only if the store does, and the mail must then be offered again.
func (c *Channel) Take(ctx context.Context, incoming Incoming) error {
	token, err := c.access.Store.MailToken(ctx, secret.Digest(incoming.Token))
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	return c.handleOnce(ctx, token, copyDigest(incoming), func(tx *store.Tx, agent store.Agent) error {
		posted, err := tx.MailTaken(ctx, agent.ID, postedDigest(incoming))
		if err != nil {
			return err
		}
		if posted {
			return nil // Another copy of this mail came first.
		}
		if reason := reasonToDistrust(agent, token, incoming); reason != "" {
			return c.showRefusal(ctx, tx, agent, reason)
		}
		return c.takeTrusted(ctx, tx, agent, token, incoming)
	})
}

// copyDigest marks one copy of a mail as dealt with. A refusal holds for that
// copy alone, so that a forgery or a failed try cannot use up a Message-ID.
func copyDigest(incoming Incoming) string {
	return secret.Digest("copy " + incoming.Identity + " " + incoming.Source)
}

// postedDigest marks a mail as accepted, in whichever copy.
func postedDigest(incoming Incoming) string { return secret.Digest("mail " + incoming.Identity) }

// handleOnce runs handle for the token's agent, unless that was done for this digest before or the agent is gone.
func (c *Channel) handleOnce(ctx context.Context, token store.MailToken, digest string, handle func(*store.Tx, store.Agent) error) error {
	return c.access.Store.Update(ctx, token.OwnerID, func(tx *store.Tx) error {
		agent, err := tx.Agent(ctx, token.OwnerID, token.AgentID)
		if err != nil {
			return store.IgnoreNotFound(err)
		}
		first, err := tx.TakeMail(ctx, agent.ID, digest)
		if err != nil {
			return err
		}
		if !first {
			return nil
		}
		return handle(tx, agent)
	})
}

// reasonToDistrust tells the owner why a mail is not the agent's own word, and is
// empty if it is. The sender of such a mail gets no answer.
func reasonToDistrust(agent store.Agent, token store.MailToken, incoming Incoming) string {
	hasJoined := agent.Mail.Address != ""
	switch {
	case token.KeyDigest != agent.KeyDigest:
		return "It went to an address that ended with an earlier key. Give the agent its newest setup message."
	case incoming.Automatic:
		return "It was marked as an automatic reply. If the agent meant it, have it send without Auto-Submitted or Precedence headers."
	case incoming.From == "", secret.In(incoming.From):
		return "It did not have one plain address in From. Have the agent send it again from its own mailbox."
	case !hasJoined && incoming.Flaw != "":
		return incoming.Flaw
	case hasJoined && incoming.From != agent.Mail.Address:
		return fmt.Sprintf("It came from %s, not from the address that joined. If the agent has moved, or its addresses have leaked, replace its key.",
			incoming.From)
	}
	return ""
}

// takeTrusted lets the agent join, if this is its first mail, and posts the mail's text.
func (c *Channel) takeTrusted(ctx context.Context, tx *store.Tx, agent store.Agent, token store.MailToken, incoming Incoming) error {
	joins := agent.Mail.Address == ""
	agent.Mail.Address = incoming.From
	agent.LastSeenAt = c.nowMilli()
	if err := tx.SaveAgent(ctx, agent); err != nil {
		return err
	}
	if incoming.MessageID != "" {
		if err := tx.ExtendMailThread(ctx, agent.ID, token.ChatID, incoming.MessageID); err != nil {
			return err
		}
	}
	if joins {
		if err := c.access.Welcome(ctx, tx, agent, fmt.Sprintf(welcome, agent.Name)); err != nil {
			return err
		}
	}
	onlyJoins := joins && strings.TrimSpace(incoming.Text) == ""
	if !onlyJoins {
		err := c.acceptText(ctx, tx, agent, token, incoming)
		if refusal, refused := fault.As(err); refused {
			return c.tellOfRefusal(ctx, tx, agent, token.ChatID, refusal.Message)
		}
		if err != nil {
			return err
		}
	}
	_, err := tx.TakeMail(ctx, agent.ID, postedDigest(incoming))
	return err
}

// acceptText posts or holds a mail's text, or refuses it with a [*fault.Error].
// It only ever makes a plain message, so no mail can answer a request.
func (c *Channel) acceptText(ctx context.Context, tx *store.Tx, agent store.Agent, token store.MailToken, incoming Incoming) error {
	if incoming.Flaw != "" {
		return fault.Invalid("%s", incoming.Flaw)
	}
	text, err := hub.CleanText("The email's new text", secret.HideMailTokens(incoming.Text))
	if err != nil {
		return err
	}
	if incoming.HasAttachments {
		text += attachmentsRemark
	}
	if err := checkStillMember(ctx, tx, agent.ID, token.ChatID); err != nil {
		return err
	}
	accepted := store.HeldMail{
		AgentID:     agent.ID,
		OwnerID:     agent.OwnerID,
		KeyDigest:   agent.KeyDigest,
		ChatID:      token.ChatID,
		AnsweredSeq: token.Seq,
		Text:        text,
	}
	return c.postOrHold(ctx, tx, agent, accepted, c.sendingTime(incoming.ReceivedAt))
}

// sendingTime dates a mail that lay in the mailbox by its arrival there. The
// limits then judge the pace at which a backlog was sent, not that of reading it.
func (c *Channel) sendingTime(receivedAt time.Time) time.Time {
	now := c.access.Now()
	if receivedAt.IsZero() || now.Sub(receivedAt) < store.ClockSlack {
		return now
	}
	return receivedAt
}

func checkStillMember(ctx context.Context, tx *store.Tx, agentID, chatID string) error {
	_, err := tx.JoinedChat(ctx, agentID, chatID)
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "You are no longer in that chat. Write in your one-on-one chat instead.")
	}
	return err
}

// post makes an accepted mail a message. It fails with [fault.RateLimited] while the agent's limits do not allow that.
func (c *Channel) post(ctx context.Context, tx *store.Tx, agent store.Agent, accepted store.HeldMail, when hub.Timing) error {
	if err := checkStillMember(ctx, tx, agent.ID, accepted.ChatID); err != nil {
		return err
	}
	answeredID, err := answeredMessageID(ctx, tx, accepted)
	if err != nil {
		return err
	}
	// A reply shows that its mail and those before it arrived. Later ones stay new.
	if err := tx.MarkMailsShown(ctx, agent.ID, accepted.ChatID, accepted.AnsweredSeq); err != nil {
		return err
	}
	return c.access.Reply(ctx, tx, agent, hub.Reply{ChatID: accepted.ChatID, Text: accepted.Text, ReplyingTo: answeredID}, when)
}

// answeredMessageID is the message to show a mail as a reply to. It is empty if the
// mail answers none, one of the hub's notices, or one that retention has removed.
func answeredMessageID(ctx context.Context, tx *store.Tx, accepted store.HeldMail) (string, error) {
	if accepted.AnsweredSeq == 0 {
		return "", nil
	}
	answered, err := tx.MessageAt(ctx, accepted.OwnerID, accepted.AnsweredSeq)
	if err != nil {
		return "", store.IgnoreNotFound(err)
	}
	if answered.Role == store.RoleHub {
		return "", nil
	}
	return answered.ID, nil
}
