package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
		in.plain("A name in ask_agents", name, MaxLine)
	}
	if in.err != nil {
		return Posted{}, in.err
	}
	var posted Posted
	err := a.update(ctx, func(tx *store.Tx) (err error) {
		posted, err = a.reply(ctx, tx, r)
		return err
	})
	return posted, err
}

func (a *Agent) reply(ctx context.Context, tx *store.Tx, r Reply) (Posted, error) {
	room, err := a.enter(ctx, tx.Reader, r.ChatID)
	if err != nil {
		return Posted{}, err
	}
	answered, err := messageIn(ctx, tx.Reader, a.self.OwnerID, room.ID, "replying_to", r.ReplyingTo)
	if err != nil {
		return Posted{}, err
	}
	d := a.draft(room, r.Text)
	d.ReplyingTo, d.repeatKey = answered.ID, repeatKey(a.ID(), room.ID, strings.TrimSpace(r.Text))
	if d.expects, err = a.askedAgents(room, r.AskAgents); err != nil {
		return Posted{}, err
	}
	if first, err := a.repeated(ctx, tx, d.repeatKey); err != nil {
		return Posted{}, err
	} else if first.ID != "" {
		return duplicateOf(ctx, tx, first, d.expects)
	}
	if err := a.admitMessage(ctx, tx); err != nil {
		return Posted{}, err
	}

	var posted Posted
	if len(d.expects) > 0 {
		if room.HandOffs++; room.HandOffs > HandOffBudget {
			d.expects = nil
			posted.Notice = fmt.Sprintf("Posted, but nobody is asked to reply: this chat has used its %d hand-offs. "+
				"Wait until your owner writes here.", HandOffBudget)
		}
	}
	if err := a.hub.post(ctx, tx, room, d); err != nil {
		return Posted{}, err
	}
	if posted.Notice != "" && room.HandOffs == HandOffBudget+1 {
		pause := notice(fmt.Sprintf("The agents have used this chat's %d hand-offs, so nobody is asked to reply now. "+
			"Write here to let them go on.", HandOffBudget))
		if err := a.hub.post(ctx, tx, room, &draft{Message: pause}); err != nil {
			return Posted{}, err
		}
	}
	posted.MessageID = d.ID
	if !r.KeepWaiting {
		_, err = a.clearShown(ctx, tx, room.ID)
	}
	return posted, err
}

func (a *Agent) draft(room *room, text string) *draft {
	return &draft{Message: store.Message{Role: store.RoleAgent, AgentID: a.ID(), Author: a.self.Name, Text: text}, to: room.members}
}

// askedAgents turns the names of other members into their ids.
func (a *Agent) askedAgents(room *room, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	others := slices.DeleteFunc(slices.Clone(room.members), func(m store.Member) bool { return m.ID == a.ID() })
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

// repeated returns the post that this one only repeats, or the zero message.
func (a *Agent) repeated(ctx context.Context, tx *store.Tx, key string) (store.Message, error) {
	first, err := tx.LastRepeat(ctx, key)
	if err != nil || a.hub.now().Sub(timeOf(first.SentAt)) >= RepeatWindow {
		return store.Message{}, unlessMissing(err)
	}
	// "Done" twice is two answers when the owner asked for two things.
	if askedAgain, err := tx.ShownOwnerSince(ctx, a.ID(), first.ChatID, first.Seq); err != nil || askedAgain {
		return store.Message{}, err
	}
	// The second may have come before the first "Done", while the agent was composing it.
	if askedMeanwhile, err := tx.OwnerShownAndWaiting(ctx, a.self, first.ChatID); err != nil || askedMeanwhile {
		return store.Message{}, err
	}
	return first, nil
}

// duplicateOf answers a repeat, and warns if its sender would wait for an agent that first never asked.
func duplicateOf(ctx context.Context, tx *store.Tx, first store.Message, askedIDs []string) (Posted, error) {
	posted := Posted{MessageID: first.ID, Duplicate: true}
	for _, id := range askedIDs {
		if asked, err := tx.WasAsked(ctx, id, first.Seq); err != nil {
			return Posted{}, err
		} else if !asked {
			posted.Notice = "You have just posted this text, and that post did not ask everyone in ask_agents to reply. " +
				"Nobody was asked now; to ask, post other words."
			break
		}
	}
	return posted, nil
}
