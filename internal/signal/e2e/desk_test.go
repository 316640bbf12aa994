//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// A terminal is a session of Claude Code at the desk, whose events the test plays.
type terminal struct {
	*machine
	id, folder, profile string
	variables           []string
}

func (m *machine) terminal(id, folder string, variables ...string) terminal {
	profile := m.t.TempDir()
	check(m.t, os.Mkdir(filepath.Join(profile, "sessions"), 0o700))
	acptest.WriteSession(m.t, folder, id, "said in "+id)
	variables = slices.Concat(m.env, variables, []string{"CLAUDE_CONFIG_DIR=" + profile, "CLAUDE_PID=1", "PATH=" + acptest.DeskPath(m.t)})
	return terminal{machine: m, id: id, folder: folder, profile: profile, variables: variables}
}

func (w terminal) processFile() string { return filepath.Join(w.profile, "sessions", "1.json") }

func (w terminal) setStatus(status string) {
	const state = `{"pid":%d,"sessionId":%q,"entrypoint":"cli","status":%q,"statusUpdatedAt":%d}`
	check(w.t, os.WriteFile(w.processFile(), fmt.Appendf(nil, state, os.Getpid(), w.id, status, time.Now().UnixMilli()), 0o600))
}

func (w terminal) event(fields string) *process {
	cmd := exec.Command(w.program, "hook", "claude-code")
	cmd.Env = w.variables
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":%q,"cwd":%q,%s}`, w.id, w.folder, fields))
	return w.start(cmd)
}

func (w terminal) prompts(fields string) *process {
	w.setStatus("waiting")
	return w.event(`"hook_event_name":"PermissionRequest",` + fields)
}

func (w terminal) finishes(answer string) {
	w.event(`"hook_event_name":"Stop","last_assistant_message":"` + answer + `"`).exits(0)
}

// Signal carries the same story by itself, and as a hub's phone.
func TestDeskSessionsOnSignal(t *testing.T) {
	t.Parallel()
	t.Run("direct", func(t *testing.T) {
		t.Parallel()
		m := linkedMachine(t)
		m.sync().receiving()
		playDeskStory(m)
	})
	t.Run("bridged", func(t *testing.T) {
		t.Parallel()
		m := linkedMachine(t)
		m.sync().receiving()
		b := setUp{machine: m}.bridged()
		playDeskStory(m, "WIGWAG_URL="+b.url, "WIGWAG_KEY="+b.scout.Key)
	})
}

func playDeskStory(m *machine, variables ...string) {
	reply := func(to fake.Call, text string) { m.Deliver(writeUnder(to, fake.NoteToSelf(), text)) }
	shop := m.t.TempDir()
	apples, pears := m.terminal("apples", shop, variables...), m.terminal("pears", shop, variables...)

	// A prompt that is open goes out on /away, and is withdrawn when the desk answers it.
	hook := apples.prompts(`"tool_name":"Bash","tool_input":{"command":"make first"}`)
	m.Deliver(fake.NoteToSelf().Text("/away"))
	m.phoneGets("make first")
	apples.setStatus("busy")
	m.phoneGets("was answered at the desk")
	hook.exits(0)

	const rule = `[{"type":"addRules","rules":[{"toolName":"Bash","ruleContent":"make *"}],"behavior":"allow","destination":"session"}]`
	hook = apples.prompts(`"tool_name":"Bash","tool_input":{"command":"make second"},"permission_suggestions":` + rule)
	reply(m.phoneGets("Choice 1: Always allow Bash(make *) for this session"), "1")
	hook.exits(0, `"updatedPermissions":`+rule)

	const options = `"options":[{"label":"SQLite"},{"label":"Postgres"},{"label":"Redis"}]`
	hook = apples.prompts(`"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"One?",` + options + `},{"question":"Many?","multiSelect":true,` + options + `}]}`)
	reply(m.phoneGets("One?"), "2")
	reply(m.phoneGets("Many?"), "1, 3")
	hook.exits(0, `"answers":{"Many?":"SQLite, Redis","One?":"Postgres"}`)

	// Two sessions finish at once, and a reply goes to the one that it quotes.
	apples.finishes("Apples are done.")
	pears.finishes("Pears are done.")
	m.phoneGets("Pears are done.")
	reply(m.phoneGets("Apples are done."), "RUN make third\nHISTORY")
	m.phoneGets("Nothing is listening for claude-code-")
	m.wigwag("up", "--listen", "127.0.0.1:0")
	m.phoneGets("open at the desk")
	check(m.t, os.Remove(apples.processFile()))
	m.Deliver(tapOn(m.phoneGets("│ make third"), fake.NoteToSelf(), "👍"))
	m.phoneGets("ran: make thirdEarlier: said in apples")
}
