//go:build unix

package released

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	runnerstore "github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/plugin"
)

var freeze = flag.Bool("freeze", false, "keep what TestFreeze writes, as the folder of this version")

// TestFreeze uses the real binary as a person would, and keeps what it stored.
func TestFreeze(t *testing.T) {
	if !*freeze {
		t.Skip("writes a release's files, with -freeze")
	}
	t.Setenv("WIGWAG_TEST_ALL", "1") // a release with a part skipped would stay so
	r := release(filepath.Join("testdata", plugin.Version))
	if err := os.Mkdir(string(r), 0o755); err != nil {
		t.Fatalf("%v; a release's files never change, so raise Version in plugin/plugin.go first", err)
	}
	whole := false
	defer func() {
		if !whole || t.Failed() {
			_ = os.RemoveAll(string(r))
			_ = os.Remove(r.manualFile())
		}
	}()
	r.write(t, migrationsFile, []byte(strings.Join(migrationDigests(), "")))
	r.write(t, surfaceFile, jsonLines(todaysSurface(t).sorted()))
	freezeManual(t, r)
	freezeHome(t, r)
	freezeBackup(t, r)
	for i, e := range engines {
		freezeDatabases(t, r, e, i == 0)
	}
	whole = true
}

// machine is a user's computer, with a Signal account and a hub on it.
type machine struct {
	*fake.World
	*hubtest.Install
	t               *testing.T
	hub, mirrorPath string
}

func freezeDatabases(t *testing.T, r release, e engine, withStateFolder bool) {
	m := machine{World: fake.New(t), t: t, hub: e.empty(t)}
	m.Install = hubtest.NewInstall(t, m.hub)
	m.Setenv("PATH", m.World.Install())
	m.Setenv("WIGWAG_STATE_DIR", m.StateDir)
	link := m.Command("link")
	check(t, link.Start())
	m.Scan(fake.Robin)
	check(t, link.Wait())
	l := must(label.Home{Dir: m.StateDir}.Find(""))
	m.mirrorPath = l.MirrorPath()
	t.Cleanup(func() { _ = daemon.Stop(l) }) // in case the story fails
	receiver := m.Command("sync")
	check(t, receiver.Start())
	m.AwaitReceiving(true)

	onSignal := m.useSignal()
	onHub := m.useHub()
	m.leaveSignalsQueuesFull()
	stop(t, receiver)
	check(t, daemon.Stop(l))

	wantRows(t, m.hub)
	e.save(t, r, m.hub)
	if !reflect.DeepEqual(dump(t, m.hub), dump(t, e.load(t, r))) {
		t.Errorf("the saved %s database differs from the one that was written", e.name)
	}
	// Beside its original and that one's record, the saved database would be taken for a restored copy.
	check(t, os.RemoveAll(filepath.Join(m.StateDir, "hub.record")))
	if e.name == "sqlite" {
		check(t, os.Remove(m.hub))
	}
	r.record(t, e.probesFile(), onHub, e.replay)
	if !withStateFolder {
		return
	}
	m.cutAnImportShort(r)
	wantRows(t, m.mirrorPath, freezeCutUpgrade(t, r))
	wantRows(t, runnerstore.Path(m.StateDir))
	isRunners := func(path string) bool { return strings.HasPrefix(path, "runner.db") }
	r.pack(t, runnerFile, m.StateDir, isRunners)
	r.pack(t, signalFile, m.StateDir, func(path string) bool { return !isRunners(path) })
	r.record(t, signalProbes, onSignal, replaySignal)
}

func stop(t *testing.T, cmd *exec.Cmd) {
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	check(t, cmd.Wait())
}

// wantRows wants a row in every table, in at least one of some databases of the same kind.
func wantRows(t *testing.T, locations ...string) {
	rows := map[string]int{}
	for _, location := range locations {
		for name, table := range dump(t, location) {
			rows[name] += len(table.rows)
		}
	}
	for name, count := range rows {
		if count == 0 {
			t.Errorf("the table %s has no row; add what fills it to a story", name)
		}
	}
}

func saveSQLite(t *testing.T, r release, location string) {
	r.pack(t, sqliteFile, filepath.Dir(location), func(string) bool { return true })
}

// dumpNoise is comments, psql's own commands, and settings that an older server lacks.
var dumpNoise = regexp.MustCompile(`(?m)^\n*(--.*|\\(un)?restrict .*|SET \w+ = .*;|SELECT pg_catalog.set_config.*)\n+`)

func savePostgres(t *testing.T, r release, location string) {
	cmd := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", location)
	cmd.Stderr = t.Output()
	r.write(t, postgresFile, dumpNoise.ReplaceAll(must(cmd.Output()), nil))
}
