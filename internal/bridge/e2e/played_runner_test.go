//go:build unix

package e2e

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// playedRunner is a runner's agent, as the test plays it over /mcp/runner.
type playedRunner struct {
	t      *testing.T
	setup  hub.Setup
	client *client.Client
	runID  string
	// hangUp ends its listening.
	hangUp func()

	mu    sync.Mutex
	heard []work.Message
}

// addRunner adds an agent, and returns once its runner listens to the hub that serving serves.
func (h *testHub) addRunner(serving *process, name string) *playedRunner {
	r := &playedRunner{t: h.t, runID: rand.Text(), setup: testenv.Must(h.owner.AddAgent(h.t.Context(), hub.NewAgent{Name: name}))}
	r.reconnect(serving)
	return r
}

func (r *playedRunner) reconnect(serving *process) {
	r.client = testenv.Must(client.New(serving.url(), r.setup.Key)).ForRunner()
	r.call(work.ToolSetWorkplace, work.Workplace{Host: "Scripted", Folder: "/shop"}, &work.Identity{})
	var inbox work.Inbox
	r.call(work.ToolListen, work.Listen{RunID: r.runID, TakeOver: true}, &inbox)

	ctx, cancel := context.WithCancel(r.t.Context())
	var listening sync.WaitGroup
	r.hangUp = func() {
		cancel()
		listening.Wait()
	}
	r.t.Cleanup(r.hangUp)
	calls, runID := r.client, r.runID
	listening.Go(func() {
		for err := error(nil); err == nil; {
			r.mu.Lock()
			r.heard = append(r.heard, inbox.Messages...)
			r.mu.Unlock()
			since := inbox.Cursor
			inbox = work.Inbox{}
			err = calls.Call(ctx, work.ToolListen, work.Listen{RunID: runID, Since: since}, &inbox)
		}
	})
}

func (r *playedRunner) call(tool string, args, result any) {
	r.t.Helper()
	check(r.t, r.client.Call(r.t.Context(), tool, args, result))
}

func (r *playedRunner) says(text string, record *work.Record) {
	r.t.Helper()
	r.call(work.ToolPost, work.Post{Key: rand.Text(), ChatID: r.setup.ChatID, Text: text, Record: record}, &work.Posted{})
}

func (r *playedRunner) works(working bool) {
	r.t.Helper()
	r.call(work.ToolReportTurn, work.TurnReport{Report: work.Report{ChatID: r.setup.ChatID, Step: "Testing", Done: !working}}, &struct{}{})
}

func (r *playedRunner) asks(ask work.Ask) work.RequestKey {
	r.t.Helper()
	ask.Key, ask.RunID, ask.ChatID = rand.Text(), r.runID, r.setup.ChatID
	r.call(work.ToolAsk, ask, &struct{}{})
	return work.RequestKey{ChatID: ask.ChatID, Key: ask.Key}
}

// toRun asks for a command, with two wider choices.
func toRun(command string) work.Ask {
	call := request.Action{Host: "Scripted", Tool: request.ShellTool, Command: command}
	return work.Ask{Kind: request.Approval, ToolCall: &call, Choices: []string{"Always allow this command", "Allow all commands"}}
}

func (r *playedRunner) awaits(key work.RequestKey, status request.Status, choice int) (outcome work.Outcome) {
	r.t.Helper()
	r.call(work.ToolAwait, key, &outcome)
	if outcome.Status != status || outcome.Choice != choice {
		r.t.Fatalf("got %+v, want %s with choice %d", outcome, status, choice)
	}
	return outcome
}

// hears waits for as many messages from the owner, and wants exactly these since the last call.
func (r *playedRunner) hears(want ...string) {
	r.t.Helper()
	var got []string
	await(r.t, r.setup.Name+" to hear "+want[len(want)-1], func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, message := range r.heard {
			if message.FromOwner && message.ExpectsReply && message.Outcome == "" {
				got = append(got, message.Text)
			}
		}
		r.heard = nil
		return len(got) >= len(want)
	})
	if !slices.Equal(got, want) {
		r.t.Fatalf("%s heard %q, want %q", r.setup.Name, got, want)
	}
}

// awaitRecorded returns the message that holds text, once the phone has recorded its send. A later send shows that.
func (h *testHub) awaitRecorded(phone handset, text string) shown {
	h.t.Helper()
	message := awaitOn(h.t, phone, text)
	later := rand.Text()
	h.scoutSays(later)
	awaitOn(h.t, phone, later)
	return message
}
