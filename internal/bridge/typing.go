package bridge

// This file shows the phone's typing sign while an agent works. It has goroutines of its
// own and leaves the bridge's status alone, so a sign that fails or hangs holds up no message.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// typingGap is the least time between two looks at who works, since progress changes many times a second.
	typingGap     = 500 * time.Millisecond
	typingTimeout = 10 * time.Second
	// typingRest is the pause after a sign that failed, since trying again may prolong a rate limit.
	typingRest = time.Minute
)

// showTyping keeps the sign in step with the agents until ctx ends.
func (b *Bridge) showTyping(ctx context.Context) {
	changed, wait := b.watchProgress(ctx)
	defer wait()

	sign := typingSign{Bridge: b}
	for ctx.Err() == nil {
		if err := sign.update(ctx); err != nil {
			b.log.Debug("the bridge could not show the typing sign")
			loop.Sleep(ctx, typingRest)
			continue
		}
		loop.Sleep(ctx, typingGap)
		select {
		case <-changed:
		case <-time.After(sign.untilDue()):
		case <-ctx.Done():
		}
	}
}

// typingSign is what the phone shows. It is for one goroutine.
type typingSign struct {
	*Bridge
	// shownAt is when the sign was last sent, and is zero while it is off.
	shownAt time.Time
}

// untilDue is the time until the sign has to be repeated or, while it is off, until the next look.
func (s *typingSign) untilDue() time.Duration {
	if s.shownAt.IsZero() {
		return s.channel.TypingEvery
	}
	return s.channel.TypingEvery - time.Since(s.shownAt)
}

func (s *typingSign) update(ctx context.Context) error {
	if s.sending.get() != "" {
		s.shownAt = time.Time{} // Messages come first. The sign ends by itself.
		return nil
	}
	working, err := s.anyAgentWorks(ctx)
	if err != nil {
		return err
	}
	isShown := !s.shownAt.IsZero()
	if working == isShown && s.untilDue() > 0 {
		return nil
	}
	s.shownAt = time.Time{}
	if working {
		s.shownAt = time.Now()
	}
	ctx, cancel := context.WithTimeout(ctx, typingTimeout)
	defer cancel()
	return s.phone.ShowTyping(ctx, working)
}

// anyAgentWorks reports whether an agent works in a chat that is not muted, and does not wait for the owner there.
func (b *Bridge) anyAgentWorks(ctx context.Context) (bool, error) {
	turns := b.hub.Progress()
	if len(turns) == 0 {
		return false, nil
	}
	waiting, err := b.hub.Waiting(ctx)
	if err != nil {
		return false, err
	}
	for _, turn := range turns {
		if slices.Contains(waiting, hub.AgentInChat{AgentID: turn.AgentID, ChatID: turn.ChatID}) {
			continue
		}
		rings, err := b.hub.Rings(ctx, turn.ChatID)
		if err != nil {
			return false, err
		}
		if rings {
			return true, nil
		}
	}
	return false, nil
}
