package hub

// This file takes the owner's replies to the desk sessions that they are meant for.
// A reply waits until `wigwag up` on the session's computer has stored it.

import (
	"context"
	"errors"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// latestForRouting is how many of a chat's messages are looked at, to see which sessions wrote lately.
const latestForRouting = 100

// postToAgents posts an owner's message, for a desk session if it is meant for one. quoted may be the zero message.
func (o *Owner) postToAgents(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, quoted store.Message) error {
	quotesOrdinaryMessage := quoted.ID != "" && quoted.Session == ""
	if chat.Kind != OneOnOne || quotesOrdinaryMessage {
		return o.hub.post(ctx, tx, chat, message)
	}
	if quoted.Session != "" {
		return o.postQuoteOfSession(ctx, tx, chat, message, quoted.Session)
	}
	return o.postUnquoted(ctx, tx, chat, message)
}

func (o *Owner) postQuoteOfSession(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft, session string) error {
	agentListens, err := o.hasOwnListener(ctx, tx, chat.members[0].ID)
	if err != nil {
		return err
	}
	if agentListens {
		message.setAside() // Or both would act on it.
	}
	return o.postForSession(ctx, tx, chat, message, session)
}

// postUnquoted is for a message that quotes nothing. It goes to the session that wrote last, unless another could be meant.
func (o *Owner) postUnquoted(ctx context.Context, tx *store.Tx, chat *chatWithMembers, message *draft) error {
	posts, err := tx.LatestAgentPosts(ctx, chat.ID, latestForRouting)
	if err != nil {
		return err
	}
	if len(posts) == 0 || posts[0].Session == "" {
		return o.hub.post(ctx, tx, chat, message)
	}
	agentListens, err := o.hasOwnListener(ctx, tx, chat.members[0].ID)
	if err != nil {
		return err
	}
	if agentListens {
		return o.hub.post(ctx, tx, chat, message)
	}

	last := posts[0]
	isRival := func(post store.AgentPost) bool {
		return post.Session != "" && post.Session != last.Session && last.SentAt-post.SentAt < work.RivalWindow.Milliseconds()
	}
	if slices.ContainsFunc(posts, isRival) {
		if err := o.hub.post(ctx, tx, chat, message); err != nil {
			return err
		}
		return o.hub.post(ctx, tx, chat, &draft{Message: notice(work.WhichSession)})
	}
	message.ReplyingTo = last.ID // The quote shows the owner where it went.
	return o.postForSession(ctx, tx, chat, message, last.Session)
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
	message.Session = session
	if err := o.hub.post(ctx, tx, chat, message); err != nil {
		return err
	}
	return tx.QueueForDesk(ctx, chat.members[0].ID, message.ID)
}

// ListenForDesk waits until a reply waits for one of the sessions, and returns those that do. Each session's are in order.
func (a *Agent) ListenForDesk(ctx context.Context, listen work.DeskListen) (work.DeskReplies, error) {
	var in input
	if len(listen.Sessions) > work.MaxDeskSessions {
		in.refuse("sessions has %d names, and the limit is %d. Give the latest.", len(listen.Sessions), work.MaxDeskSessions)
		return work.DeskReplies{}, in.err
	}
	replies := []work.DeskReply{}
	err := a.waitUntil(ctx, work.LongestWait, func() (done bool, err error) {
		sessions, err := a.hub.store.SessionsWithReplies(ctx, a.self)
		if err != nil {
			return false, err
		}
		for _, session := range sessions {
			if !slices.Contains(listen.Sessions, session) {
				continue // It is another computer's.
			}
			waiting, err := a.hub.store.DeskReplies(ctx, a.self, session, MaxAgentPage-len(replies))
			if err != nil {
				return false, err
			}
			replies = append(replies, convert(waiting, a.deskReply)...)
		}
		return len(replies) > 0, nil
	})
	return work.DeskReplies{Replies: replies}, err
}

func (a *Agent) deskReply(message store.Message) work.DeskReply {
	age := a.hub.now().Sub(store.TimeOf(message.SentAt))
	return work.DeskReply{ID: message.ID, Session: message.Session, Text: message.Text, AgeSeconds: int64(age.Seconds())}
}

// TakeForDesk ends the wait of replies, and clears them from the agent's inbox. A repeat does nothing.
func (a *Agent) TakeForDesk(ctx context.Context, take work.DeskTake) error {
	var in input
	if len(take.IDs) > MaxAgentPage {
		in.refuse("ids has %d items, and the limit is %d. Take them in several calls.", len(take.IDs), MaxAgentPage)
	}
	for _, id := range take.IDs {
		in.storable("An id in ids", id, MaxName)
	}
	if in.err != nil {
		return in.err
	}
	return a.update(ctx, func(tx *store.Tx) error {
		var taken []string
		for _, id := range take.IDs {
			wasWaiting, err := tx.TakeDeskReply(ctx, a.self, id)
			if err != nil {
				return err
			}
			if wasWaiting {
				taken = append(taken, id)
			}
		}
		return a.clearMessages(ctx, tx, taken)
	})
}

// tellOfUnheardReplies tells owners of each reply that nothing has taken in time, until ctx ends.
func (h *Hub) tellOfUnheardReplies(ctx context.Context) {
	h.scheduler.Repeat(ctx, store.TopicDeskReply, "tell owners that nothing listens", func() (int64, error) {
		waiting, err := h.store.NewDeskReplies(ctx)
		if err != nil {
			return loop.Never, err
		}
		var failures []error
		for _, reply := range waiting {
			if due := reply.SentAt + work.DeskPatience.Milliseconds(); due > h.nowMilli() {
				return due, errors.Join(failures...)
			}
			failures = append(failures, h.tellOfUnheardReply(ctx, reply))
		}
		return loop.Never, errors.Join(failures...)
	})
}

func (h *Hub) tellOfUnheardReply(ctx context.Context, reply store.NewDeskReply) error {
	return h.store.Update(ctx, reply.OwnerID, func(tx *store.Tx) error {
		stillWaits, err := tx.MarkOverdue(ctx, reply.MessageID)
		if !stillWaits {
			return err
		}
		message, err := tx.Message(ctx, reply.OwnerID, reply.MessageID)
		if err != nil {
			return err
		}
		stored, err := tx.Chat(ctx, reply.OwnerID, message.ChatID)
		if err != nil {
			return err
		}
		told := &draft{Message: notice(work.NobodyListens(message.Session))}
		told.Session = message.Session
		told.setAside()
		return h.post(ctx, tx, &chatWithMembers{Chat: stored}, told)
	})
}
