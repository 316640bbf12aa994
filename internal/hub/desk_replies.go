package hub

// This file hands the owner's replies over to desk sessions.
// A reply waits until `wigwag up` on the session's computer has stored it.

import (
	"context"
	"errors"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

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
	return work.DeskReply{ID: message.ID, Session: message.Session, Text: message.Text, Files: message.Files, AgeSeconds: int64(age.Seconds())}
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
		if err != nil {
			return err
		}
		if !stillWaits {
			return nil
		}
		message, err := tx.Message(ctx, reply.OwnerID, reply.MessageID)
		if err != nil {
			return err
		}
		recipients, err := tx.Recipients(ctx, message)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(recipients, func(agent store.Recipient) bool { return agent.Shown }) {
			return nil // The agent itself has fetched it.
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
