//go:build unix

package released

// This file has both ends of runner.db: the story that fills it, and the test that a later `wigwag up` goes on from it.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/bridge/telegram/telegramtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	runnerstore "github.com/wigwag-mcp/wigwag/internal/runner/store"
)

const runnerFile = "runner.zip"

// useRunner works with a coding agent, and kills `wigwag up` in mid-turn, while a reply waits
// for a session at the desk. It returns the probes of what the hub then holds.
func (m machine) useRunner(h hubAt, token string) []probe {
	project := filepath.Join(m.Home, "shop")
	check(m.t, os.Mkdir(project, 0o700))
	up := m.Up(project, "--name=Coder", "--", acptest.Program(m.t))
	chatID := text(at(h.want(token, "GET /agents/Coder", nil), "chat_id"))
	write := func(words, awaited string) {
		h.want(token, "POST /chats/"+chatID+"/messages", object{"text": words})
		h.awaitText(token, chatID, awaited)
	}
	write("EDIT cart.py", `"pending"`)
	edit := at(h.want(token, "GET /requests?status=pending", nil), "requests", 0, "request_id")
	h.want(token, "POST /requests/"+text(edit)+"/answer", object{"decision": "approve"})
	h.awaitText(token, chatID, "ran: Edit cart.py")
	write("/model small", "Small")

	desksChat := m.replyToDeskSession(h, token, project)
	write("RUN make", `"pending"`)
	up.Kill()
	return []probe{
		{As: token, Call: "GET /agents/Coder", says: `"workplace"`},
		{As: token, Call: "GET /chats/" + chatID + "/messages", says: "if not cart"},
		{As: token, Call: "GET /chats/" + desksChat + "/messages", says: `"session"`},
	}
}

// replyToDeskSession answers a hook's message. The reply has to wait, since the session is open in its terminal.
func (m machine) replyToDeskSession(h hubAt, token, project string) (chatID string) {
	agent := h.want(token, "POST /agents", object{"name": "Desk"})
	chatID = text(at(agent, "chat_id"))
	openSessions := filepath.Join(m.Home, ".claude", "sessions")
	check(m.t, os.MkdirAll(openSessions, 0o700))
	writeFile(m.t, filepath.Join(openSessions, "1.json"), fmt.Appendf(nil, `{"pid":%d,"sessionId":"desk","entrypoint":"cli"}`, os.Getpid()))

	m.Run("away", "on")
	hook := m.Command("hook", "claude-code")
	hook.Env = append(hook.Env, "WIGWAG_URL="+h.url, "WIGWAG_KEY="+text(at(agent, "key")), "PATH="+scriptedHosts(m.t))
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"desk","cwd":%q}`, project))
	check(m.t, hook.Run())

	finished := h.awaitText(token, chatID, "finished")
	h.want(token, "POST /chats/"+chatID+"/messages", object{"text": "HISTORY", "replying_to": finished})
	h.awaitText(token, chatID, `"pending"`) // It offers to go on in a copy.
	return chatID
}

// scriptedHosts is a PATH that has the scripted agent as every host, and nothing of this machine's.
func scriptedHosts(t *testing.T) string { return filepath.SplitList(acptest.DeskPath(t))[0] }

func TestAStoredRunnerGoesOnWhereItWasKilled(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) {
		install := hubtest.NewInstall(t, loadSQLite(t, r))
		r.unpack(t, homeFile, install.Home) // Only its settings file has the bot's token.
		botAPI := telegramtest.New(t)
		botAPI.Set(func(trouble *telegramtest.Trouble) { trouble.Unpaced = true })
		botAPI.NumberUpdatesFrom(1_000_000)
		botAPI.Deliver(botAPI.Person(robinsTelegramID, "Robin").Writes("@Coder HISTORY"))
		install.Setenv("WIGWAG_TELEGRAM_API", botAPI.URL)
		h := hubAt{t, install.Serve("--telegram", "--owner=Robin").URL}
		token := fromLines[probe](r.read(engines[0].probesFile()))[0].As // The first probe is the owner's.

		stateDir := filepath.Join(install.Home, ".local/state/wigwag")
		r.unpack(t, runnerFile, stateDir)
		project := moveRunner(t, runnerstore.Path(stateDir), h.url)
		keepsEveryRow(t, runnerstore.Path(stateDir), func() { check(t, must(runnerstore.Open(t.Context(), stateDir)).Close()) })
		up := install.Up(project, "--added-only", "--owner=Robin")
		defer stop(t, up.Cmd)

		chatOf := func(agent string) string { return text(at(h.want(token, "GET /agents/"+agent, nil), "chat_id")) }
		h.awaitText(token, chatOf("Desk"), "Earlier: said at the desk")
		h.awaitText(token, chatOf("Coder"), "interrupted")

		// The phone is still paired, so its message has arrived. The agent has its session and its model.
		h.awaitText(token, chatOf("Coder"), "Earlier: said before the upgrade")
		if models := acptest.Events(t, project, "model"); !slices.ContainsFunc(models, func(e acptest.Event) bool { return e.Value == "small" }) {
			t.Errorf("the chosen model was lost: %v", models)
		}
		if prompts := acptest.Events(t, project, "prompt"); len(prompts) != 2 {
			t.Errorf("want one turn for the desk and one for the phone, and none again: %v", prompts)
		}
	})
}

// moveRunner points a release's runner.db at this test's folder, programs and hub, and makes its
// desk session recent. It gives the scripted agent the sessions that are named there, and returns the folder.
func moveRunner(t *testing.T, location, hubURL string) (project string) {
	project = must(filepath.EvalSymlinks(t.TempDir()))
	hosts, now := scriptedHosts(t), time.Now().UnixMilli()
	execSQL(t, location, `UPDATE agents SET setup = json_replace(setup, '$.folder', $1, '$.path', $2, '$.command[0]', $3)`, project, hosts, acptest.Program(t))
	execSQL(t, location, `UPDATE desk_sessions SET used_at = $4,
		session = json_replace(session, '$.folder', $1, '$.path', $2, '$.channel.hub_url', $3)`, project, hosts, hubURL, now)
	execSQL(t, location, `UPDATE desk_replies SET written_at = $1`, now)

	db := hubtest.RawDB(t, location)
	defer db.Close()
	for _, id := range query(t, db, `SELECT session ->> 'id' FROM sessions`).rows {
		acptest.WriteSession(t, project, id, "said before the upgrade")
	}
	acptest.WriteSession(t, project, "desk", "said at the desk")
	return project
}
