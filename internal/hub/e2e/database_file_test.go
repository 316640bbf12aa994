//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// needAHub are the commands that make none.
var needAHub = []string{"export", "owner login", "owner list", "owner credentials", "owner revoke x", "owner enable-secrets",
	"agent list", "agent rotate Ada", "agent disable Ada", "agent remove Ada", "group add ops Ada", "backup copy.db"}

func TestALogWithoutItsDatabaseIsKept(t *testing.T) {
	t.Parallel()
	install := hubtest.NewInstall(t, "")
	file := defaultHubFile(install)
	serving := install.Serve()
	ada := addAgent(install, "Ada")
	_, err := caller{base: serving.Listening, secret: newToken(install)}.post(ada.ChatID, "only in the log")
	check(t, err)
	serving.Kill()

	check(t, os.Rename(file, file+".away"))
	for _, state := range []string{"missing", "empty"} {
		for _, command := range []string{"serve --listen 127.0.0.1:0", "agent add Bob", "export", "doctor", "migrate postgres:///hub?host=" + t.TempDir()} {
			exits(t, install, 1, command, "hub.db is "+state, "Put the file back")
		}
		check(t, os.WriteFile(file, nil, 0o600))
	}
	check(t, os.Rename(file+".away", file))
	exits(t, install, 0, "export", "only in the log")
}

func TestOnlyAFirstRunMakesAHub(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		install := hubtest.NewInstall(t, location)
		for _, command := range needAHub {
			exits(t, install, 1, command, "there is no hub at", "--state-dir")
		}
		exits(t, install, 0, "doctor", "settings")
		folders := []string{install.Home}
		if !store.IsPostgres(location) {
			folders = append(folders, filepath.Dir(location))
		} else if tables := hubtest.Dump(t, location); len(tables) > 0 {
			t.Errorf("made %v", tables)
		}
		for _, folder := range folders {
			if made, _ := os.ReadDir(folder); len(made) > 0 {
				t.Errorf("made %v", made)
			}
		}
		install.Run("owner", "add", "Robin")
		install.Run("owner", "login")
	})
}

func TestAdviceCarriesItsFlags(t *testing.T) {
	t.Parallel()
	install := hubtest.NewInstall(t, "")
	dir := filepath.Join(install.Home, "Robin's hub")
	flags := `--state-dir '` + install.Home + `/Robin'\''s hub'`
	install.Setenv("WIGWAG_STATE_DIR", dir)
	install.Run("owner", "add", "Robin")
	install.Run("owner", "add", "Sam Lee")
	if got := install.Run("owner", "credentials", "--owner", "sam lee"); !strings.Contains(got, "`wigwag owner login --owner 'sam lee' "+flags+"`") {
		t.Errorf("got %s", got)
	}

}

func TestTheSignInPageTellsPathsOnlyToItsOwnMachine(t *testing.T) {
	t.Parallel()
	install := hubtest.NewInstall(t, "")
	dir := filepath.Join(install.Home, "private hub")
	flags := "--state-dir '" + dir + "'"
	install.Setenv("WIGWAG_STATE_DIR", dir)
	install.Run("owner", "add", "Robin")
	install.Run("owner", "add", "Sam")
	page := func(serving *hubtest.Serving, header, value string) string {
		req, err := http.NewRequest(http.MethodGet, serving.Listening, nil)
		check(t, err)
		req.Header.Set(header, value)
		res, err := browser.Do(req)
		check(t, err)
		defer res.Body.Close()
		var body bytes.Buffer
		_, err = body.ReadFrom(res.Body)
		check(t, err)
		return html.UnescapeString(body.String())
	}
	serving := install.Serve()
	if got := page(serving, "Accept", "text/html"); !strings.Contains(got, "wigwag owner login "+flags+" --owner NAME") {
		t.Errorf("on the hub's machine: %s", got)
	}
	forwarded := page(serving, "X-Forwarded-For", "192.0.2.1")
	serving.Kill()
	// A proxy need not say that it is one.
	public := page(install.Serve("--public-url", "https://hub.example.org"), "Accept", "text/html")
	for _, got := range []string{forwarded, public} {
		if !strings.Contains(got, "wigwag owner login --state-dir DIR --owner NAME") || strings.Contains(got, "private") {
			t.Errorf("from elsewhere: %s", got)
		}
	}
}

