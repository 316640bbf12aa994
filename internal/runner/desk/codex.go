package desk

// Codex takes a message for any session, open or not. The session's own hooks then bring its prompts and its answer to the owner.

import (
	"context"
	"errors"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/runner/hubcall"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func (s *session) passToCodex(ctx context.Context, waiting []store.DeskReply) error {
	if last := lastCommand(waiting); last >= 0 {
		return s.refuseCommand(ctx, waiting, last)
	}
	isFresh := func(reply store.DeskReply) bool { return reply.Age() <= work.StaleAfter }
	if isFresh(waiting[0]) {
		return s.queueInCodex(ctx, waiting[0])
	}

	stale := slices.DeleteFunc(waiting, isFresh)
	approved, err := s.confirm(ctx, "Have Codex start on what is below, which has waited for over an hour.", stale)
	if err != nil {
		return err
	}
	if !approved {
		return s.store.SetReplyState(ctx, store.ReplyDone, idsOf(stale)...)
	}
	for _, reply := range stale {
		if err := s.queueInCodex(ctx, reply); err != nil {
			return err
		}
	}
	return nil
}

// queueInCodex records the reply as begun before Codex can act on it, so that no crash makes it run twice.
func (s *session) queueInCodex(ctx context.Context, reply store.DeskReply) error {
	stored := s.stored.Load()
	place, err := launch.AtDesk(stored.Session)
	if err != nil {
		return s.setAside(ctx, []store.DeskReply{reply}, "Not delivered. "+transcript.Line(err.Error(), transcript.MaxReason))
	}
	message, err := s.withFiles(ctx, reply)
	if err != nil {
		// A hub that is down cannot be told either, and the reply then still waits.
		reason := hubcall.GiveUpTransfer(err).Error()
		return s.setAside(ctx, []store.DeskReply{reply}, "Not delivered. "+transcript.Line(reason, transcript.MaxReason))
	}
	if err := s.followNextTurn(ctx); err != nil {
		return err
	}
	if err := s.store.SetReplyState(ctx, store.ReplyBegun, reply.ID); err != nil {
		return err
	}

	// From here on, a stop of `up` waits for the outcome, which takes a moment.
	finishing := context.WithoutCancel(ctx)
	err = hosts.QueueInCodex(finishing, place, stored.ID, message)
	if err == nil {
		return s.store.SetReplyState(finishing, store.ReplyDone, reply.ID)
	}
	_ = s.store.Unfollow(finishing, s.key, 0) // If this fails, one turn too many goes to the phone.
	why := "Codex did not take this. It said: " + transcript.Line(err.Error(), transcript.MaxReason)
	if errors.Is(err, hosts.ErrOnlyQueued) {
		why = "Codex has queued this, but could not start on it. It runs when you next open the session at the desk:"
	}
	return s.setAside(ctx, []store.DeskReply{reply}, why)
}
