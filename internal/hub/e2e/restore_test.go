package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func TestABackupTakenUnderLoadRestores(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		install := hubtest.NewInstall(t, location)
		serving := install.Serve(unlimited...)
		token, worker := newToken(install), addAgent(install, "Worker")
		owner, agent := caller{base: serving.Listening, secret: token}, caller{base: serving.Listening, secret: worker.Key}
		book := &ledger{posts: map[string]string{}, requests: map[string]string{}}
		busy, load := startLoad(t, book, owner, agent, worker.ChatID, 60)
		<-busy
		book.Lock()
		before := &ledger{posts: maps.Clone(book.posts), requests: maps.Clone(book.requests)}
		book.Unlock()
		install.Run("backup", "copy.db")
		_, err := owner.post(worker.ChatID, "too late")
		check(t, err)
		var lost hub.Count
		check(t, agent.tool("check_messages", object{}, &lost))
		serving.Kill()
		load.Wait()

		// As on a new machine: the file takes the place of hub.db.
		restored := hubtest.NewInstall(t, "")
		file := filepath.Join(restored.Home, ".local/state/wigwag/hub.db")
		check(t, os.MkdirAll(filepath.Dir(file), 0o700))
		check(t, os.Rename(filepath.Join(install.Home, "copy.db"), file))
		for what, query := range map[string]string{
			"events that the sequence lacks": `SELECT (SELECT seq FROM owners) - count(*) FROM events`,
			"messages without their event":   `SELECT (SELECT count(*) FROM messages) - count(*) FROM events WHERE kind = 'message'`,
			"inbox rows without a message":   `SELECT count(*) FROM inbox WHERE seq NOT IN (SELECT seq FROM messages)`,
			"requests without their message": `SELECT count(*) FROM requests WHERE message_id NOT IN (SELECT id FROM messages)`,
			"messages from after the backup": `SELECT count(*) FROM messages WHERE text = 'too late'`,
		} {
			var count int
			if err := hubtest.RawDB(t, file).QueryRow(query).Scan(&count); err != nil || count != 0 {
				t.Errorf("%s: %d, %v", what, count, err)
			}
		}

		serving = restored.Serve(unlimited...)
		owner.base, agent.base = serving.Listening, serving.Listening
		restored.Run("owner", "enable-secrets")
		err = agent.tool("wait_for_messages", object{"since": lost.Cursor}, &object{})
		wantError(t, err, "restored from a backup")
		eventually(t, "the pending requests to expire", func() bool {
			var pending hub.RequestPage
			check(t, owner.json("GET", "/api/v1/requests?status=pending", nil, &pending))
			return len(pending.Requests) == 0
		})
		// One that was pending may have been answered just before the backup.
		statuses := requestStatuses(t, owner)
		for id, was := range before.requests {
			if was != "declined" && statuses[id] == "expired" {
				before.requests[id] = "expired"
			}
		}
		before.audit(t, restored, agent)
		id, err := owner.post(worker.ChatID, "carry on")
		check(t, err)
		var arrived hub.Arrivals
		check(t, agent.tool("wait_for_messages", object{}, &arrived))
		if len(arrived.Messages) != 1 || arrived.Messages[0].ID != id {
			t.Errorf("after the restore: %+v", arrived)
		}
	})
}

func requestStatuses(t *testing.T, owner caller) map[string]string {
	t.Helper()
	var page hub.RequestPage
	check(t, owner.json("GET", "/api/v1/requests", nil, &page))
	statuses := map[string]string{}
	for _, r := range page.Requests {
		statuses[r.ID] = string(r.Status)
	}
	return statuses
}

func wantError(t *testing.T, err error, saying string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		t.Errorf("got %v, want %q", err, saying)
	}
}

func defaultHubFile(install *hubtest.Install) string {
	return filepath.Join(install.Home, ".local/state/wigwag/hub.db")
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	content, err := os.ReadFile(from)
	check(t, err)
	check(t, os.MkdirAll(filepath.Dir(to), 0o700))
	check(t, os.WriteFile(to, content, 0o600))
}

// putInPlace restores as the manual says.
func putInPlace(t *testing.T, backup, file string) {
	t.Helper()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		check(t, os.RemoveAll(file+suffix))
	}
	copyFile(t, backup, file)
}

// A past is a hub that was copied and then went on: secrets were revoked, and approvals acted on.
type past struct {
	install *hubtest.Install
	backup  string
	link    *wakeLink
	// ada and token were never revoked.
	ada   hub.Setup
	token string
	// The others were.
	replaced, disabled, removed hub.Setup
	revokedToken                string
	// approved was so in the backup, with its message still waiting. pending was approved later.
	approved, pending        string
	agentCursor, eventCursor string
}

