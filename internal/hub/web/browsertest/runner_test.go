package browsertest

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// playedRunner does at /mcp/runner what `wigwag up` would, one call at a time.
type playedRunner struct {
	*agent
	client    *client.Client
	workplace work.Workplace
	runID     string
	// hangUp stops listening, as a runner that is killed does.
	hangUp func()

	mu    sync.Mutex
	heard []work.Message
}

func (h *runningHub) addRunner(name, host, folder string) *playedRunner {
	h.t.Helper()
	setup := h.install.Run("agent", "add", name)
	hub, err := client.New(h.direct, regexp.MustCompile(`wgk_\w+`).FindString(setup))
	check(h.t, err)
	r := &playedRunner{agent: h.connect(setup), client: hub.ForRunner()}
	r.workplace = work.Workplace{Host: host, Folder: folder, Mode: "default", Commands: slices.Clone(work.OwnerCommands)}
	r.showWorkplace()
	r.listen()
	return r
}

func (r *playedRunner) tell(tool string, arguments any) {
	r.t.Helper()
	check(r.t, r.client.Call(r.t.Context(), tool, arguments, new(any)))
}

func (r *playedRunner) showWorkplace() { r.tell(work.ToolSetWorkplace, r.workplace) }

// listen begins a run, and collects its messages until hangUp.
func (r *playedRunner) listen() {
	r.t.Helper()
	r.runID = rand.Text()
	ctx, cancel := context.WithCancel(r.t.Context())
	next := work.Listen{RunID: r.runID, TakeOver: true}
	listenOnce := func() error {
		var inbox work.Inbox
		if err := r.client.Call(ctx, work.ToolListen, next, &inbox); err != nil {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.heard = append(r.heard, inbox.Messages...)
		next.TakeOver, next.Since = false, inbox.Cursor
		return nil
	}
	check(r.t, listenOnce())
	var listening sync.WaitGroup
	listening.Go(func() {
		for {
			if err := listenOnce(); err != nil {
				return
			}
		}
	})
	r.hangUp = func() {
		cancel()
		listening.Wait()
	}
	r.t.Cleanup(r.hangUp)
}

// hear waits for a message with this text.
func (r *playedRunner) hear(text string) (message work.Message) {
	r.t.Helper()
	eventually(r.t, "the runner to hear "+text, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		at := slices.IndexFunc(r.heard, func(heard work.Message) bool { return heard.Text == text })
		if at >= 0 {
			message = r.heard[at]
		}
		return at >= 0
	})
	return message
}

func (r *playedRunner) report(chatID, step, text string) {
	r.t.Helper()
	r.tell(work.ToolReportTurn, work.TurnReport{Report: work.Report{ChatID: chatID, Step: step, Text: text}})
}

// finish posts a turn's answer, and takes its progress away.
func (r *playedRunner) finish(post work.Post) {
	r.t.Helper()
	post.Key = rand.Text()
	r.tell(work.ToolPost, post)
	r.tell(work.ToolReportTurn, work.TurnReport{Report: work.Report{ChatID: post.ChatID, Done: true}})
}

// permit asks for approval of a tool call, in the agent's own chat unless ask names another.
func (r *playedRunner) permit(call request.Action, ask work.Ask) work.RequestKey {
	r.t.Helper()
	call.Host, call.Folder = r.workplace.Host, r.workplace.Folder
	ask.Key, ask.RunID, ask.Kind, ask.ToolCall = rand.Text(), r.runID, request.Approval, &call
	if ask.ChatID == "" {
		ask.ChatID = r.chatID
	}
	r.tell(work.ToolAsk, ask)
	return work.RequestKey{ChatID: ask.ChatID, Key: ask.Key}
}

func (r *playedRunner) wantDecision(key work.RequestKey, status request.Status, choice int, note string) {
	r.t.Helper()
	var got work.Outcome
	check(r.t, r.client.Call(r.t.Context(), work.ToolAwait, key, &got))
	gotNote := ""
	if got.Note != nil {
		gotNote = got.Note.Text
	}
	if got.Status != status || got.Choice != choice || gotNote != note {
		r.t.Fatalf("the runner got %s, choice %d and %q; want %s, choice %d and %q", got.Status, got.Choice, gotNote, status, choice, note)
	}
}

// openGroup makes a group of all the agents, and opens it.
func (b *browser) openGroup(name string) (chatID string) {
	b.t.Helper()
	ids := eval[[]string](b, callAPI+`.then(list => list.agents.map(agent => agent.agent_id))`, "GET", "/agents", nil)
	chatID = eval[string](b, callAPI+`.then(chat => chat.chat_id)`, "POST", "/chats", args{"name": name, "agent_ids": ids})
	b.openChat(name)
	return chatID
}

func (b *browser) wantNone(selector string) {
	b.t.Helper()
	b.until(`!`+find, selector, "")
}
