package desk

// Claude Code has no way to take a user's message from outside its terminal, and resuming a session that
// is open there splits its history. So a reply waits until the desk lets go, unless the owner asks for a copy.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// lookAtDeskEvery is how soon a waiting reply notices that its session was closed.
const lookAtDeskEvery = time.Second

const copyOffer = "Go on in a copy of this session. It is open at the desk, where your message cannot reach it. " +
	"A copy knows all that was said so far and works in the same folder, but the terminal will not see it. " +
	"If you close the session at the desk instead, your message goes to it."

var errOfferOutdated = errors.New("the session was closed at the desk, or the owner wrote again")

func (s *session) passToClaudeCode(ctx context.Context, waiting []store.DeskReply) error {
	sessionID, err := s.hostSessionID(ctx)
	if err != nil {
		return err
	}
	// A turn that is under way here must still hear a /stop.
	if s.inTurn.Load() || !s.isHeldAtDesk(sessionID) {
		if err := s.store.ReleaseToAgent(ctx, *s.stored.Load(), s.options.Grants, idsOf(waiting)); err != nil {
			return err
		}
		loop.Nudge(s.released)
		return nil
	}
	if last := lastCommand(waiting); last >= 0 {
		return s.refuseCommand(ctx, waiting, last)
	}
	return s.offerCopy(ctx, sessionID, waiting)
}

// hostSessionID is empty for a copy that has not been made yet.
func (s *session) hostSessionID(ctx context.Context) (string, error) {
	stored := s.stored.Load()
	if !stored.IsCopy {
		return stored.ID, nil
	}
	made, err := s.store.Sessions(ctx, s.key)
	if err != nil {
		return "", err
	}
	if len(made) == 0 {
		return "", nil
	}
	return made[0].ID, nil
}

func (s *session) isHeldAtDesk(sessionID string) bool {
	return sessionID != "" && hosts.OpenOutsideAdapter(s.stored.Load().Profile, sessionID)
}

func (s *session) offerCopy(ctx context.Context, sessionID string, waiting []store.DeskReply) error {
	offering, withdraw := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		withdraw(s.awaitChange(offering, sessionID, len(waiting)))
	}()
	approved, err := s.confirm(offering, copyOffer, waiting)
	withdraw(nil)
	<-watched

	switch {
	case errors.Is(err, errOfferOutdated):
		return nil // The next step looks again.
	case err != nil:
		return err
	case !approved:
		return s.setAside(ctx, waiting, "Not delivered, since the session is open at the desk. Close it there, and send this again:")
	}
	copied := *s.stored.Load()
	copied.ID, copied.IsCopy = sessionID, true
	copied.Name = s.host.SessionName(copied.Folder, waiting[0].ID)
	return s.store.MoveToCopy(ctx, copied, idsOf(waiting))
}

// awaitChange returns [errOfferOutdated] once the desk has let go of the session, or more replies wait than were offered. It returns nil when ctx ends.
func (s *session) awaitChange(ctx context.Context, sessionID string, offered int) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(lookAtDeskEvery):
			if !s.isHeldAtDesk(sessionID) {
				return errOfferOutdated
			}
		case <-s.arrived:
			waiting, _ := s.store.DeskReplies(ctx, s.key, store.ReplyWaiting) // If this fails, they get an offer of their own later.
			if len(waiting) > offered {
				return errOfferOutdated
			}
		}
	}
}
