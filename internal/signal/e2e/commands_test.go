//go:build unix

package e2e

import (
	"crypto/sha256"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// phoneShows waits for the next message that holds text, and passes over those before it.
func (m *machine) phoneShows(text string) fake.Call {
	m.t.Helper()
	for {
		if call := m.AwaitCall("send"); strings.Contains(call.Text("message"), text) {
			return call
		}
	}
}

func tapOn(call fake.Call, from fake.Message, emoji string) fake.Message {
	return from.Reacting(emoji, fake.Robin, call.Sent.Timestamp)
}

func writeUnder(call fake.Call, from fake.Message, text string) fake.Message {
	return from.Text(text).Quoting(fake.Robin, call.Sent.Timestamp, call.Text("message"))
}

func (m *machine) hook(host, event string) *process {
	cmd := exec.Command(m.program, "hook", host)
	cmd.Stdin = strings.NewReader(event)
	return m.start(cmd)
}

func TestCommandsAskInNoteToSelf(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving().stop()
	m.wigwag("permit", "deploy").exits(2, "Nothing was asked", "wigwag service install")
	m.sync().receiving()

	m.wigwag("notify", "tests pass", "--session", "ci").exits(0)
	if note := m.AwaitCall("send"); note.Text("message") != "[ci] tests pass" || !note.Bool("notifySelf") {
		t.Errorf("sent %v", note.Params)
	}

	asking := m.wigwag("ask", "Which region?", "--option", "Paris, France", "--option", "Ohio")
	question := m.phoneShows("2) Ohio")
	permit := m.wigwag("permit", "drop users", "--context", "it is empty")
	permission := m.phoneShows("drop users")
	m.Deliver(fake.NoteToSelf().Text("ok"))
	m.Deliver(writeUnder(permission, fake.NoteToSelf(), "which table?"))
	permit.says("the owner wrote: which table?")
	m.Deliver(writeUnder(question, fake.NoteToSelf(), "1"))
	if answer := asking.exits(0); answer != "Paris, France\n" {
		t.Errorf("printed %q", answer)
	}
	m.Deliver(tapOn(permission, fake.NoteToSelf(), "👎"))
	permit.exits(1, "declined")

	test := m.wigwag("notify", "--test")
	m.Deliver(tapOn(m.phoneShows("This is a test"), fake.NoteToSelf(), "👍"))
	test.exits(0, "It works")
	m.wigwag("notify", "--test", "--timeout", "300ms").exits(1, "Note to Self", "SIGNAL_DEFAULT_RECIPIENT", "wigwag serve")
}

func TestALonePermitReceivesFromAnExistingDaemon(t *testing.T) {
	m, _ := machineWithDaemon(t, fake.Options{Mode: fake.OnStart})
	m.env = append(m.env, "SIGNAL_DEFAULT_RECIPIENT="+fake.Alice.Number)
	owner := func() fake.Message { return fake.From(fake.Alice) }

	permit := m.wigwag("permit", "deploy one")
	m.Deliver(tapOn(m.phoneShows("deploy one"), owner(), "👍"))
	permit.exits(0, "approved")
	if len(m.Calls("sendReaction", "send")) < 2 {
		t.Error("the owner was not told the outcome")
	}

	// Under nohup, a child would ignore the hang-up. One that is caught here is not passed on as ignored.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	permit = m.wigwag("permit", "deploy two")
	signal.Stop(hangUps)
	abandoned := m.phoneShows("deploy two")
	check(t, permit.cmd.Process.Signal(syscall.SIGHUP))
	permit.exits(2, "stopped before the owner answered")

	// A yes to the request that was withdrawn is none to the same words asked again.
	permit = m.wigwag("permit", "deploy two", "--session", "again")
	again := m.phoneShows("[again]")
	m.Deliver(tapOn(abandoned, owner(), "👍"))
	m.Deliver(writeUnder(again, owner(), "no, not on a Friday"))
	permit.exits(1, "not on a Friday")

	m.wigwag("permit", "deploy three", "--timeout", "300ms").exits(3, "withdrawn")
	calls := m.Calls("sendReaction", "send")
	if last := calls[len(calls)-1]; strings.HasPrefix(last.Text("message"), "PERMISSION") {
		t.Error("the owner was not told of the withdrawal")
	}
}

func TestHooksAskOnSignal(t *testing.T) {
	const prompt = `{"hook_event_name":"PermissionRequest","session_id":"s","cwd":"/my shop","tool_name":"Bash",
		"tool_input":{"command":"rm -rf build\u202e","description":"Tidy up"}}`
	m := linkedMachine(t)
	m.sync().receiving()
	if said := m.hook("claude-code", prompt).exits(0); said != "" || len(m.Calls("send")) > 0 {
		t.Fatalf("with the owner there, it printed %q and sent %v", said, m.Calls("send"))
	}

	m.Deliver(fake.NoteToSelf().Text("/away"))
	m.await("/away", func() bool { return strings.HasPrefix(m.wigwag("away").exits(0), "Away since") })
	hook := m.hook("claude-code", prompt)
	shown := m.phoneShows("rm -rf build")
	if text := shown.Text("message"); !strings.HasPrefix(text, "PERMISSION [claude-code-my-shop-") || strings.ContainsRune(text, '\u202e') {
		t.Errorf("shown: %q", text)
	}
	t.Log(shown.Text("message"))
	m.Deliver(tapOn(shown, fake.NoteToSelf(), "👍"))
	hook.exits(0, `{"behavior":"allow"}`)

	hook = m.hook("codex", prompt)
	m.Deliver(writeUnder(m.phoneShows("Codex wants"), fake.NoteToSelf(), "no, keep it"))
	hook.exits(0, `"behavior":"deny"`, "keep it")

	m.hook("gemini-cli", `{"hook_event_name":"AfterAgent","prompt_response":"All green."}`).exits(0)
	m.phoneShows("Gemini CLI finished.")

	hook = m.hook("claude-code", prompt)
	m.phoneShows("Claude Code wants")
	m.Deliver(fake.NoteToSelf().Text("/back"))
	if said := hook.exits(0); said != "" {
		t.Errorf("after /back it printed %q", said)
	}
}

func TestNotifySendsFilesOnSignal(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		folder := t.TempDir()
		write := func(name string) string { return s.write(filepath.Join(folder, name), "all of "+name) }
		report, table := write("report.txt"), write("table.csv")
		s.wigwag("notify", "refused", "--file", report, "--file", write(".aws/notes.txt")).exits(1, "a place for keys")
		s.wigwag("notify", "refused", "--file", report, "--file", write(".env")).exits(1, "secret")
		s.wigwag("notify", "tests pass", "--session", "ci", "--file", report, "--file", table).exits(0)

		for text, name := range map[string]string{"[ci] tests pass": "report.txt", "[ci] table.csv": "table.csv"} {
			if got := s.phoneGets(text).Files; len(got) != 1 || got[0] != (fake.SentFile{Name: name, SHA256: sha256.Sum256([]byte("all of " + name))}) {
				t.Errorf("%q came with %v", text, got)
			}
		}
		if sent := s.sends("refused"); len(sent) > 0 {
			t.Errorf("sent %v", sent)
		}
	})
}
