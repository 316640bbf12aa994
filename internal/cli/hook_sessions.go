package cli

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// hookSessions keeps a hook's sessions in the runner's file. It opens that for each call, since a hook may wait for hours between two.
type hookSessions struct {
	stateDir string
	channel  store.Channel
}

func (h hookSessions) stored(session hosts.Session) store.DeskSession {
	return store.DeskSession{Session: session, Channel: h.channel}
}

func (h hookSessions) Remember(ctx context.Context, session hosts.Session) error {
	s, err := store.Open(ctx, h.stateDir)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.RememberDeskSession(ctx, h.stored(session))
}

func (h hookSessions) Following(ctx context.Context, session hosts.Session) (following hosts.Following, err error) {
	err = h.ifThere(ctx, func(s *store.Store) error {
		following, err = s.Following(ctx, h.stored(session).Key())
		return err
	})
	return following, err
}

func (h hookSessions) Follow(ctx context.Context, session hosts.Session) error {
	return h.ifThere(ctx, func(s *store.Store) error { return s.FollowPresentTurn(ctx, h.stored(session).Key()) })
}

func (h hookSessions) Unfollow(ctx context.Context, session hosts.Session) error {
	return h.ifThere(ctx, func(s *store.Store) error { return s.Unfollow(ctx, h.stored(session).Key(), 0) })
}

// ifThere makes no file, so a hook leaves nothing behind until it has written to the owner.
func (h hookSessions) ifThere(ctx context.Context, use func(*store.Store) error) error {
	s, err := store.OpenIfThere(ctx, h.stateDir)
	if err != nil {
		return err
	}
	if s == nil {
		return nil
	}
	defer s.Close()
	return use(s)
}
