//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// exits runs a command that must end with this code and say each text.
func exits(t *testing.T, install *hubtest.Install, code int, args string, saying ...string) {
	t.Helper()
	cmd := install.Command(strings.Fields(args)...)
	out, _ := cmd.CombinedOutput()
	for _, text := range saying {
		if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), text) {
			t.Fatalf("wigwag %s exited %d, want %d and %q:\n%s", args, cmd.ProcessState.ExitCode(), code, text, out)
		}
	}
}

func explained(t *testing.T, err error, want *fault.Error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want.Message) {
		t.Errorf("got %v, want %q", err, want.Message)
	}
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	testenv.OnSmallDisk(t, 16, []string{"cmd/wigwag"}, func(disk testenv.Disk) {
		install := hubtest.NewInstall(t, filepath.Join(disk.Dir, "hub.db"))
		serving := install.Serve(unlimited...)
		ada := addAgent(install, "Ada")
		owner, agent := caller{base: serving.Listening, secret: newToken(install)}, caller{base: serving.Listening, secret: ada.Key}
		var asked hub.RequestState
		check(t, agent.tool("request_approval", object{"action": "deploy"}, &asked))
		book := &ledger{posts: map[string]string{}, requests: map[string]string{asked.ID: "pending"}}

		// Several at once, so that the disk runs out in a commit that they share.
		disk.Fill(1 << 20)
		var writers sync.WaitGroup
		for writer := range 6 {
			writers.Go(func() {
				for i := 0; ; i++ {
					text := fmt.Sprint(writer, i, strings.Repeat(" words", 1000))
					id, err := owner.post(ada.ChatID, text)
					if err != nil {
						explained(t, err, fault.DiskFull)
						return
					}
					book.note(book.posts, id, text)
				}
			})
		}
		writers.Wait()
		long := strings.Repeat("refused ", 2000)
		explained(t, agent.tool("reply", object{"chat_id": ada.ChatID, "text": long}, &object{}), fault.DiskFull)
		explained(t, owner.json("POST", "/api/v1/requests/"+asked.ID+"/answer", object{"decision": "approve", "note": long}, &object{}), fault.DiskFull)
		check(t, owner.json("GET", "/api/v1/chats/"+ada.ChatID+"/messages", nil, &object{}))

		elsewhere := filepath.Join(t.TempDir(), "copy.db")
		exits(t, install, 0, "backup "+elsewhere, "Saved")
		size, err := os.Stat(elsewhere)
		check(t, err)
		backups := filepath.Join(disk.Dir, "backups")
		check(t, os.Mkdir(backups, 0o700))
		// At the start, while it copies, and while it folds its log into the file.
		for _, spare := range []int64{0, size.Size() * 3 / 4, size.Size() * 3 / 2} {
			disk.Fill(spare)
			exits(t, install, 1, "backup "+filepath.Join(backups, "copy.db"), "space")
			if left, err := os.ReadDir(backups); len(left) > 0 || err != nil {
				t.Errorf("a failed backup left %v, %v", left, err)
			}
		}
		disk.Fill(0)
		exits(t, install, 1, "doctor", "Free some space")

		disk.Free()
		id, err := owner.post(ada.ChatID, "there is room again")
		check(t, err)
		book.posts[id] = "there is room again"

		serving.Kill()
		disk.Fill(0)
		exits(t, install, 1, "serve --listen 127.0.0.1:0 --db "+filepath.Join(disk.Dir, "new.db"), "space")
		disk.Free()
		agent.base = install.Serve(unlimited...).Listening
		book.audit(t, install, agent)
		if kept := strings.Count(install.Run("export"), " words\""); kept != len(book.posts)-1 {
			t.Errorf("%d posts were acknowledged, and %d kept", len(book.posts)-1, kept)
		}
	})
}

// PostgreSQL's disk is not the test's to fill, so a trigger raises the errors that it gives then.
func TestPostgresStorageErrorsAreExplained(t *testing.T) {
	t.Parallel()
	location := hubtest.Postgres(t)
	install := hubtest.NewInstall(t, location)
	serving := install.Serve()
	ada, db := addAgent(install, "Ada"), hubtest.RawDB(t, location)
	owner := caller{base: serving.Listening, secret: newToken(install)}
	for condition, want := range map[string]*fault.Error{"disk_full": fault.DiskFull, "data_corrupted": fault.Damaged, "io_error": fault.BadDisk} {
		_, err := db.Exec(`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ` + condition + `; END';
			CREATE TRIGGER fail BEFORE INSERT ON messages EXECUTE FUNCTION fail()`)
		check(t, err)
		_, err = owner.post(ada.ChatID, "refused")
		explained(t, err, want)
		_, err = db.Exec(`CREATE TRIGGER fail BEFORE INSERT ON file_chunks FOR EACH ROW WHEN (NEW.position = 1) EXECUTE FUNCTION fail()`)
		check(t, err)
		if _, _, answer := owner.raw(t, "POST", "/api/v1/files?name=a", noise(300<<10)); !strings.Contains(string(answer), want.Message) {
			t.Errorf("an upload gave %s", answer)
		}
		awaitFileRows(t, location, 0)
		_, err = db.Exec(`DROP FUNCTION fail CASCADE`)
		check(t, err)
	}
	_, err := owner.post(ada.ChatID, "taken")
	check(t, err)
}

func TestADamagedDatabase(t *testing.T) {
	t.Parallel()
	file := hubtest.SQLite(t)
	install := hubtest.NewInstall(t, file)
	ada, token := addAgent(install, "Ada"), newToken(install)
	install.Run("backup", "good.db")
	exits(t, install, 0, "doctor", file+" is sound")

	testenv.DamageTable(t, file, "messages")
	serving := install.Serve()
	_, err := caller{base: serving.Listening, secret: token}.post(ada.ChatID, "hello")
	explained(t, err, fault.Damaged)
	explained(t, caller{base: serving.Listening, secret: ada.Key}.tool("reply", object{"chat_id": ada.ChatID, "text": "hello"}, &object{}), fault.Damaged)
	exits(t, install, 1, "backup bad.db", fault.Damaged.Message)
	exits(t, install, 1, "doctor", file+" is damaged", "your last backup")
	serving.Kill()

	testenv.DamageTable(t, file, "sqlite_schema")
	exits(t, install, 1, "serve --listen 127.0.0.1:0", fault.Damaged.Message)
	exits(t, install, 1, "doctor", file+" is damaged")
	check(t, os.Truncate(file, 0))
	exits(t, install, 1, "backup bad.db", "there is no hub")
	if _, err := os.Stat(filepath.Join(install.Home, "bad.db")); err == nil {
		t.Error("a failed backup left its file")
	}

	check(t, os.Rename(filepath.Join(install.Home, "good.db"), file))
	wantStatus(t, caller{base: install.Serve().Listening, secret: token}, "POST", "/api/v1/chats/"+ada.ChatID+"/messages", object{"text": "hello"}, http.StatusOK)
}
