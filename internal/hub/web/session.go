package web

import (
	"crypto/hmac"
	"net/http"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// sessionHeader carries one half of a browser's sign-in. Neither half opens anything alone.
//
// The first half is the session's secret, which says who is calling. The web app
// keeps it in the browser's storage, where pages from other ports cannot read it
// but the app's own scripts can.
//
// The second half is the seal, a value that the hub derives from the secret. It
// is in an HttpOnly cookie, which no script can read, but which the browser also
// sends to every other port of the host and lets those ports set.
const sessionHeader = "Wigwag-Session"

var (
	errNotBearer = fault.New(fault.Unauthenticated,
		"Send an API token as \"Authorization: Bearer TOKEN\". `wigwag owner token` makes one.")
	errNoSeal = fault.New(fault.Unauthenticated,
		"This browser is not signed in: its cookie has expired or is gone. Run `wigwag owner login` for a sign-in link.")
	// On "revoked" the app erases what it has stored, since the device may be in other hands.
	errRevoked = &fault.Error{
		Code:    fault.Unauthenticated,
		Message: "This browser is not signed in any more. Run `wigwag owner login` for a sign-in link.",
		Details: map[string]any{"revoked": true},
	}
)

// signIn finds the calling owner. A request with a bad bearer token fails even
// if it also has a good session. Other Authorization schemes are ignored,
// since they belong to a proxy in front of the hub.
func (s *server) signIn(r *http.Request) (*hub.Owner, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return s.hub.SignInWithToken(r.Context(), token)
	}
	return s.signInBrowser(r)
}

// signInBrowser needs both the session's secret and its seal; see [sessionHeader].
func (s *server) signInBrowser(r *http.Request) (*hub.Owner, error) {
	session := r.Header.Get(sessionHeader)
	if session == "" {
		return nil, errNotBearer
	}
	cookies := r.CookiesNamed(cookieName(session))
	if len(cookies) == 0 {
		return nil, errNoSeal
	}
	owner, err := s.hub.SignInWithSession(r.Context(), session)
	if fault.Is(err, fault.Unauthenticated) {
		return nil, errRevoked
	}
	if err != nil {
		return nil, err
	}
	seal, err := s.hub.SessionSeal(r.Context(), session)
	if err != nil {
		return nil, err
	}
	// Another port may have added a cookie of the same name.
	for _, cookie := range cookies {
		if hmac.Equal([]byte(cookie.Value), []byte(seal)) {
			return owner, nil
		}
	}
	return nil, errNoSeal
}

// cookieName differs for each sign-in, so hubs on one host never replace each other's cookie.
func cookieName(session string) string {
	return "wigwag_" + secret.Digest(session)[:12]
}

// sealCookie returns the cookie that goes with a new session.
func (s *server) sealCookie(r *http.Request, session string) (*http.Cookie, error) {
	own, err := s.ownerURL(r)
	if err != nil {
		return nil, err
	}
	seal, err := s.hub.SessionSeal(r.Context(), session)
	if err != nil {
		return nil, err
	}
	return &http.Cookie{
		Name: cookieName(session), Value: seal, Path: "/", MaxAge: int(hub.SessionLifetime.Seconds()),
		HttpOnly: true, Secure: own.Scheme == "https", SameSite: http.SameSiteLaxMode,
	}, nil
}

// clearCookie removes the cookie of the session that r names, if it names one.
func clearCookie(w http.ResponseWriter, r *http.Request) {
	session := r.Header.Get(sessionHeader)
	if session == "" {
		return
	}
	http.SetCookie(w, &http.Cookie{Name: cookieName(session), Path: "/", MaxAge: -1, HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
