//go:build unix

package released

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/oauth"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/hub/web"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

const (
	migrationsFile = "migrations.sha256"
	sqliteFile     = "hub-sqlite.zip"
	postgresFile   = "hub-postgres.sql"
	signalFile     = "signal.zip"
	signalProbes   = "signal.jsonl"
)

// migrationDigests are lines that `sha256sum -c` takes, from the root of the repository.
func migrationDigests() (lines []string) {
	for _, path := range must(filepath.Glob("../*/*/migrations/*")) {
		lines = append(lines, fmt.Sprintf("%x  internal%s\n", sha256.Sum256(must(os.ReadFile(path))), path[2:]))
	}
	return lines
}

func TestReleasedMigrationsAreUnedited(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		for line := range strings.Lines(string(r.read(migrationsFile))) {
			if !slices.Contains(migrationDigests(), line) {
				t.Errorf("%s was released; put it back as it was, and add a new migration", strings.Fields(line)[1])
			}
		}
	})
}

// engine is one kind of hub database.
type engine struct {
	name  string
	empty func(testing.TB) string
	// load returns the location of a new copy of a release's database.
	load func(*testing.T, release) string
	save func(t *testing.T, r release, location string)
}

var engines = []engine{{"sqlite", hubtest.SQLite, loadSQLite, saveSQLite}, {"postgres", hubtest.Postgres, loadPostgres, savePostgres}}

func (e engine) probesFile() string { return "hub-" + e.name + ".jsonl" }

func loadSQLite(t *testing.T, r release) string {
	location := hubtest.SQLite(t)
	r.unpack(t, sqliteFile, filepath.Dir(location))
	return location
}

func loadPostgres(t *testing.T, r release) string {
	location := hubtest.Postgres(t)
	db := hubtest.RawDB(t, location)
	defer db.Close()
	_, err := db.Exec(string(r.read(postgresFile)))
	check(t, err)
	return location
}

func TestAStoredHubOpensWhole(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, r release) {
		for _, e := range engines {
			t.Run(e.name, func(t *testing.T) {
				t.Parallel()
				r.verify(t, e.probesFile(), e.replay)
			})
		}
	})
}

// replay upgrades the database with the real binary. It serves it from here, where the clock can be set.
func (e engine) replay(t *testing.T, r release, probes []probe) (answers []any) {
	location := e.load(t, r)
	keepsEveryRow(t, location, func() { hubtest.NewInstall(t, location).Run("owner", "list") })

	s, err := store.Open(t.Context(), location)
	check(t, err)
	defer s.Close()
	h := channels.NewHub(s, hub.Options{Now: func() time.Time { return probes[0].At }, Log: logTo(t)}, channels.Config{Mail: mail.Config{Address: hubAddress}})
	routes := http.NewServeMux()
	routes.Handle("/mcp", hubtools.Handler(h, "test", logTo(t)))
	routes.Handle("/oauth/", oauth.Handler(h, nil, logTo(t)))
	routes.Handle("/", web.Handler(h, logTo(t)))
	server := httptest.NewServer(routes)
	defer server.Close()
	for _, p := range probes {
		if strings.HasPrefix(p.As, loneCookie) {
			p.As = withSeal(t, h, server.URL, p.As)
		}
		if p.Call == "email" {
			id := text(p.With["id"])
			check(t, mail.Of(h).Take(t.Context(), mail.Incoming{Token: p.As, From: text(p.With["from"]), Identity: id, Text: text(p.With["text"])}))
			answers = append(answers, "taken")
		} else {
			answers = append(answers, hubAt{t, server.URL}.ask(p))
		}
	}
	return answers
}

func TestAStoredSignalAccountOpensWhole(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, r release) { r.verify(t, signalProbes, replaySignal) })
}

// loadSignal returns a new copy of a release's Signal account, which it keeps in the file of that name.
func loadSignal(t *testing.T, r release, file string) (*fake.World, label.Label) {
	world := fake.New(t)
	r.unpack(t, file, world.StateDir)
	return world, must(label.Home{Dir: world.StateDir}.Find(""))
}

func replaySignal(t *testing.T, r release, probes []probe) []any {
	world, l := loadSignal(t, r, signalFile)
	return askSignal(t, world, l, probes)
}

// askSignal upgrades an account with the real binary, and answers the probes from here, where the clock can be set.
func askSignal(t *testing.T, world *fake.World, l label.Label, probes []probe) (answers []any) {
	provider := tools.Provider{Home: label.Home{Dir: world.StateDir}, Selection: tools.Selection{Toolsets: []string{"all"}}, Dir: t.TempDir()}
	provider.Account.Now = func() time.Time { return probes[0].At }
	provider.Account.Places.DownloadDir = t.TempDir()
	keepsEveryRow(t, l.MirrorPath(), func() {
		cmd := hubtest.NewInstall(t, "").Command("run", "signal_contact_read", "--cwd=.", "--state-dir", world.StateDir)
		cmd.Stdin, cmd.Stderr = strings.NewReader(`{"method":"list"}`), t.Output()
		check(t, cmd.Run())
	})

	world.ServeLabel(l)
	for _, p := range probes {
		// 0.1.0 gave every agent's replies to a caller who named no session. They are all still there by name.
		if p.Call == "signal_check_replies" && p.With["session_id"] == nil {
			p.With["session_id"] = "build"
		}
		answer, failure := must(tools.Find(provider.All(), p.Call)).Call(t.Context(), logTo(t), jsonLines([]object{p.With}))
		if failure != nil {
			answer = jsonLines([]object{{"error": failure}})
		}
		answers = append(answers, decode[any](answer))
	}
	if sent := world.Calls("send"); len(sent) > 0 {
		t.Errorf("a journalled write was sent again: %v", sent)
	}
	return answers
}

func TestANewerDatabaseIsRefusedAndLeftUntouched(t *testing.T) {
	t.Parallel()
	refuses := func(t *testing.T, location, table string, cmd *exec.Cmd) {
		execSQL(t, location, `INSERT INTO `+table+` (version_id, is_applied) VALUES (9999, TRUE)`)
		rows := dump(t, location)
		file, _ := os.ReadFile(location) // PostgreSQL has none
		said, err := cmd.CombinedOutput()
		if err == nil || !strings.Contains(string(said), "install a newer wigwag") {
			t.Errorf("%v: %s", err, said)
		}
		if after, _ := os.ReadFile(location); !bytes.Equal(file, after) || !reflect.DeepEqual(rows, dump(t, location)) {
			t.Error("the database was changed")
		}
	}
	r := firstRelease
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			location := e.load(t, r)
			refuses(t, location, "hub_schema", hubtest.NewInstall(t, location).Command("agent", "add", "Late"))
		})
	}
	t.Run("mirror", func(t *testing.T) {
		world, l := loadSignal(t, r, signalFile)
		cmd := hubtest.NewInstall(t, "").Command("run", "signal_chat_read", "--cwd=.", "--state-dir", world.StateDir)
		cmd.Stdin = strings.NewReader(`{"method":"list"}`)
		refuses(t, l.MirrorPath(), "mirror_version", cmd)
	})
}
