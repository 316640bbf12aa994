package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// HandOffBudget is how many hand-offs a chat allows since its owner last wrote
// there. A hand-off is a reply that asks other agents to answer it.
const HandOffBudget = 8

// What an agent is told when a chat's budgets made its reply do less than it asked.
var (
	handOffsUsedUp = fmt.Sprintf("Posted, but nobody is asked to reply: this chat has used its %d hand-offs. "+
		"Wait until your owner writes here.", HandOffBudget)
	wakesUsedUp = fmt.Sprintf("Posted, but it woke nobody whom you did not ask: agents were woken %d times here since your owner last wrote. "+
		"The others get it when they next look.", WakeBudget)
)

// Reply is what an agent posts.
type Reply struct {
	ChatID, Text string
	// ReplyingTo is the id of the message that it answers, if any.
	ReplyingTo string
	// AskAgents names the members who must answer it.
	AskAgents []string
	// KeepWaiting leaves the agent's inbox as it is. It is for a notification, which answers no message.
	KeepWaiting bool
	// Files has the ids of the files that it carries. InlineFiles are stored first, and then follow those.
	Files       []string
	InlineFiles []InlineFile
}

// Timing says when a reply counts as sent.
type Timing struct {
	// SentAt is earlier than now for a reply that a channel was slow to bring.
	SentAt time.Time
	// Held marks a reply that a channel held until the limits allowed it. It was sent
	// at some earlier time, so being posted beside the same text makes neither a retry.
	Held bool
}

// Reply posts, and clears what the agent has been shown in that chat.
func (a *Agent) Reply(ctx context.Context, reply Reply) (Posted, error) {
	var in input
	reply.Text = in.messageText(reply.Text, len(reply.Files)+len(reply.InlineFiles))
	uploads := in.inlineFiles(reply.InlineFiles)
	in.names("ask_agents", reply.AskAgents)
	if in.err != nil {
		return Posted{}, in.err
	}
	for _, upload := range uploads {
		file, err := a.Upload(ctx, upload)
		if err != nil {
			return Posted{}, err
		}
		reply.Files = append(slices.Clip(reply.Files), file.ID)
	}
	var posted Posted
	err := a.update(ctx, func(tx *store.Tx) (err error) {
		posted, err = a.reply(ctx, tx, reply, Timing{SentAt: a.hub.now()})
		return err
	})
	if err != nil {
		return Posted{}, err
	}
	if !reply.KeepWaiting {
		a.hub.board.endProgress(a.self.OwnerID, a.ID(), strings.TrimSpace(reply.ChatID))
	}
	return posted, nil
}

// reply is [Agent.Reply] inside a transaction, for a reply whose text is already clean.
func (a *Agent) reply(ctx context.Context, tx *store.Tx, reply Reply, when Timing) (Posted, error) {
	chat, err := a.loadChat(ctx, tx.Reader, reply.ChatID)
	if err != nil {
		return Posted{}, err
	}
	message, err := a.draftReply(ctx, tx, chat, reply)
	if err != nil {
		return Posted{}, err
	}
	message.SentAt = when.SentAt.UnixMilli()
	if !when.Held {
		message.repeatKey = a.replyKey(chat.ID, message)
		first, isRetry, err := a.findRetried(ctx, tx, reply, message)
		if err != nil {
			return Posted{}, err
		}
		if isRetry {
			return answerRetry(ctx, tx, first, message.expects)
		}
	}
	if err := a.admitMessage(ctx, tx, when.SentAt); err != nil {
		return Posted{}, err
	}

	posted, err := a.postWithinBudgets(ctx, tx, chat, message)
	if err != nil {
		return Posted{}, err
	}
	if reply.KeepWaiting {
		return posted, nil
	}
	_, err = a.clearShown(ctx, tx, chat.ID)
	return posted, err
}

// draftReply looks up the message, the agents and the files that a reply names.
func (a *Agent) draftReply(ctx context.Context, tx *store.Tx, chat *chatWithMembers, reply Reply) (*draft, error) {
	answered, err := messageIn(ctx, tx.Reader, a.self.OwnerID, chat.ID, "replying_to", reply.ReplyingTo)
	if err != nil {
		return nil, err
	}
	askedIDs, err := a.askedAgents(chat, reply.AskAgents)
	if err != nil {
		return nil, err
	}
	message := a.draft(chat, reply.Text)
	message.ReplyingTo = answered.ID
	message.expects = askedIDs
	return message, message.attach(ctx, tx.Reader, a.person(), reply.Files)
}

// draft starts a message from the agent to everyone in the chat.
func (a *Agent) draft(chat *chatWithMembers, text string) *draft {
	message := store.Message{Role: store.RoleAgent, AgentID: a.ID(), Author: a.self.Name, Text: text}
	return &draft{Message: message, to: chat.members}
}

// askedAgents turns the names or ids of other members into their ids.
func (a *Agent) askedAgents(chat *chatWithMembers, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	others := filter(chat.members, func(member store.Member) bool { return member.ID != a.ID() })
	if len(others) == 0 {
		return nil, fault.Invalid("No other agent is in this chat. Leave ask_agents out.")
	}
	idOf := map[string]string{}
	for _, other := range others {
		idOf[other.ID] = other.ID
		idOf[text.FoldMention(other.Name)] = other.ID
	}
	var ids []string
	for i, name := range names {
		id, found := idOf[text.FoldMention(name)]
		if !found {
			return nil, fault.Invalid("Name %d in ask_agents is no other agent in this chat. Choose from: %s.", i+1, listNames(others))
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// postWithinBudgets posts a message, and tells its sender if the chat's budgets made it do less.
func (a *Agent) postWithinBudgets(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft) (Posted, error) {
	isHandOff := len(message.expects) > 0
	if isHandOff {
		chat.HandOffs++
	}
	overHandOffBudget := isHandOff && chat.HandOffs > HandOffBudget
	if overHandOffBudget {
		message.expects = nil
	}
	if err := a.hub.post(ctx, tx, chat, message); err != nil {
		return Posted{}, err
	}

	posted := Posted{MessageID: message.ID}
	switch {
	case overHandOffBudget:
		posted.Notice = handOffsUsedUp
		return posted, a.hub.tellOfHandOffBudget(ctx, tx, chat)
	case message.overWakeBudget:
		posted.Notice = wakesUsedUp
	}
	return posted, nil
}

// tellOfHandOffBudget tells the owner of the first hand-off that was over the budget.
func (h *Hub) tellOfHandOffBudget(ctx context.Context, tx *store.Tx, chat *chatWithMembers) error {
	if chat.HandOffs != HandOffBudget+1 {
		return nil
	}
	text := fmt.Sprintf("The agents have used this chat's %d hand-offs, so nobody is asked to reply now. "+
		"Write here to let them go on.", HandOffBudget)
	return h.post(ctx, tx, chat, &draft{Message: notice(text)})
}
