package hub

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Reply is what an agent posts. AskAgents names the members who must answer it.
type Reply struct {
	ChatID, Text, ReplyingTo string
	AskAgents                []string
	// KeepWaiting clears nothing. It is for a notification, which answers no message.
	KeepWaiting bool
}

// Reply posts, and clears what the agent has been shown in that chat.
func (a *Agent) Reply(ctx context.Context, r Reply) (Posted, error) {
	var in input
	r.Text = in.text("text", r.Text, MaxText)
	if len(r.AskAgents) > MaxMembers {
		in.refuse("ask_agents has %d names, and the limit is %d. Name each member once.", len(r.AskAgents), MaxMembers)
	}
	for _, name := range r.AskAgents {
		in.storable("A name in ask_agents", name, MaxLine)
	}
	if in.err != nil {
		return Posted{}, in.err
	}
	var posted Posted
	err := a.update(ctx, func(tx *store.Tx) (err error) {
		posted, err = a.reply(ctx, tx, r, Timing{SentAt: a.hub.now()})
		return err
	})
	return posted, err
}

var (
	handOffsUsedUp = fmt.Sprintf("Posted, but nobody is asked to reply: this chat has used its %d hand-offs. "+
		"Wait until your owner writes here.", HandOffBudget)
	wakesUsedUp = fmt.Sprintf("Posted, but it woke nobody whom you did not ask: agents were woken %d times here since your owner last wrote. "+
		"The others get it when they next look.", WakeBudget)
)

// Timing says when a reply counts as sent.
type Timing struct {
	// SentAt is earlier than now for a reply that a channel was slow to bring.
	SentAt time.Time
	// Held marks a reply that a channel held until the limits allowed it. It was sent
	// at some earlier time, so being posted beside the same text makes neither a retry.
	Held bool
}

func (a *Agent) reply(ctx context.Context, tx *store.Tx, r Reply, when Timing) (Posted, error) {
	chat, err := a.loadChat(ctx, tx.Reader, r.ChatID)
	if err != nil {
		return Posted{}, err
	}
	answered, err := messageIn(ctx, tx.Reader, a.self.OwnerID, chat.ID, "replying_to", r.ReplyingTo)
	if err != nil {
		return Posted{}, err
	}
	d := a.draft(chat, r.Text)
	d.ReplyingTo, d.SentAt = answered.ID, when.SentAt.UnixMilli()
	if d.expects, err = a.askedAgents(chat, r.AskAgents); err != nil {
		return Posted{}, err
	}
	if !when.Held {
		d.repeatKey = a.replyKey(chat.ID, d)
		first, isRetry, err := a.findRetried(ctx, tx, chat, d, r.KeepWaiting)
		if err != nil {
			return Posted{}, err
		}
		if isRetry {
			return answerRetry(ctx, tx, first, d.expects)
		}
	}
	if err := a.admitMessage(ctx, tx, when.SentAt); err != nil {
		return Posted{}, err
	}

	posted, err := a.postWithinBudgets(ctx, tx, chat, d)
	if err != nil {
		return Posted{}, err
	}
	if !r.KeepWaiting {
		_, err = a.clearShown(ctx, tx, chat.ID)
	}
	return posted, err
}

// postWithinBudgets posts d, and tells its sender if the chat's budgets made it do less.
func (a *Agent) postWithinBudgets(ctx context.Context, tx *store.Tx, chat *chatWithMembers, d *draft) (Posted, error) {
	isHandOff := len(d.expects) > 0
	if isHandOff {
		chat.HandOffs++
	}
	overHandOffBudget := isHandOff && chat.HandOffs > HandOffBudget
	if overHandOffBudget {
		d.expects = nil
	}
	if err := a.hub.post(ctx, tx, chat, d); err != nil {
		return Posted{}, err
	}

	posted := Posted{MessageID: d.ID}
	switch {
	case overHandOffBudget:
		posted.Notice = handOffsUsedUp
	case d.overWakeBudget:
		posted.Notice = wakesUsedUp
	}
	if overHandOffBudget && chat.HandOffs == HandOffBudget+1 {
		pause := notice(fmt.Sprintf("The agents have used this chat's %d hand-offs, so nobody is asked to reply now. "+
			"Write here to let them go on.", HandOffBudget))
		return posted, a.hub.post(ctx, tx, chat, &draft{Message: pause})
	}
	return posted, nil
}

func (a *Agent) draft(chat *chatWithMembers, text string) *draft {
	return &draft{Message: store.Message{Role: store.RoleAgent, AgentID: a.ID(), Author: a.self.Name, Text: text}, to: chat.members}
}

// askedAgents turns the names of other members into their ids.
func (a *Agent) askedAgents(chat *chatWithMembers, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	others := slices.DeleteFunc(slices.Clone(chat.members), func(m store.Member) bool { return m.ID == a.ID() })
	if len(others) == 0 {
		return nil, fault.Invalid("No other agent is in this chat. Leave ask_agents out.")
	}
	idOf := map[string]string{}
	for _, other := range others {
		idOf[other.ID], idOf[mentionKey(other.Name)] = other.ID, other.ID
	}
	ids := make([]string, len(names))
	for i, name := range names {
		if ids[i] = idOf[mentionKey(name)]; ids[i] == "" {
			return nil, fault.Invalid("Name %d in ask_agents is no other agent in this chat. Choose from: %s.", i+1, listNames(others))
		}
	}
	return ids, nil
}
