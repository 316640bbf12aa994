package runner_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/runner"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// These tests need the hub's clock, or a short idle time. Package e2e has the rest.

func TestMain(m *testing.M) { testenv.Main(m) }

const patience = time.Minute

type bench struct {
	*hubtest.Hub
	t      *testing.T
	agent  hubtest.Agent
	folder string
	// through may put something between the runner and the hub.
	through func(runner.Hub) runner.Hub
}

func newBench(t *testing.T) *bench {
	testenv.Slow(t)
	t.Parallel()
	h := hubtest.Start(t, hubtest.SQLite(t))
	return &bench{Hub: h, t: t, agent: h.Connect("shop"), folder: t.TempDir(), through: func(direct runner.Hub) runner.Hub { return direct }}
}

func (b *bench) run(idleAfter time.Duration) {
	s := testenv.Must(store.Open(b.t.Context(), b.t.TempDir()))
	setup := store.Setup{Name: b.agent.Name, Key: b.agent.Key, Folder: b.folder, Command: []string{acptest.Program(b.t)}}
	testenv.Check(b.t, s.SaveAgent(b.t.Context(), store.Agent{ID: b.agent.ID(), Setup: setup}))
	log := slog.New(slog.NewTextHandler(b.t.Output(), nil))
	connect := func(store.Setup) (runner.Hub, error) {
		return b.through(tools.InProcess{Hub: b.Hub.Hub, Key: b.agent.Key, Log: log}), nil
	}

	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := runner.New(s, runner.Options{Connect: connect, Log: log, IdleAfter: idleAfter, SendRules: source.Rules{SendDirs: []string{b.folder}}}).Run(ctx); err != nil {
			b.t.Error(err)
		}
	})
	b.t.Cleanup(func() {
		stop()
		running.Wait()
		testenv.Check(b.t, s.Close())
	})
}

func (b *bench) awaitSaid(words string) {
	b.t.Helper()
	testenv.Eventually(b.t, patience, "the agent says "+words, func() bool {
		for _, message := range testenv.Must(b.Owner.Messages(b.t.Context(), b.agent.ChatID, hub.Window{}, 0)).Messages {
			if message.FromRole == "agent" && message.Request == nil && strings.Contains(message.Text, words) {
				return true
			}
		}
		return false
	})
}

func (b *bench) awaitRequest() hub.RequestInfo {
	b.t.Helper()
	var pending []hub.RequestInfo
	testenv.Eventually(b.t, patience, "a request is pending", func() bool {
		pending = testenv.Must(b.Owner.Requests(b.t.Context(), "pending", "", 0)).Requests
		return len(pending) == 1
	})
	return pending[0]
}

func TestAnIdleHostEndsAndTheNextMessageResumesItsSession(t *testing.T) {
	b := newBench(t)
	const idleAfter = 50 * time.Millisecond
	b.run(idleAfter)
	// A turn that is silent for longer is not idle.
	b.Post(b.agent.ChatID, "SLEEP 300\nSAY done")
	b.awaitSaid("done")
	testenv.Eventually(t, patience, "the host has seen its input close", func() bool { return len(acptest.Events(t, b.folder, "exit")) == 1 })
	b.Post(b.agent.ChatID, "HISTORY")
	b.awaitSaid("Earlier: SLEEP 300")
}

func TestAMessageThatWaitedOverAnHourIsNotStartedUnasked(t *testing.T) {
	for decision, wantPrompts := range map[string]int{"approve": 4, "decline": 2} {
		t.Run(decision, func(t *testing.T) {
			b := newBench(t)
			b.Post(b.agent.ChatID, "old one")
			b.Post(b.agent.ChatID, "old two")
			b.Advance(2 * time.Minute)
			b.Post(b.agent.ChatID, "recent")
			b.Advance(59 * time.Minute)
			b.run(0)
			b.awaitSaid("You said: recent")
			asked := b.awaitRequest()
			if !strings.Contains(asked.Action, "waited 61 minutes") || asked.Context != "- old one\n- old two" {
				t.Errorf("it asks %q, with %q", asked.Action, asked.Context)
			}
			testenv.Must(b.Owner.Answer(t.Context(), asked.ID, hub.Answer{Decision: decision}))
			testenv.Eventually(t, patience, "nothing waits", func() bool { return testenv.Must(b.agent.Check(t.Context(), "")).Count == 0 })
			b.Post(b.agent.ChatID, "last")
			b.awaitSaid("You said: last")
			if got := len(acptest.Events(t, b.folder, "prompt")); got != wantPrompts {
				t.Errorf("the host got %d prompts, want %d", got, wantPrompts)
			}
		})
	}
}

func TestARequestThatExpiresIsARejection(t *testing.T) {
	b := newBench(t)
	b.run(0)
	b.Post(b.agent.ChatID, "RUN deploy")
	b.awaitRequest()
	b.Advance(25 * time.Hour)
	b.awaitSaid("refused: deploy")
}
