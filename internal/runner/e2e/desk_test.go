//go:build unix

package e2e

// These tests play the hosts' hooks. Package livetest has the real hosts in their terminals.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// startAtDesk serves a hub, and has a host's hook say that the session "s" has finished. It returns that message.
func (d *desk) startAtDesk(host string) (*chat, hub.ChatMessage) {
	d.t.Helper()
	d.serve()
	var agent hub.Setup
	check(d.t, json.Unmarshal([]byte(d.Run("agent", "add", "shop", "--json")), &agent))
	c := &chat{desk: d, id: agent.ChatID, project: d.folder("shop")}
	acptest.WriteSession(d.t, c.project, "s", "said at the desk")

	c.write("/away")
	hook := d.Command("hook", host)
	hook.Env = append(hook.Env, "WIGWAG_URL="+d.url, "WIGWAG_KEY="+agent.Key, "PATH="+acptest.DeskPath(d.t))
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"s","cwd":%q}`, c.project))
	check(d.t, hook.Run())
	return c, c.next("finished")
}

func (c *chat) quote(message hub.ChatMessage, text string) {
	c.t.Helper()
	api[hub.Posted](c.desk, "POST", "/chats/"+c.id+"/messages", object{"text": text, "replying_to": message.ID})
}

// openInTerminal leaves the file by which Claude Code shows that it has the session open.
func (c *chat) openInTerminal() {
	sessions := filepath.Join(c.Home, ".claude", "sessions")
	check(c.t, os.MkdirAll(sessions, 0o700))
	check(c.t, os.WriteFile(filepath.Join(sessions, "1.json"), fmt.Appendf(nil, `{"pid":%d,"sessionId":"s","entrypoint":"cli"}`, os.Getpid()), 0o600))
}

func TestATurnStopsWhenTheDeskOpensItsSession(t *testing.T) {
	c, _ := parallelDesk(t).startAtDesk("claude-code")
	c.up("elsewhere")
	c.write("RUN make")
	c.request()
	c.openInTerminal()
	c.awaitNoRequest()
	contains(t, c.next().Text+c.next().Text, "was opened at the desk", "Stopped.")
	equal(t, c.values("permission"), []string{"cancelled"})
}

func TestADeskSessionLosesAndRepeatsNothingWhenUpIsKilled(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		c, finished := newDesk(t, location).startAtDesk("claude-code")
		up := c.up("elsewhere")
		c.quote(finished, "RUN make")
		c.request()
		c.quote(finished, "HISTORY")
		c.awaitCleared()
		up.kill()
		c.awaitNoHosts()

		c.up("elsewhere", "--mode", "bypassPermissions") // That is for the agents that were added.
		c.next("interrupted")
		if answer := c.next("Earlier: said at the desk | RUN make"); answer.Session != finished.Session {
			t.Errorf("the answer is from %q", answer.Session)
		}
		c.awaitNoRequest()
		equal(t, len(c.events("prompt")), 2)
		equal(t, len(c.events("new")), 0)
		equal(t, c.values("mode"), []string{"default", "default"})
	})
}

func TestADeskSessionTakesNotesAndStopButNoOtherSession(t *testing.T) {
	c, finished := parallelDesk(t).startAtDesk("claude-code")
	c.up("elsewhere")
	c.write("RUN make")
	c.answer(object{"decision": "decline", "note": "SAY the note"})
	c.next("refused: make")
	c.next("the note")

	c.hang()
	c.ask("/stop", "working")
	c.next("Stopped.")
	c.ask("/new", "not for a session from the desk")

	check(t, os.Remove(filepath.Join(c.project, "s.session")))
	c.quote(finished, "SAY in a new one")
	c.next("could not start")
	equal(t, len(c.events("new")), 0)
}

func TestASessionThatTheDeskHoldsIsCopiedOnlyIfTheOwnerSaysSo(t *testing.T) {
	c, finished := parallelDesk(t).startAtDesk("claude-code")
	c.openInTerminal()
	up := c.up("elsewhere")

	c.quote(finished, "SAY declined")
	c.answer(decline)
	c.next("Not delivered", "SAY declined")
	c.quote(finished, "SAY stopped")
	c.request()
	c.ask("/stop", "cannot reach", "SAY stopped")
	c.awaitNoRequest()

	// The offer of a process that was killed gives way to a new one.
	c.quote(finished, "HISTORY")
	before := c.request()
	up.kill()
	c.up("elsewhere")
	testenv.Eventually(t, patience, "a new offer", func() bool { return c.request().ID != before.ID })
	equal(t, len(c.events("start")), 0)
	c.answer(approve)
	c.next("The copy", "Earlier: said at the desk")
	equal(t, []int{len(c.events("fork")), len(c.events("resume")), len(c.events("prompt"))}, []int{1, 0, 1})
}

func TestCodexIsGivenEachReplyAtMostOnce(t *testing.T) {
	c, finished := parallelDesk(t).startAtDesk("codex")
	queued := func() string {
		log, _ := os.ReadFile(filepath.Join(c.project, acptest.QueueLogName))
		return string(log)
	}
	up := c.up("elsewhere")
	c.quote(finished, "REFUSE")
	c.next("Codex did not take this", "no rollout found")
	c.quote(finished, "STUCK")
	c.next("could not start on it")
	c.quote(finished, "HANG")
	testenv.Eventually(t, patience, "Codex to have it", func() bool { return strings.Contains(queued(), "HANG") })
	up.kill()
	c.openGate()

	const hostile = `--help $(touch x) "a"`
	c.quote(finished, hostile)
	c.up("elsewhere")
	c.next("may or may not have arrived", "HANG")
	testenv.Eventually(t, patience, "Codex to have the last", func() bool { return strings.Contains(queued(), "touch") })
	line := func(message string) string { return "queue|--thread=s|--message=" + message + "|--resume|\n" }
	equal(t, queued(), line("REFUSE")+line("STUCK")+line("HANG")+line(hostile))
}

func TestAHostThatTakesNoReplySaysSo(t *testing.T) {
	c, finished := parallelDesk(t).startAtDesk("gemini-cli")
	c.up("elsewhere")
	c.quote(finished, "go on")
	c.next("Not delivered", "`wigwag up gemini`")
}
