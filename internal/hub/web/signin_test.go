package web

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func signInPath(c client) string {
	link := ok[hub.SignInLink](c, "POST", "/sign-in-links", "").URL
	return link[strings.Index(link, "/signin/"):]
}

// spend returns a client that has only what the link gave.
func spend(c client, path string) (client, *http.Cookie) {
	c.t.Helper()
	got := c.anonymous().fetch("POST", path, "")
	equal(c.t, "the status of signing in", got.status, http.StatusOK)
	cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
	hubtest.Check(c.t, err)
	var granted newSession
	hubtest.Check(c.t, json.Unmarshal([]byte(got.body), &granted))
	return c.anonymous().with("Cookie", cookie.Name+"="+cookie.Value).with(sessionHeader, granted.Session), cookie
}

func TestLinkSurvivesPreviewsAndWorksOnce(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		path := signInPath(c)
		for _, method := range []string{"GET", "HEAD", "GET"} {
			preview := c.anonymous().fetch(method, path, "")
			equal(t, "a preview's status", preview.status, 200)
			equal(t, "a preview's cookie", preview.header.Get("Set-Cookie"), "")
		}
		browser, cookie := spend(c, path)
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure {
			t.Errorf("the cookie over HTTP is %+v", cookie)
		}
		equal(t, "the owner", ok[hub.Profile](browser, "GET", "/me", "").Name, "Robin")
		equal(t, "the owner behind a proxy's password", ok[hub.Profile](browser.with("Authorization", "Basic eDp5"), "GET", "/me", "").Name, "Robin")
		equal(t, "a second use", c.anonymous().fetch("POST", path, "").status, http.StatusGone)

		late := signInPath(c)
		h.Advance(hub.LinkLifetime)
		equal(t, "a late use", c.anonymous().fetch("POST", late, "").status, http.StatusGone)

		ok[done](browser, "POST", "/sign-out", "")
		browser.refused(401, "not signed in", "GET", "/me", "")
	})
}

func TestOnlyOwnersCredentialsOpenTheAPI(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		key := h.Connect("Scout").Key
		browser, cookie := spend(c, signInPath(c))
		session := browser.headers.Get(sessionHeader)
		revoked := ok[hub.Token](c, "POST", "/tokens", `{"label": "old"}`)
		equal(t, "credentials", len(ok[credentialList](c, "GET", "/credentials", "").Credentials), 3)
		ok[done](c, "DELETE", "/credentials/"+revoked.ID, "")
		link := strings.TrimPrefix(signInPath(c), "/signin/")

		for _, stranger := range []client{
			c.anonymous(),
			c.with("Authorization", "Bearer "+key),
			c.with("Authorization", "Bearer "+revoked.Token),
			c.with("Authorization", "Bearer "+link),
			c.with("Authorization", "Bearer "+session),
			c.with("Authorization", "Bearer "+cookie.Value),
			c.anonymous().with("Cookie", browser.headers.Get("Cookie")),
			c.anonymous().with(sessionHeader, session),
			browser.with(sessionHeader, cookie.Value),
			browser.with(sessionHeader, cookie.Value).with("Cookie", cookieName(cookie.Value)+"="+cookie.Value),
			browser.with(sessionHeader, key).with("Cookie", cookieName(key)+"="+cookie.Value),
			browser.with("Cookie", cookie.Name+"="+session),
			browser.with("Cookie", cookie.Name+"="),
			browser.with("Authorization", "Bearer "+key),
		} {
			for _, route := range routes() {
				stranger.refused(401, "wigwag owner", route.method, strings.ReplaceAll(route.path, "{id}", "Scout"), "")
			}
		}
	})
}

func TestHalvesOfTwoSignInsDoNotMix(t *testing.T) {
	eachDB(t, func(t *testing.T, _ *hubtest.Hub, c client) {
		browser, own := spend(c, signInPath(c))
		_, other := spend(c, signInPath(c))
		planted := own.Name + "=" + other.Value
		browser.with("Cookie", planted).refused(401, "cookie", "GET", "/me", "")
		ok[hub.Profile](browser.with("Cookie", planted+"; "+own.Name+"="+own.Value), "GET", "/me", "")
	})
}

func TestSigningOutOrInAgainEndsTheSignInAndItsLinks(t *testing.T) {
	eachDB(t, func(t *testing.T, _ *hubtest.Hub, c client) {
		for how, end := range map[string]func(client){
			"signing out":      func(browser client) { ok[done](browser, "POST", "/sign-out", "") },
			"signing in again": func(browser client) { browser.fetch("POST", signInPath(c), "") },
			"signing in again without the cookie": func(browser client) {
				browser.with("Cookie", "").fetch("POST", signInPath(c), "")
			},
		} {
			browser, _ := spend(c, signInPath(c))
			unused := signInPath(browser)
			end(browser)
			browser.refused(401, "not signed in", "GET", "/me", "")
			equal(t, "the unused link after "+how, c.anonymous().fetch("POST", unused, "").status, http.StatusGone)
		}
	})
}

func TestPagesAdviseTheCommandForThisHub(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		_, err := h.AddOwner(t.Context(), "Sam")
		hubtest.Check(t, err)
		for _, path := range []string{"/", "/signin/spent"} {
			page := c.anonymous().fetch("GET", path, "").body
			equal(t, "the advice at "+path, strings.Contains(page, "wigwag owner login --owner NAME"), true)
		}
	})
}

func TestCrossOriginWritesAreRefused(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		const public = "https://hub.example.org"
		hubtest.Check(t, h.SaveAddresses(t.Context(), hub.Addresses{Public: public, Owner: public, Agent: public}))
		browser, cookie := spend(c, signInPath(c))
		equal(t, "the cookie being Secure", cookie.Secure, true)

		link := signInPath(c)
		for _, foreign := range []client{
			browser.with("Origin", "https://other.example.org"),
			browser.with("Origin", "http://hub.example.org"),
			browser.with("Origin", "null"),
			browser.with("Sec-Fetch-Site", "cross-site"),
			browser.with("Sec-Fetch-Site", "same-site").with("Origin", public+":8443"),
		} {
			foreign.refused(403, "--public-url", "POST", "/agents", `{"name": "Mole"}`)
			equal(t, "a foreign sign-in", foreign.fetch("POST", link, "").status, 403)
		}
		equal(t, "agents", len(ok[agentList](c, "GET", "/agents", "").Agents), 0)
		// The Host here is the test server's, as behind a proxy that rewrites it.
		ok[hub.Setup](browser.with("Origin", public), "POST", "/agents", `{"name": "Scout"}`)
		spend(c, link)
	})
}

func TestPagesAndFiles(t *testing.T) {
	eachDB(t, func(t *testing.T, _ *hubtest.Hub, c client) {
		for path, status := range map[string]int{
			"/": 200, "/static/js/main.js": 200, apiRoot + "/openapi.json": 200, "/signin/x": 410, apiRoot + "/me": 401,
			"/nothing": 404, "/static/": 404, "/static/js": 404, "/static/..%2ftemplates%2fapp.html": 404,
		} {
			got := c.anonymous().fetch("GET", path, "")
			equal(t, "the status of "+path, got.status, status)
			if policy := got.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s has the policy %q", path, policy)
			}
		}
		tag := c.fetch("GET", "/static/js/main.js", "").header.Get("ETag")
		equal(t, "an unchanged file", c.with("If-None-Match", tag).fetch("GET", "/static/js/main.js", "").status, 304)
		equal(t, "another file", c.with("If-None-Match", tag).fetch("GET", "/static/js/api.js", "").status, 200)
	})
}
