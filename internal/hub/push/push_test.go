package push_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
)

func TestBrowserDecryptsWhatItShouldHear(t *testing.T) {
	sender := push.NewSender([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")})
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, bodies := t.Context(), make(chan []byte, 8)
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/gone" {
				w.WriteHeader(http.StatusGone)
				return
			}
			body, _ := io.ReadAll(r.Body)
			bodies <- body
		}))
		defer service.Close()
		browser, signedIn := h.Subscribe(service.URL)
		hear := func(body string) {
			t.Helper()
			text, err := browser.Decrypt(<-bodies)
			hubtest.Check(t, err)
			var got push.Notification
			if err := json.Unmarshal([]byte(text), &got); err != nil || got.Title != "Ada" || got.Body != body {
				t.Fatalf("got %s, want %q", text, body)
			}
		}
		ada := h.Connect("Ada")
		say(t, ada, ada.ChatID, "one")
		say(t, ada, ada.ChatID, "**two**")
		h.Advance(push.Delay)
		hear("two")

		_, err := h.Owner.UpdateChat(ctx, ada.ChatID, hub.ChatChange{Muted: new(true)})
		hubtest.Check(t, err)
		say(t, ada, ada.ChatID, "muted")
		h.Advance(push.Delay)
		_, err = ada.RequestApproval(ctx, "rm *a*", "", hub.Asking{})
		hubtest.Check(t, err)
		hear("Approval needed: rm *a*")

		_, lapsed := h.Subscribe(service.URL + "/gone")
		_, err = push.SendTest(ctx, lapsed)
		hubtest.Check(t, err)
		hubtest.Check(t, signedIn.SignOut(ctx))
		if left := hubtest.Dump(t, h.Location)["push_subscriptions"]; len(left) > 0 {
			t.Errorf("a 410 and signing out left %v", left)
		}
	}, func(o *hubtest.Config) { o.Pusher = sender })
}

func TestLoopbackIsRefusedUnlessAllowed(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("was called") }))
	defer service.Close()
	h := hubtest.Start(t, hubtest.SQLite(t), func(o *hubtest.Config) { o.Pusher = push.NewSender(nil) })
	_, owner := h.Subscribe(service.URL)
	if result, err := push.SendTest(t.Context(), owner); err != nil || !strings.Contains(result.Detail, "--wake-allow") {
		t.Errorf("got %+v, %v", result, err)
	}
}
