//go:build unix

package released

import (
	"net/http"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// In 0.1.0 a cookie alone signed a browser in, and browsers sent it to every
// port of the host. It may have leaked, so it opens nothing now. The sign-in is
// still stored, with its notifications, until it expires or is revoked.
const loneCookie = "wigwag_session="

// withSeal checks that a lone cookie opens nothing. It returns the [probe.As] that
// reads what is stored under that sign-in, with a seal that only the hub can make.
func withSeal(t *testing.T, h *hub.Hub, url, cookie string) string {
	session := strings.TrimPrefix(cookie, loneCookie)
	sealName := "wigwag_" + secret.Digest(session)[:12]
	for _, header := range []http.Header{
		{"Cookie": {cookie}},
		{"Cookie": {cookie}, "Wigwag-Session": {session}},
		{"Cookie": {sealName + "=" + session}, "Wigwag-Session": {session}},
		{"Authorization": {"Bearer " + session}},
	} {
		if status, _, _ := fetch(t, http.MethodGet, url+"/api/v1/me", header, nil); status != http.StatusUnauthorized {
			t.Errorf("the cookie of 0.1.0 gives %d in %v", status, header)
		}
	}
	seal := must(h.SessionSeal(t.Context(), session))
	return asBrowser(http.Header{"Cookie": {sealName + "=" + seal}, "Wigwag-Session": {session}})
}
