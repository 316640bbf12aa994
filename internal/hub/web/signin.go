package web

import (
	"context"
	"net/http"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// newSession is what static/js/sign-in.js gets for a link.
type newSession struct {
	Session string `json:"session"`
	// OwnerID and ChatIDs tell the browser which of its stored drafts and choices are this owner's.
	OwnerID string   `json:"owner_id"`
	ChatIDs []string `json:"chat_ids"`
}

// offerSignIn shows the page of a sign-in link, with a button that uses it. Opening
// the page does not use the link up, because previews and mail scanners open links too.
func (s *server) offerSignIn(w http.ResponseWriter, r *http.Request) {
	profile, err := s.hub.CheckSignInLink(r.Context(), r.PathValue("token"))
	switch {
	case fault.Is(err, fault.Unauthenticated):
		s.render(w, http.StatusGone, "link-refused", s.hub.SignInCommand(r.Context()))
	case err != nil:
		s.fail(w, r, err)
	default:
		s.render(w, http.StatusOK, "sign-in", profile)
	}
}

// spendSignIn uses up a sign-in link, and starts a session for the browser.
func (s *server) spendSignIn(w http.ResponseWriter, r *http.Request) {
	session, err := s.hub.RedeemSignInLink(r.Context(), r.PathValue("token"), r.UserAgent())
	if refusal, ok := fault.As(err); ok && refusal.Code == fault.Unauthenticated {
		writeJSON(w, http.StatusGone, errorBody{refusal})
		return
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	if err := s.handOverSession(w, r, session); err != nil {
		s.fail(w, r, err)
	}
}

// handOverSession gives the browser both halves of a session, in place of the one that it had.
func (s *server) handOverSession(w http.ResponseWriter, r *http.Request, session string) error {
	described, err := s.describeSession(r.Context(), session)
	if err != nil {
		return err
	}
	cookie, err := s.sealCookie(r, session)
	if err != nil {
		return err
	}
	if err := s.endReplacedSession(r); err != nil {
		return err
	}
	clearCookie(w, r)
	http.SetCookie(w, cookie)
	return writeResult(w, r, described)
}

func (s *server) describeSession(ctx context.Context, session string) (newSession, error) {
	owner, err := s.hub.SignInWithSession(ctx, session)
	if err != nil {
		return newSession{}, err
	}
	profile, err := owner.Profile(ctx)
	if err != nil {
		return newSession{}, err
	}
	chats, err := owner.Chats(ctx)
	if err != nil {
		return newSession{}, err
	}
	described := newSession{Session: session, OwnerID: profile.ID, ChatIDs: []string{}}
	for _, chat := range chats {
		described.ChatIDs = append(described.ChatIDs, chat.ID)
	}
	return described, nil
}

// endReplacedSession signs out the session that the browser had until now, if any.
// It does not ask for the session's cookie: one that has lost it would otherwise
// stay alive, and go on getting notifications.
func (s *server) endReplacedSession(r *http.Request) error {
	owner, err := s.hub.SignInWithSession(r.Context(), r.Header.Get(sessionHeader))
	if fault.Is(err, fault.Unauthenticated) {
		return nil // It had none.
	}
	if err != nil {
		return err
	}
	err = owner.SignOut(r.Context())
	if fault.Is(err, fault.Unauthenticated) {
		return nil // It was revoked meanwhile.
	}
	return err
}

func signOut(c call) (done, error) {
	if err := c.owner.SignOut(c.ctx); err != nil {
		return done{}, err
	}
	clearCookie(c.w, c.r)
	return done{}, nil
}