// livePast makes the copy by calling takeCopy, while the hub is stopped.
func livePast(t *testing.T, location string, takeCopy func(p *past)) *past {
	install := hubtest.NewInstall(t, location)
	p := &past{install: install, backup: filepath.Join(install.Home, "copy.db")}
	p.link = startWakeLink(t, func(int) bool { return false })
	p.token = newToken(install)
	serving := install.Serve(restoreFlags...)
	as := func(secret string) caller { return caller{base: serving.Listening, secret: secret} }
	for name, setup := range map[string]*hub.Setup{"Ada": &p.ada, "Replaced": &p.replaced, "Disabled": &p.disabled, "Removed": &p.removed} {
		check(t, as(p.token).json("POST", "/api/v1/agents", object{"name": name}, setup))
	}
	p.link.set(t, as(p.removed.Key), p.removed.AgentID)
	var revoked hub.Token
	check(t, as(p.token).json("POST", "/api/v1/tokens", object{}, &revoked))
	p.revokedToken = revoked.Token
	ask := func() string {
		var asked hub.RequestState
		check(t, as(p.ada.Key).tool("request_approval", object{"action": "wipe"}, &asked))
		return asked.ID
	}
	approve := func(id string) {
		check(t, as(p.token).json("POST", "/api/v1/requests/"+id+"/answer", object{"decision": "approve"}, &object{}))
	}
	p.approved, p.pending = ask(), ask()
	approve(p.approved)
	serving.Kill()
	takeCopy(p)

	serving = install.Serve(restoreFlags...)
	approve(p.pending)
	var arrivals hub.Arrivals
	check(t, as(p.ada.Key).tool("wait_for_messages", object{}, &arrivals))
	p.agentCursor, p.eventCursor = arrivals.Cursor, eventsFromNow(t, as(p.token)).cursor
	check(t, as(p.token).json("DELETE", "/api/v1/credentials/"+revoked.ID, nil, &object{}))
	check(t, as(p.token).json("DELETE", "/api/v1/agents/"+p.removed.AgentID, nil, &object{}))
	install.Run("agent", "rotate", "Replaced")
	serving.Kill()
	// With another state folder, and with no hub running.
	install.Run("agent", "disable", "Disabled", "--state-dir", t.TempDir(), "--db", cmp.Or(location, defaultHubFile(install)))
	return p
}

var restoreFlags = append([]string{"--wake-allow=127.0.0.1"}, unlimited...)

func byBackup(p *past) { p.install.Run("backup", p.backup) }

func wantKeys(t *testing.T, base string, want int, keys ...string) {
	t.Helper()
	for _, key := range keys {
		wantStatus(t, caller{base: base, secret: key}, "POST", "/mcp", toolCall("list_chats", object{}), want)
	}
}

func (p *past) wantRevokedDead(t *testing.T, base string) {
	t.Helper()
	wantKeys(t, base, http.StatusUnauthorized, p.replaced.Key, p.disabled.Key, p.removed.Key)
	wantStatus(t, caller{base: base, secret: p.revokedToken}, "GET", "/api/v1/me", nil, http.StatusUnauthorized)
}

// wantRestored checks a hub whose unrevoked secrets are on.
func (p *past) wantRestored(t *testing.T, base string) {
	t.Helper()
	p.wantRevokedDead(t, base)
	owner, ada := caller{base: base, secret: p.token}, caller{base: base, secret: p.ada.Key}

	wantStatus(t, owner, "POST", "/api/v1/requests/"+p.pending+"/answer", object{"decision": "approve"}, http.StatusConflict)
	var page hub.Page
	for _, tool := range []string{"get_new_messages", "read_chat"} {
		check(t, ada.tool(tool, object{"chat_id": p.ada.ChatID}, &page))
		for _, m := range page.Messages {
			if m.ExpectsYourReply || m.Request != nil && m.Request.Status == "approved" {
				t.Errorf("%s delivers %+v", tool, m)
			}
		}
	}
	for _, id := range []string{p.approved, p.pending} {
		var state hub.RequestState
		check(t, ada.tool("get_request", object{"request_id": id}, &state))
		if state.Status != "expired" {
			t.Errorf("get_request gives %+v", state)
		}
	}
	if status := requestStatuses(t, owner)[p.approved]; status != "approved" {
		t.Errorf("the owner sees what they approved as %s", status)
	}

	// More is posted than the lost future had, also to the agent that was removed in it.
	for i := range 15 {
		for _, chatID := range []string{p.ada.ChatID, p.removed.ChatID} {
			_, err := owner.post(chatID, fmt.Sprint("news ", i))
			check(t, err)
		}
	}
	for _, tool := range []string{"wait_for_messages", "check_messages"} {
		wantError(t, ada.tool(tool, object{"since": p.agentCursor}, &object{}), "restored from a backup")
	}
	wantStatus(t, owner, "GET", "/api/v1/events?after="+p.eventCursor, nil, http.StatusBadRequest)
	var removed hubtest.AgentInfo
	check(t, owner.json("GET", "/api/v1/agents/"+p.removed.AgentID, nil, &removed))
	if calls := p.link.callsTo(p.removed.AgentID); removed.WakeHost != "" || calls > 1 { // one is for its welcome
		t.Errorf("the removed agent has the wake link %q, which got %d calls", removed.WakeHost, calls)
	}

	// A cursor of the restored hub works, and the next restore must refuse it in turn.
	var count hub.Count
	check(t, ada.tool("check_messages", object{}, &count))
	check(t, ada.tool("wait_for_messages", object{"since": count.Cursor, "timeout_seconds": 0}, &object{}))
	p.agentCursor = count.Cursor
}

