package desk

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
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
	line := recordingLine{Line: channel.Session(stored.Name), session: s}
	return line, s.withdrawLeftovers(ctx, line)
}

// withdrawLeftovers withdraws the requests that a killed process has left open. Once it has succeeded, it does nothing.
func (s *session) withdrawLeftovers(ctx context.Context, line work.Line) error {
	s.leftoversMu.Lock()
	defer s.leftoversMu.Unlock()
	if s.hasNoLeftovers {
		return nil
	}
	leftovers, err := s.store.DeskRequests(ctx, s.key)
	if err != nil {
		return err
	}
	for _, id := range leftovers {
		if err := line.Cancel(ctx, id, request.NotNeeded); !isOver(err) {
			return err
		}
	}
	s.hasNoLeftovers = true
	return nil
}

// isOver reports whether a request is closed, given what came of cancelling it.
func isOver(cancelErr error) bool {
	return cancelErr == nil || errors.Is(cancelErr, request.ErrAnsweredFirst) || fault.Is(cancelErr, fault.NotFound)
}

// A recordingLine keeps its open requests, and the comments on them, in the store.
type recordingLine struct {
	work.Line
	session *session
}

func (l recordingLine) Open(ctx context.Context, spec request.Spec) (string, error) {
	id, err := l.Line.Open(ctx, spec)
	if err != nil {
		return "", err
	}
	// If this fails, the request only outlives a crash.
	_ = l.session.store.AddDeskRequest(context.WithoutCancel(ctx), l.session.key, id)
	return id, nil
}

func (l recordingLine) Wait(ctx context.Context, id string) (request.Outcome, error) {
	outcome, err := l.Line.Wait(ctx, id)
	if err != nil {
		return request.Outcome{}, err
	}
	if err := l.keepComments(ctx, id, outcome.Comments); err != nil {
		return request.Outcome{}, err
	}
	if outcome.Status != request.Pending {
		_ = l.session.store.RemoveDeskRequest(ctx, id) // Withdrawing it later does no harm.
	}
	return outcome, nil
}

// keepComments makes each comment on a request a reply to the session, once.
func (l recordingLine) keepComments(ctx context.Context, requestID string, comments []string) error {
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

func (l recordingLine) Cancel(ctx context.Context, id string, why request.Withdrawal) error {
	err := l.Line.Cancel(ctx, id, why)
	if isOver(err) {
		_ = l.session.store.RemoveDeskRequest(ctx, id) // Withdrawing it again does no harm.
	}
	return err
}
