package client_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A watched is an agent on a hub, with its client.
type watched struct {
	hubtest.Agent
	t      *testing.T
	hub    *hubtest.Hub
	client *client.Client
}

func newWatched(t *testing.T, h *hubtest.Hub) *watched {
	server := httptest.NewServer(tools.Handler(h.Hub, "test", quiet))
	t.Cleanup(server.Close)
	agent := h.Connect("Scout")
	return &watched{Agent: agent, t: t, hub: h, client: testenv.Must(client.New(server.URL, agent.Key))}
}

// watchOneRun watches until run has been called and reported on, and returns the log.
// A message that arrives during the run starts a second one, which ends the watch.
func (w *watched) watchOneRun(run func() error) string {
	ctx, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	var log bytes.Buffer
	hasRun := false
	check(w.t, client.Watch(ctx, w.client, func(context.Context) error {
		if hasRun {
			cancel()
			return nil
		}
		hasRun = true
		defer w.hub.Post(w.ChatID, "too late for this run")
		return run()
	}, slog.New(slog.NewTextHandler(&log, nil))))
	return log.String()
}

// posts returns what agents wrote in a chat.
func (w *watched) posts(chatID string) []hub.ChatMessage {
	page, err := w.hub.Owner.Messages(w.t.Context(), chatID, hub.Window{}, 0)
	check(w.t, err)
	return slices.DeleteFunc(page.Messages, func(message hub.ChatMessage) bool { return message.From != "Scout" })
}

func TestTheOwnerHearsOnceOfAnUnfetchedMessage(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		w := newWatched(t, h)
		other := h.Connect("Other")
		group := h.Group("Team", w.Agent, other)
		h.Post(group, "@Scout a private word")
		h.Post(group, "@Scout and another")

		for _, failure := range []error{errors.New("exit status 3"), nil} {
			log := w.watchOneRun(func() error { return failure })
			if !strings.Contains(log, "without fetching") || strings.Contains(log, "private word") {
				t.Errorf("logged %s", log)
			}
			if posts := w.posts(group); len(posts) != 1 || !strings.Contains(posts[0].Text, "(exit status 3)") {
				t.Fatalf("the group has %+v", posts)
			}
		}

		waiting := testenv.Must(w.NewMessages(t.Context(), group, 0)).Messages
		if !slices.ContainsFunc(waiting, func(message hub.Message) bool { return message.ExpectsYourReply }) {
			t.Errorf("the notice has cleared the message: %+v", waiting)
		}
		heard := testenv.Must(other.NewMessages(t.Context(), group, 0)).Messages
		if slices.ContainsFunc(heard, func(message hub.Message) bool { return message.From == "Scout" }) {
			t.Errorf("another agent got %+v", heard)
		}
	})
}

func TestASuccessThatFetchedOnlyOneChatIsToldInTheOther(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	w := newWatched(t, h)
	group := h.Group("Team", w.Agent, h.Connect("Other"))
	for range hub.MaxAgentPage {
		h.Post(group, "@Other chatter that fills the first page")
	}
	h.Post(group, "@Scout left")
	h.Post(w.ChatID, "fetched, and not answered")

	w.watchOneRun(func() error {
		_, err := w.NewMessages(t.Context(), w.ChatID, 0)
		return err
	})
	if posts := w.posts(w.ChatID); len(posts) > 0 {
		t.Errorf("the one-on-one has %+v", posts)
	}
	if posts := w.posts(group); len(posts) != 1 || !strings.Contains(posts[0].Text, "(exit status 0)") {
		t.Errorf("the group has %+v", posts)
	}
}