func TestARestoreRevivesNothing(t *testing.T) {
	t.Parallel()
	p := livePast(t, "", byBackup)
	restore := func(flags ...string) {
		t.Helper()
		serving := p.install.Serve(append(flags, restoreFlags...)...)
		defer serving.Kill()
		p.wantRestored(t, serving.Listening)
	}
	before, err := os.ReadFile(p.backup)
	check(t, err)
	p.install.Run("export", "--db", p.backup)
	exits(t, p.install, 0, "doctor --db "+p.backup, "is a backup", "stays dead")
	if after, _ := os.ReadFile(p.backup); !bytes.Equal(before, after) {
		t.Error("reading the backup changed it")
	}

	t.Log("served from where it lies")
	elsewhere := filepath.Join(t.TempDir(), "elsewhere.db")
	copyFile(t, p.backup, elsewhere)
	restore("--db", elsewhere)
	if out, _ := p.install.Command("owner", "token").CombinedOutput(); bytes.Contains(out, []byte("restored")) {
		t.Errorf("trying a backup out made one of the hub beside it: %s", out)
	}

	t.Log("put in place")
	putInPlace(t, p.backup, defaultHubFile(p.install))
	restore()

	t.Run("migrated", func(t *testing.T) {
		target := hubtest.Postgres(t)
		exits(t, p.install, 0, "migrate --db "+p.backup+" "+target, "stays one")
		p.wantRestored(t, p.install.Serve(append([]string{"--db", target}, restoreFlags...)...).Listening)
		p.install.Run("export", "--db", p.backup)
	})
}

func TestAPlainCopyIsKnownByTheRecord(t *testing.T) {
	t.Parallel()
	p := livePast(t, "", func(p *past) {
		p.install.Run("owner", "list") // It folds the killed hub's log into the file.
		copyFile(t, defaultHubFile(p.install), p.backup)
	})
	putInPlace(t, p.backup, defaultHubFile(p.install))
	p.wantRestored(t, p.install.Serve(restoreFlags...).Listening)
}

func TestWithoutTheRecordSecretsStayOff(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		p := livePast(t, location, byBackup)
		check(t, os.RemoveAll(filepath.Dir(defaultHubFile(p.install)))) // The old machine is gone.

		fresh := hubtest.NewInstall(t, "")
		flags := []string{"--state-dir", filepath.Join(fresh.Home, "my hub")}
		file := filepath.Join(flags[1], "hub.db")
		putInPlace(t, p.backup, file)
		if store.IsPostgres(location) {
			target := hubtest.Postgres(t)
			fresh.Run(append([]string{"migrate", target}, flags...)...)
			flags = append(flags, "--db", target)
		}
		run := func(args ...string) { fresh.Run(append(args, flags...)...) }
		advice := "`wigwag owner enable-secrets --state-dir '" + flags[1] + "'"

		first := fresh.Serve(flags...)
		first.Kill()
		serving := fresh.Serve(append(flags, restoreFlags...)...)
		p.wantRevokedDead(t, serving.Listening)
		wantKeys(t, serving.Listening, http.StatusUnauthorized, p.ada.Key)
		wantStatus(t, caller{base: serving.Listening, secret: p.token}, "GET", "/api/v1/me", nil, http.StatusUnauthorized)
		diagnosis, _ := fresh.Command(append([]string{"doctor"}, flags...)...).Output()

		run("agent", "remove", "Removed")
		run("agent", "disable", "Disabled")
		run("owner", "enable-secrets")
		wantKeys(t, serving.Listening, http.StatusOK, p.ada.Key)
		wantKeys(t, serving.Listening, http.StatusUnauthorized, p.removed.Key, p.disabled.Key)
		wantStatus(t, caller{base: serving.Listening, secret: p.token}, "POST", "/api/v1/requests/"+p.pending+"/answer", object{"decision": "approve"}, http.StatusConflict)
		serving.Kill()
		for who, said := range map[string]string{"serve": first.Log.String(), "serve, again": serving.Log.String(), "doctor": string(diagnosis)} {
			if !strings.Contains(said, advice) {
				t.Errorf("%s does not name %s:\n%s", who, advice, said)
			}
		}
	})
}
