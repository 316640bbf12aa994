//go:build unix

package released

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

// In 0.1.0 a cookie alone signed a browser in, and browsers sent it to every
// port of the host. The upgrade ends those sign-ins, since they may have
// leaked. This file holds the exceptions that follow from that.

func usesLoneCookie(p probe) bool { return strings.HasPrefix(p.As, "wigwag_session=") }

// endedByUpgrade reports whether row is such a sign-in, its push subscription or an unused sign-in link.
func endedByUpgrade(stored map[string]table, name, row string) bool {
	hasSeals := slices.ContainsFunc(stored["settings"].rows, func(setting string) bool {
		return strings.HasPrefix(setting, "session_seal_key ")
	})
	if hasSeals {
		return false
	}
	if name == "credentials" {
		return !strings.Contains(row, " token ")
	}
	return name == "push_subscriptions"
}

// signInAgain checks that the stored cookie opens nothing, and returns the [probe.As] of a new sign-in.
func signInAgain(t *testing.T, h *hub.Hub, url string, probes []probe) string {
	i := slices.IndexFunc(probes, usesLoneCookie)
	if i < 0 {
		return ""
	}
	cookie := probes[i].As
	if status, _, _ := fetch(t, http.MethodGet, url+"/api/v1/me", http.Header{"Cookie": {cookie}}, nil); status != http.StatusUnauthorized {
		t.Errorf("the cookie of 0.1.0 gives %d", status)
	}
	_, session, _ := strings.Cut(cookie, "=")
	if _, err := h.SignInWithSession(t.Context(), session); err == nil {
		t.Error("the sign-in of 0.1.0 is still alive")
	}
	owner := must(h.LocalOwner(t.Context(), "Robin"))
	_, token, _ := strings.Cut(must(owner.NewSignInLink(t.Context())).URL, "/signin/")
	return asBrowser(hubtest.SignIn(t, url+"/signin/"+token))
}

// changedBySigningInAgain allows the new sign-in its own id and times, and no push subscription.
func changedBySigningInAgain(p probe, difference string) bool {
	field, _, _ := strings.Cut(difference, " ")
	changed := []string{".credentials[1].credential_id", ".credentials[1].created_at", ".credentials[1].expires_at", ".subscribed"}
	return usesLoneCookie(p) && slices.Contains(changed, field)
}
