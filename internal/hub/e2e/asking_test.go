//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// workstation is an agent's machine, with a hub elsewhere and its owner.
type workstation struct {
	t            *testing.T
	hub, machine *hubtest.Install
	serving      *hubtest.Serving
	agent, owner caller
	chatID       string
}

func newWorkstation(t *testing.T) *workstation {
	w := &workstation{t: t, hub: hubtest.NewInstall(t, ""), machine: hubtest.NewInstall(t, "")}
	w.serving = w.hub.Serve(unlimited...)
	ada := addAgent(w.hub, "Ada")
	w.chatID = ada.ChatID
	w.agent, w.owner = caller{base: w.serving.Listening, secret: ada.Key}, caller{base: w.serving.Listening, secret: newToken(w.hub)}
	return w
}

type command struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (w *workstation) prepare(stdin string, args ...string) *command {
	c := &command{Cmd: w.machine.Command(args...), t: w.t}
	c.Env = append(c.Env, "WIGWAG_URL="+w.agent.base, "WIGWAG_KEY="+w.agent.secret)
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(stdin), &c.stdout, &c.stderr
	return c
}

func (w *workstation) start(stdin string, args ...string) *command {
	c := w.prepare(stdin, args...)
	check(w.t, c.Start())
	return c
}

// exits wants this code, exactly this output, and standard error to mention something.
func (c *command) exits(code int, stdout, mention string) {
	c.t.Helper()
	defer time.AfterFunc(time.Minute, func() { _ = c.Process.Kill() }).Stop()
	_ = c.Wait()
	if got := c.ProcessState.ExitCode(); got != code || strings.TrimSpace(c.stdout.String()) != stdout || !strings.Contains(c.stderr.String(), mention) {
		c.t.Fatalf("%q exited %d with %q and %q; want %d, %q and %q", c.Args[1:], got, &c.stdout, &c.stderr, code, stdout, mention)
	}
}

func (w *workstation) requests(status request.Status) []hub.RequestInfo {
	var page hub.RequestPage
	check(w.t, w.owner.json("GET", "/api/v1/requests?status="+string(status), nil, &page))
	return page.Requests
}

func (w *workstation) awaitRequest() hub.RequestInfo {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if pending := w.requests(request.Pending); len(pending) > 0 {
			return pending[0]
		}
	}
	w.t.Fatal("no request came")
	return hub.RequestInfo{}
}

func (w *workstation) answer(answer object) hub.RequestInfo {
	w.t.Helper()
	r := w.awaitRequest()
	check(w.t, w.owner.json("POST", "/api/v1/requests/"+r.ID+"/answer", answer, &object{}))
	return r
}

func (w *workstation) ownerSays(text string) {
	_, err := w.owner.post(w.chatID, text)
	check(w.t, err)
}

func (w *workstation) lastMessageIs(want string) {
	w.t.Helper()
	var page hub.ChatPage
	check(w.t, w.owner.json("GET", "/api/v1/chats/"+w.chatID+"/messages?limit=1", nil, &page))
	if got := page.Messages[0].Text; got != want {
		w.t.Fatalf("the last message is %q, want %q", got, want)
	}
}

func (w *workstation) nothingIsPending() {
	w.t.Helper()
	if pending := w.requests(request.Pending); len(pending) > 0 {
		w.t.Fatalf("left open: %+v", pending)
	}
}

var approve, decline = object{"decision": "approve"}, object{"decision": "decline", "note": "not today"}

func TestScriptsAskThroughAHub(t *testing.T) {
	t.Parallel()
	w := newWorkstation(t)
	w.start("\uFEFFtests\r\npass\r\n", "notify", "-").exits(0, "", "")
	w.lastMessageIs("tests\npass")

	asking := w.start("", "ask", "Which region?", "--option", "Paris, France", "--option", "Ohio")
	if r := w.answer(object{"answer": "Ohio"}); strings.Join(r.Options, "|") != "Paris, France|Ohio" {
		t.Errorf("options: %q", r.Options)
	}
	asking.exits(0, "Ohio", "")
	asking = w.start("", "ask", "Why?", "--json")
	w.answer(decline)
	asking.exits(1, `{"status":"declined","answer":"not today"}`, "declined: not today")

	permit := w.start("", "permit", "drop", "users", "--context", "it is empty")
	if r := w.answer(approve); r.Action != "drop users" || r.Context != "it is empty" {
		t.Errorf("shown: %+v", r)
	}
	permit.exits(0, "", "approved")
	permit = w.start("", "permit", "deploy")
	w.answer(decline)
	permit.exits(1, "", "declined: not today")
	w.start("", "permit", "deploy", "--timeout", "0.2").exits(3, "", "no answer in 200ms")
	w.nothingIsPending()

	test := w.start("", "notify", "--test")
	w.answer(decline)
	test.exits(1, "", "web app")

	var waiting hub.Page
	check(t, w.agent.tool("get_new_messages", object{}, &waiting))
	for _, m := range waiting.Messages {
		if m.Request != nil {
			t.Errorf("a script's answer also reached the agent: %+v", m)
		}
	}
}

func TestAnInterruptedPermitFailsAndWithdraws(t *testing.T) {
	t.Parallel()
	w := newWorkstation(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		permit := w.start("", "permit", "deploy")
		w.awaitRequest()
		check(t, permit.Process.Signal(signal))
		permit.exits(2, "", "stopped before the owner answered")
		w.nothingIsPending()
	}

	reader, closed, err := os.Pipe()
	check(t, err)
	defer closed.Close()
	check(t, reader.Close())
	permit := w.prepare("", "permit", "deploy", "--json")
	permit.Stdout = closed
	check(t, permit.Start())
	w.answer(approve)
	permit.exits(2, "", "broken pipe")
}

