package ask

// A desk session is one that the owner started in a host's own terminal. This file
// keeps the owner's replies to such a session until `wigwag up` has stored them.

import (
	"context"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxDeskReplies is how many one call returns.
const maxDeskReplies = 100

// ForDesk returns a copy of the service whose sessions are desk sessions.
func (s *Service) ForDesk() *Service {
	copied := *s
	copied.caller.atDesk = true
	return &copied
}

// ResetDesk withdraws the requests that a runner has made for a session. Those of its hooks stay.
func (s *Service) ResetDesk(ctx context.Context, session string) error {
	ids, err := s.committed(ctx).RunnersRequests(session)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := s.Withdraw(ctx, id, request.RunEnded); err != nil {
			return err
		}
	}
	return nil
}

// routeToDesk returns what a desk session is to get of an input. That is empty if the input is for none.
func routeToDesk(tx store.Tx, incoming Incoming, result match.Result) (match.ForDesk, error) {
	chat := incoming.Arrival.Chat
	if !result.Visible || !incoming.Chat.IsOwners || result.Session == "" {
		return match.ForDesk{}, nil
	}
	wroteAt, err := tx.LastDeskPost(chat, result.Session)
	if err != nil {
		return match.ForDesk{}, err
	}
	if wroteAt == 0 {
		return match.ForDesk{}, nil
	}
	if incoming.Input.Kind == match.Edit {
		stillWaited, err := tx.UnqueueForDesk(chat, incoming.Input.FirstSent)
		if err != nil {
			return match.ForDesk{}, err
		}
		if !stillWaited {
			return result.LateEditForDesk(), nil
		}
	}
	hasRival, err := tx.HasOtherSessionWritten(chat, result.Session, wroteAt-work.RivalWindow.Milliseconds())
	if err != nil {
		return match.ForDesk{}, err
	}
	isClear := work.IsClearAddressee(time.Duration(tx.Now()-wroteAt)*time.Millisecond, hasRival)
	return result.ForDesk(incoming.Input, incoming.Chat, isClear), nil
}

// DeskReplies waits for replies to those sessions, and returns them oldest first. It may return none.
func (s *Service) DeskReplies(ctx context.Context, sessions []string) ([]work.DeskReply, error) {
	var waiting []store.DeskReply
	err := s.awaitChange(ctx, work.LongestWait, func() (done bool, err error) {
		waiting, err = s.committed(ctx).DeskReplies(sessions, s.options.goneBy(), maxDeskReplies)
		return len(waiting) > 0, err
	})
	var replies []work.DeskReply
	for _, reply := range waiting {
		age := (s.options.now() - reply.Received) / 1000
		words := request.MarkCut(reply.Words, reply.IsCut)
		replies = append(replies, work.DeskReply{ID: strconv.FormatInt(reply.FirstSent, 10), Session: reply.Session, Text: words, AgeSeconds: age})
	}
	return replies, err
}

// TakeDeskReplies ends the wait of replies, and marks each on the phone as delivered. A repeat does nothing.
func (s *Service) TakeDeskReplies(ctx context.Context, ids []string) error {
	return s.update(ctx, func(tx store.Tx) error {
		for _, id := range ids {
			firstSent, _ := strconv.ParseInt(id, 10, 64) // What is no timestamp finds nothing.
			if err := takeDeskReply(tx, firstSent); err != nil {
				return err
			}
		}
		return nil
	})
}

func takeDeskReply(tx store.Tx, firstSent int64) error {
	reply, err := tx.DeskReplyAt(firstSent)
	if err != nil {
		return err
	}
	if reply.Chat == "" {
		return nil
	}
	if _, err := tx.UnqueueForDesk(reply.Chat, firstSent); err != nil {
		return err
	}
	return tx.QueueNotice(reply.Chat, match.Delivered(firstSent))
}

// tellOfUnheardReplies tells the owner of each reply that nothing has taken in time.
func tellOfUnheardReplies(ctx context.Context, m *mirror.Mirror, current *round) error {
	waiting, err := store.Read(ctx, m).NewDeskReplies()
	if err != nil {
		return err
	}
	for _, reply := range waiting {
		if !current.reached(reply.Received + work.DeskPatience.Milliseconds()) {
			continue
		}
		err := store.Update(ctx, m, func(tx store.Tx) error {
			stillWaits, err := tx.MarkOverdue(reply)
			if err != nil {
				return err
			}
			if !stillWaits {
				return nil
			}
			return tx.QueueNotice(reply.Chat, match.Noticef("%s", work.NobodyListens(reply.Session)))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
