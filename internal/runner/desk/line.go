package desk

import (
	"context"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// line returns the session's way to the owner. It withdraws an earlier process's requests first, since later it could not tell them from this one's.
func (s *session) line(ctx context.Context) (work.Line, error) {
	stored := s.stored.Load()
	channel, err := s.channel(ctx, stored.Channel)
	if err != nil {
		return nil, err
	}
	return commentedLine{Line: channel.Session(stored.Name), session: s}, s.withdrawLeftovers(ctx, channel)
}

// withdrawLeftovers withdraws the requests that a killed process has left open. Once it has succeeded, it does nothing.
func (s *session) withdrawLeftovers(ctx context.Context, channel Channel) error {
	s.leftoversMu.Lock()
	defer s.leftoversMu.Unlock()
	if s.hasNoLeftovers {
		return nil
	}
	err := channel.Reset(ctx, s.stored.Load().Name)
	s.hasNoLeftovers = err == nil
	return err
}

// A commentedLine passes the comments on its requests on to the session.
type commentedLine struct {
	work.Line
	session *session
}

func (l commentedLine) Wait(ctx context.Context, id string) (request.Outcome, error) {
	outcome, err := l.Line.Wait(ctx, id)
	if err != nil {
		return request.Outcome{}, err
	}
	return outcome, l.keepComments(ctx, id, outcome.Comments)
}

// keepComments makes each comment on a request a reply to the session, once.
func (l commentedLine) keepComments(ctx context.Context, requestID string, comments []string) error {
	if len(comments) == 0 {
		return nil
	}
	var replies []store.DeskReply
	for i, comment := range comments {
		replies = append(replies, store.DeskReply{
			ID: fmt.Sprint("comment ", i, " on ", requestID), SessionKey: l.session.key, Text: comment,
			State: store.ReplyWaiting, WrittenAt: time.Now().UnixMilli(),
		})
	}
	defer loop.Nudge(l.session.changed)
	return l.session.store.AddDeskReplies(ctx, replies...)
}
