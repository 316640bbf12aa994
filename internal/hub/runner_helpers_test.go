package hub_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	testenv.Eventually(t, 30*time.Second, what, holds)
}

// listen calls as the runner's present run. Without a cursor it does not wait.
func listen(r *hubtest.Runner, since string) (inbox work.Inbox, err error) {
	err = r.Call(work.ToolListen, work.Listen{RunID: r.RunID, Since: since}, &inbox)
	return inbox, err
}

// nextRun takes the agent over, as a runner does after a restart.
func nextRun(t *testing.T, r *hubtest.Runner, runID string) *hubtest.Runner {
	t.Helper()
	next := *r
	next.RunID = runID
	hubtest.Check(t, next.Call(work.ToolListen, work.Listen{RunID: runID, TakeOver: true}, nil))
	return &next
}

// An openListen is a runner's call that waits at a hub.
type openListen struct {
	result func() (work.Inbox, error)
	cancel context.CancelFunc
}

// keepListening returns once the call is open.
func keepListening(t *testing.T, h *hubtest.Hub, r *hubtest.Runner) openListen {
	ctx, cancel := context.WithCancel(t.Context())
	open := h.OpenWaits()
	result := meanwhile(func() (inbox work.Inbox, err error) {
		err = r.At(h).CallContext(ctx, work.ToolListen, work.Listen{RunID: r.RunID, Since: r.Cursor}, &inbox)
		return inbox, err
	})
	h.AwaitOpenWaits(open + 1)
	t.Cleanup(func() { eventually(t, "the listen to end", func() bool { return h.OpenWaits() == 0 }) })
	return openListen{result, cancel}
}

func (l openListen) hangUp() {
	l.cancel()
	_, _ = l.result()
}

func textsOf(inbox work.Inbox) string {
	var texts []string
	for _, message := range inbox.Messages {
		texts = append(texts, message.Text)
	}
	return strings.Join(texts, "|")
}

func await(r *hubtest.Runner, chatID, key string) (outcome work.Outcome, err error) {
	err = r.Call(work.ToolAwait, work.RequestKey{ChatID: chatID, Key: key}, &outcome)
	return outcome, err
}

func reportTurn(t *testing.T, r *hubtest.Runner, text string) {
	t.Helper()
	hubtest.Check(t, r.Call(work.ToolReportTurn, work.TurnReport{Report: work.Report{ChatID: r.ChatID, Text: text}}, nil))
}

// statusAfterSweep is where a request stands once the hub has looked for runners that are gone.
func statusAfterSweep(t *testing.T, h *hubtest.Hub, requestID string) request.Status {
	t.Helper()
	hubtest.Check(t, h.WithdrawAbandoned(t.Context()))
	return must(h.Owner.Request(t.Context(), requestID)).Status
}

// presenceOf is an agent's status, with a + if something is listening for it.
func presenceOf(t *testing.T, h *hubtest.Hub, agentID string) string {
	agent := must(h.Owner.Agent(t.Context(), agentID))
	return markListening(agent.Status, agent.Listening)
}

func markListening(status hub.AgentStatus, listening bool) string {
	if listening {
		return string(status) + "+"
	}
	return string(status)
}

// A screen applies a feed's events as a page does.
type screen struct {
	t     *testing.T
	feed  *hub.LiveFeed
	texts map[string]string // by the agent's id
	// presence is as [presenceOf] gives it.
	presence map[string]string
	// progressEvents and textBytes count what has come.
	progressEvents, textBytes int
}

func openScreen(t *testing.T, owner *hub.Owner) *screen {
	feed := must(owner.FollowLive(t.Context()))
	t.Cleanup(feed.Close)
	return &screen{t: t, feed: feed, texts: map[string]string{}, presence: map[string]string{}}
}

func (s *screen) until(shows func() bool) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 30*time.Second)
	defer cancel()
	for !shows() {
		events, err := s.feed.Next(ctx)
		if err != nil {
			s.t.Fatalf("%v, with %.200q and %v on the screen", err, s.texts, s.presence)
		}
		for _, event := range events {
			s.apply(event)
		}
	}
}

func (s *screen) apply(event hub.LiveEvent) {
	if event.Type == hub.LiveStatus {
		s.presence[event.Status.AgentID] = markListening(event.Status.Status, event.Status.Listening)
		return
	}
	s.progressEvents++
	for _, progress := range event.Progress {
		s.textBytes += len(progress.Text)
		s.texts[progress.AgentID] = string([]rune(s.texts[progress.AgentID])[:progress.Kept]) + progress.Text
		if progress.Done {
			delete(s.texts, progress.AgentID)
		}
	}
}

func (s *screen) awaitText(agentID, want string) {
	s.t.Helper()
	s.until(func() bool { return s.texts[agentID] == want })
}

func (s *screen) awaitPresence(agentID, want string) {
	s.t.Helper()
	s.until(func() bool { return s.presence[agentID] == want })
}
