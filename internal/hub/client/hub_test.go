package client_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var (
	check = hubtest.Check
	quiet = slog.New(slog.DiscardHandler)
)

func TestCall(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	server := httptest.NewServer(tools.Handler(h.Hub, "test", quiet))
	defer server.Close()
	key := h.Connect("Scout").Key
	c, err := client.New(server.URL, key)
	check(t, err)

	var briefing hub.Briefing
	if err := c.Call(t.Context(), "get_briefing", nil, &briefing); err != nil || briefing.You != "Scout" {
		t.Errorf("got %+v, %v", briefing, err)
	}
	if err := c.Call(t.Context(), "mark_read", map[string]string{"chat_id": "none"}, nil); !fault.Is(err, fault.NotFound) {
		t.Errorf("an unknown chat gave %v", err)
	}
	lost, err := client.New(server.URL+"/elsewhere", key)
	check(t, err)
	if err := lost.Call(t.Context(), "get_briefing", nil, nil); err == nil {
		t.Error("a wrong address gave no error")
	}
}

func TestWatchOutlastsARestart(t *testing.T) {
	testenv.Slow(t)
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		var serving atomic.Pointer[hubtest.Hub]
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			tools.Handler(serving.Load().Hub, "test", quiet).ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)

		var scout hubtest.Agent
		ctx, runs, ended := t.Context(), make(chan string, 10), make(chan error, 1)
		// Each run reports the last message that it was the first to be shown.
		watch := func(c *client.Client) {
			ended <- client.Watch(ctx, c, func(ctx context.Context) error {
				var arrivals hub.Arrivals
				err := c.Call(ctx, "wait_for_messages", map[string]int{"timeout_seconds": 0}, &arrivals)
				last := "nothing unshown"
				for _, m := range arrivals.Messages {
					last = m.Text
				}
				runs <- last
				return err
			}, quiet)
		}
		expectRun := func(t *testing.T, want string) {
			t.Helper()
			select {
			case got := <-runs:
				if got != want {
					t.Fatalf("ran for %q, want %q", got, want)
				}
			case err := <-ended:
				t.Fatalf("the watch ended: %v", err)
			}
		}

		// The first hub stops when this subtest ends.
		if !t.Run("first hub", func(t *testing.T) {
			h := hubtest.Start(t, location)
			serving.Store(h)
			scout = h.Connect("Scout")
			group := h.Group("Team", scout, h.Connect("Other"))
			c, err := client.New(server.URL+"/mcp", scout.Key)
			check(t, err)

			h.Post(scout.ChatID, "before the start")
			go watch(c)
			expectRun(t, "before the start")
			h.Post(group, "@Other not for the scout")
			h.Post(group, "@Scout for you")
			expectRun(t, "@Scout for you")
		}) {
			return
		}
		server.CloseClientConnections()

		h := hubtest.Start(t, location)
		h.Post(scout.ChatID, "during the outage")
		serving.Store(h)
		expectRun(t, "during the outage")

		_, err := h.Owner.RotateKey(t.Context(), scout.ID())
		check(t, err)
		if err := <-ended; !fault.Is(err, fault.Unauthenticated) || len(runs) > 0 {
			t.Errorf("ended with %v after %d further runs", err, len(runs))
		}
	})
}