func TestAReplacedDatabaseTakesNoPost(t *testing.T) {
	t.Parallel()
	moveOver := func(t *testing.T, from, to string) { check(t, os.Rename(from, to)) }
	for name, tt := range map[string]struct {
		replace func(t *testing.T, from, to string)
		stop    syscall.Signal
	}{
		"mv and kill": {moveOver, syscall.SIGKILL},
		"cp and stop": {copyFile, syscall.SIGTERM},
	} {
		t.Run(name, func(t *testing.T) {
			install := hubtest.NewInstall(t, "")
			serving := install.Serve()
			ada := addAgent(install, "Ada")
			owner := caller{base: serving.Listening, secret: newToken(install)}
			_, err := owner.post(ada.ChatID, "before the backup")
			check(t, err)
			install.Run("backup", "copy.db")
			_, err = owner.post(ada.ChatID, "after the backup")
			check(t, err)
			backup, file := filepath.Join(install.Home, "copy.db"), defaultHubFile(install)
			want, err := os.ReadFile(backup)
			check(t, err)

			tt.replace(t, backup, file)
			wantStatus(t, owner, "GET", "/healthz", nil, http.StatusServiceUnavailable)
			_, err = owner.post(ada.ChatID, "lost")
			explained(t, err, fault.Replaced)
			eventually(t, "the old log to be set aside", func() bool {
				aside, _ := filepath.Glob(file + "-wal.*")
				return len(aside) == 1
			})
			check(t, serving.Cmd.Process.Signal(tt.stop))
			_ = serving.Cmd.Wait()

			if got, _ := os.ReadFile(file); !bytes.Equal(got, want) {
				t.Error("the hub changed the new file")
			}
			if got := install.Run("export"); !strings.Contains(got, "before the backup") || strings.Contains(got, "after the backup") {
				t.Errorf("the new file holds %s", got)
			}
		})
	}
}

func TestTheOldFileRefusesAfterMigrate(t *testing.T) {
	t.Parallel()
	target, password := withPassword(t, hubtest.Postgres(t))
	install := hubtest.NewInstall(t, "")
	ada := addAgent(install, "Ada")
	install.Run("migrate", target)

	database := store.PublicURL(target)
	for _, command := range append([]string{"serve --listen 127.0.0.1:0", "agent add Bob", "owner token", "doctor", "migrate " + target}, needAHub...) {
		exits(t, install, 1, command, "has moved this hub to "+database, "`wigwag migrate --undo`")
	}
	if strings.Contains(database, ":"+password) {
		t.Errorf("%s has the password", database)
	}

	// As after a crash between PostgreSQL's commit and the last mark.
	old := hubtest.RawDB(t, defaultHubFile(install))
	_, err := old.Exec(`DELETE FROM settings WHERE name = 'moved_to'`)
	check(t, errors.Join(err, old.Close()))
	exits(t, install, 1, "agent disable Ada", "cut short", "Finish the move")
	exits(t, install, 1, "migrate "+target, "was whole")
	exits(t, install, 1, "migrate "+hubtest.Postgres(t), "was moving this hub to "+database)
	// And just before that commit.
	_, err = hubtest.RawDB(t, target).Exec(`TRUNCATE settings, owners, messages, events CASCADE`)
	check(t, err)
	install.Run("migrate", target)

	install.Run("agent", "disable", "Ada", "--db", target)
	install.Run("migrate", "--undo")
	exits(t, install, 1, "migrate --undo", "nothing to undo")
	wantKeys(t, install.Serve().Listening, http.StatusUnauthorized, ada.Key)
}

func TestTheNextBackupRemovesAKilledOne(t *testing.T) {
	t.Parallel()
	location := hubtest.Postgres(t)
	install := hubtest.NewInstall(t, location)
	addAgent(install, "Ada")
	// A locked table holds a backup up, with its hidden copy half made.
	blocker, err := hubtest.RawDB(t, location).Begin()
	check(t, err)
	defer func() { _ = blocker.Rollback() }()
	_, err = blocker.Exec(`LOCK TABLE mails_taken`)
	check(t, err)
	hidden := func(folder string) []string {
		found, _ := filepath.Glob(filepath.Join(folder, ".wigwag-backup*", "hub.db"))
		return found
	}
	start := func() (cmd *exec.Cmd, folder string) {
		folder = t.TempDir()
		cmd = install.Command("backup", filepath.Join(folder, "copy.db"))
		check(t, cmd.Start())
		eventually(t, "the hidden copy", func() bool { return len(hidden(folder)) == 1 })
		return cmd, folder
	}

	killed, killedIn := start()
	running, runningIn := start()
	check(t, killed.Process.Kill())
	_ = killed.Wait()
	next, _ := start()
	if left, _ := os.ReadDir(killedIn); len(left) > 0 || len(hidden(runningIn)) != 1 {
		t.Errorf("the killed backup has %v, and the running one %v", left, hidden(runningIn))
	}
	check(t, errors.Join(blocker.Rollback(), running.Wait(), next.Wait()))
	if notes, _ := filepath.Glob(filepath.Join(filepath.Dir(defaultHubFile(install)), ".wigwag-backup*")); len(notes) > 0 {
		t.Errorf("left behind: %v", notes)
	}
}