func TestAPermitOutlastsARestartButNotItsKey(t *testing.T) {
	t.Parallel()
	w := newWorkstation(t)
	permit := w.start("", "permit", "deploy")
	w.awaitRequest()
	// By the end of a whole further command, the first has long had its request's id.
	w.start("", "notify", "meanwhile").exits(0, "", "")
	w.serving.Kill()
	w.hub.Serve("--listen", strings.TrimPrefix(w.serving.Listening, "http://"))
	w.answer(approve)
	permit.exits(0, "", "approved")

	permit = w.start("", "permit", "deploy")
	w.awaitRequest()
	w.hub.Run("agent", "rotate", "Ada")
	permit.exits(2, "", "key")
}

func TestHooksAskThroughAHub(t *testing.T) {
	t.Parallel()
	const (
		prompt   = `{"hook_event_name":"PermissionRequest","session_id":"s","cwd":"/shop","tool_name":"Bash","tool_input":{"command":"rm -rf build"}}`
		finished = `{"hook_event_name":"Stop","cwd":"/shop","last_assistant_message":"All green."}`
		decision = `{"hookSpecificOutput":{"decision":%s,"hookEventName":"PermissionRequest"}}`
	)
	w := newWorkstation(t)
	w.start("", "notify", "quiet since").exits(0, "", "")
	w.start(prompt, "hook", "claude-code").exits(0, "", "")
	w.start(finished, "hook", "codex").exits(0, "", "")
	w.lastMessageIs("quiet since")

	w.ownerSays("/away")
	w.start(finished, "hook", "codex").exits(0, "", "")
	w.lastMessageIs("[codex-shop-e3b0c4] Codex finished in /shop.\n\nAll green.")
	hook := w.start(prompt, "hook", "claude-code")
	if r := w.answer(approve); r.Action != "Claude Code wants to run a command in /shop:\nrm -rf build" {
		t.Errorf("shown: %q", r.Action)
	}
	hook.exits(0, fmt.Sprintf(decision, `{"behavior":"allow"}`), "")
	hook = w.start(prompt, "hook", "codex")
	w.answer(decline)
	hook.exits(0, fmt.Sprintf(decision, `{"behavior":"deny","message":"The user declined this from their phone. They wrote:\nnot today"}`), "")
	w.start(prompt, "hook", "codex", "--timeout", "200ms").exits(0, "", "")
	w.nothingIsPending()

	// A command is never cut.
	w.start(strings.Replace(prompt, "build", strings.Repeat("build ", 300_000), 1), "hook", "codex").exits(0, "", "")
	w.lastMessageIs("[codex-shop-043a71] Codex needs you at the computer in /shop. It asks for something that cannot be shown whole here.")

	for _, end := range []func(){
		func() { w.ownerSays("/back") },
		func() { w.machine.Run("away", "off") },
		func() { check(t, hook.Process.Signal(syscall.SIGTERM)) },
	} {
		w.machine.Run("away", "on")
		hook = w.start(prompt, "hook", "claude-code")
		w.awaitRequest()
		end()
		hook.exits(0, "", "")
		w.nothingIsPending()
	}

	// SIGQUIT takes the runtime's way out, as a panic that nothing recovers does.
	hook = w.start(prompt, "hook", "claude-code")
	w.awaitRequest()
	check(t, hook.Process.Signal(syscall.SIGQUIT))
	hook.exits(-1, "", "goroutine")

	w.agent.secret = "wgk_" + strings.Repeat("A", 26)
	w.start(prompt, "hook", "claude-code").exits(0, "", "refused this key")
}

func TestNotifySendsFilesThroughAHub(t *testing.T) {
	t.Parallel()
	w := newWorkstation(t)
	save := func(name, content string) {
		check(t, os.WriteFile(filepath.Join(w.machine.Home, name), []byte(content), 0o600))
	}
	save("a, b & c.log", "first")
	save("empty", "")
	save("settings", w.agent.secret)
	for path, why := range map[string]string{"typo": "check the path", ".": "no plain file", "empty": "is empty", "settings": "holds a wigwag key"} {
		w.start("", "notify", "refused", "--file", "a, b & c.log", "--file", path).exits(1, "", why)
	}
	save("next.csv", "second")
	w.start("", "notify", "logs", "--file", "a, b & c.log", "next.csv").exits(2, "", "put --file before each file")
	w.lastMessageIs("Ada is now connected.")

	// The same words with a changed file are news, and no retry.
	for _, tt := range []struct{ text, content string }{{"", "first"}, {"done", "first"}, {"done", "second"}} {
		save("a, b & c.log", tt.content)
		w.start("", "notify", tt.text, "--file", "a, b & c.log").exits(0, "", "")
		var chat hub.ChatInfo
		check(t, w.owner.json("GET", "/api/v1/chats/"+w.chatID, nil, &chat))
		if last := chat.LastMessage; last.Text != tt.text || len(last.Files) != 1 || last.Files[0].Name != "a, b & c.log" {
			t.Fatalf("got %+v", last)
		}
		w.owner.wantFile(t, "/api/v1", chat.LastMessage.Files[0].ID, []byte(tt.content))
	}
}
