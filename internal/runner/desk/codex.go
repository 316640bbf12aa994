package desk

// Codex takes a message for any session, open or not. The session's own hooks then bring its prompts and its answer to the owner.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// lookAtTurnEvery and followTurnFor are for the watch on a turn that may fail.
	lookAtTurnEvery, followTurnFor = time.Second, 24 * time.Hour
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
	from := hosts.TranscriptEnd(stored.Transcript)
	if err := s.store.Follow(ctx, s.key, from); err != nil {
		return err
	}
	if err := s.store.SetReplyState(ctx, store.ReplyBegun, reply.ID); err != nil {
		return err
	}

	// From here on, a stop of `up` waits for the outcome, which takes a moment.
	finishing := context.WithoutCancel(ctx)
	if err := hosts.QueueInCodex(finishing, place, stored.ID, reply.Text); err != nil {
		_ = s.store.Unfollow(finishing, s.key) // If this fails, one turn too many goes to the phone.
		return s.setAside(ctx, []store.DeskReply{reply}, "Codex did not take this. It said: "+transcript.Line(err.Error(), transcript.MaxReason))
	}
	s.workers.Go(func() { s.watchTurn(ctx, from) })
	return s.store.SetReplyState(finishing, store.ReplyDone, reply.ID)
}

// watchTurn tells the owner if the next turn to start after a place in the transcript fails, since Codex then calls no hook.
// One watch runs at a time, and each goes on from the last, so that two replies get a turn each.
func (s *session) watchTurn(ctx context.Context, from int64) {
	s.watchMu.Lock()
	defer s.watchMu.Unlock()
	ctx, stop := context.WithTimeout(ctx, followTurnFor)
	defer stop()
	s.watchedUpTo = max(s.watchedUpTo, from)
	ending, found := s.awaitEndOfTurn(ctx)
	if !found || ending.Completed() {
		return
	}
	_ = s.store.Unfollow(ctx, s.key) // If this fails, one turn too many goes to the phone.
	headline, reason := "The turn was stopped at the desk.", ""
	if ending.Failure() != "" {
		headline, reason = "Codex stopped with an error.", transcript.Line(ending.Failure(), transcript.MaxReason)
	}
	if err := s.say(ctx, headline, reason); err != nil && ctx.Err() == nil {
		s.options.Log.Warn("could not tell the owner how a turn ended", "error", err)
	}
}

func (s *session) awaitEndOfTurn(ctx context.Context) (ending hosts.CodexRecord, found bool) {
	hasStarted := false
	for loop.Sleep(ctx, lookAtTurnEvery) {
		for record, end := range hosts.ReadTranscript[hosts.CodexRecord](s.stored.Load().Transcript, s.watchedUpTo) {
			s.watchedUpTo = end
			hasStarted = hasStarted || record.StartsTurn()
			if hasStarted && record.EndsTurn() {
				return record, true
			}
		}
	}
	return hosts.CodexRecord{}, false
}
