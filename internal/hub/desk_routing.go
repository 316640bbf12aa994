package hub

// This file decides which of the owner's messages are for a desk session, and for which.

import (
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// latestForRouting is how many of a chat's messages are looked at, to see which sessions wrote lately.
const latestForRouting = 100

const notAnAnswer = "Nothing is settled, and no session got that. Answer in the request itself."

// postToAgents posts an owner's message, for a desk session if it is meant for one. quoted may be the zero message.
func (o *Owner) postToAgents(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, quoted store.Message) error {
	quotesOrdinaryMessage := quoted.ID != "" && quoted.Session == ""
	if chat.Kind != OneOnOne || quotesOrdinaryMessage {
		return o.hub.post(ctx, tx, chat, message)
	}
	if quoted.Session == "" {
		return o.postUnquoted(ctx, tx, chat, message)
	}
	agentListens, err := o.hasOwnListener(ctx, tx, chat.members[0].ID)
	if err != nil {
		return err
	}
	if agentListens {
		message.setAside() // Or both would act on it.
	}
	return o.postForSession(ctx, tx, chat, message, quoted.Session)
}

// postUnquoted is for a message that quotes nothing. It goes to the session that wrote last, unless another could be meant.
func (o *Owner) postUnquoted(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft) error {
	posts, err := latestIfSessionWrote(ctx, tx, chat.ID)
	if err != nil {
		return err
	}
	if len(posts) == 0 {
		return o.hub.post(ctx, tx, chat, message)
	}
	agentListens, err := o.hasOwnListener(ctx, tx, chat.members[0].ID)
	if err != nil {
		return err
	}
	if agentListens {
		return o.hub.post(ctx, tx, chat, message)
	}

	pending, err := tx.CountPendingIn(ctx, chat.ID)
	if err != nil {
		return err
	}
	if pending > 0 && looksLikeVerdict(message.Text) {
		message.setAside()
		return o.postWithNotice(ctx, tx, chat, message, notAnAnswer)
	}
	last := posts[0]
	isRival := func(post store.AgentPost) bool {
		return post.Session != "" && post.Session != last.Session && last.SentAt-post.SentAt < work.RivalWindow.Milliseconds()
	}
	if !work.IsClearAddressee(o.hub.now().Sub(store.TimeOf(last.SentAt)), slices.ContainsFunc(posts, isRival)) {
		return o.postWithNotice(ctx, tx, chat, message, work.WhichSession)
	}
	message.ReplyingTo = last.ID // The quote shows the owner where it went.
	return o.postForSession(ctx, tx, chat, message, last.Session)
}

// latestIfSessionWrote lists the agent's latest posts, or none if its last is from no desk session. That spares most chats the longer query.
func latestIfSessionWrote(ctx context.Context, tx *store.Tx, chatID string) ([]store.AgentPost, error) {
	sessionWrote, err := tx.SessionWroteLast(ctx, chatID)
	if err != nil {
		return nil, err
	}
	if !sessionWrote {
		return nil, nil
	}
	return tx.LatestAgentPosts(ctx, chatID, latestForRouting)
}

// looksLikeVerdict is true of what a session could take for the owner's consent, if it got that as its next turn.
func looksLikeVerdict(text string) bool {
	return request.IsYes(text) || request.IsNo(text) || request.ChoiceNumber(text) != 0
}

func (o *Owner) postWithNotice(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, line string) error {
	if err := o.hub.post(ctx, tx, chat, message); err != nil {
		return err
	}
	return o.hub.post(ctx, tx, chat, &draft{Message: notice(line)})
}

// hasOwnListener reports whether something would start the agent itself for a message.
func (o *Owner) hasOwnListener(ctx context.Context, tx *store.Tx, agentID string) (bool, error) {
	agent, err := tx.Agent(ctx, o.id, agentID)
	if err != nil {
		return false, err
	}
	signs := agent.Signs()
	return signs.HasRunner || signs.CheckEverySeconds > 0 || o.hub.waits.holds(agentID) || o.hub.isReachable(signs.Member), nil
}

// postForSession leaves the message's recipients as they are. So where no `wigwag up` runs, the agent can still fetch it.
func (o *Owner) postForSession(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, session string) error {
	agentID := chat.members[0].ID
	pending, err := tx.PendingRequestsOf(ctx, o.id, chat.ID, agentID)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pending, func(asked store.Request) bool { return asked.MessageID == message.ReplyingTo }) {
		return o.postComment(ctx, tx, chat, message, session)
	}
	message.Session = session
	if err := o.hub.post(ctx, tx, chat, message); err != nil {
		return err
	}
	return tx.QueueForDesk(ctx, agentID, message.ID)
}

// postComment is for words on a session's pending request. They go to whoever awaits that, since as a turn they would come after the call had run.
func (o *Owner) postComment(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, session string) error {
	if len(message.Files) > 0 {
		return fault.Invalid("A request takes words alone, so nothing was posted. Answer it first, and then send the files.")
	}
	message.setAside()
	if looksLikeVerdict(message.Text) {
		return o.postWithNotice(ctx, tx, chat, message, notAnAnswer)
	}
	message.Session = session
	tx.Announce(chat.members[0].ID)
	return o.hub.post(ctx, tx, chat, message)
}
