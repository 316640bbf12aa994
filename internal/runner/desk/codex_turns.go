package desk

// Codex calls no hook when a turn fails or is stopped. So this file reads from its transcript how the turns end that replies have started.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
)

const (
	lookAtTurnEvery = time.Second
	// watchTurnsFor is how long after the last reply a turn is still watched.
	watchTurnsFor = 24 * time.Hour
)

// followNextTurn has the session's hooks take the owner to be away for one more turn.
func (s *session) followNextTurn(ctx context.Context) error {
	// A turn that has ended must not be taken for the new one.
	if _, err := s.closeEndedTurns(ctx); err != nil {
		return err
	}
	return s.store.Follow(ctx, s.key, hosts.TranscriptEnd(s.stored.Load().Transcript))
}

// awaitReplyOrTurn returns when a reply may have arrived, or a followed turn may have ended.
func (s *session) awaitReplyOrTurn(ctx context.Context, following hosts.Following) {
	for time.Since(following.Since) < watchTurnsFor {
		for record, end := range hosts.ReadTranscript[hosts.CodexRecord](s.stored.Load().Transcript, max(following.From, s.lookedUpTo)) {
			s.lookedUpTo = end
			if record.EndsTurn() {
				return
			}
		}
		select {
		case <-s.arrived:
			return
		case <-ctx.Done():
			return
		case <-time.After(lookAtTurnEvery):
		}
	}
	s.awaitReply(ctx)
}

// closeEndedTurns stops following those that have ended, and tells the owner of each that gave no answer. It returns what is left.
func (s *session) closeEndedTurns(ctx context.Context) (hosts.Following, error) {
	following, err := s.store.Following(ctx, s.key)
	if err != nil {
		return hosts.Following{}, err
	}
	if following.Turns == 0 {
		return hosts.Following{}, nil
	}
	for ending, end := range hosts.CodexTurnEnds(s.stored.Load().Transcript, following.From) {
		if err := s.tellOfEnding(ctx, ending); err != nil {
			return hosts.Following{}, err
		}
		if err := s.store.Unfollow(ctx, s.key, end); err != nil {
			return hosts.Following{}, err
		}
		following.Turns, following.From = following.Turns-1, end
		if following.Turns == 0 {
			return hosts.Following{}, nil
		}
	}
	return following, nil
}

func (s *session) tellOfEnding(ctx context.Context, ending hosts.CodexRecord) error {
	switch {
	case ending.Completed():
		return nil
	case ending.Failure() != "":
		return s.say(ctx, "Codex stopped with an error.", transcript.Line(ending.Failure(), transcript.MaxReason))
	}
	return s.say(ctx, "The turn was stopped at the desk.", "")
}
