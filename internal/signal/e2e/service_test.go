//go:build linux

package e2e

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func (m *machine) unit(label string) string {
	return filepath.Join(m.home, ".config/systemd/user/wigwag-sync-"+label+".service")
}

// startUnit runs a unit's command with its variables and no others, as systemd would.
func (m *machine) startUnit(label string) *process {
	words := map[string][]string{}
	for line := range strings.Lines(contentOf(m.unit(label))) {
		key, value, _ := strings.Cut(line, "=")
		for _, match := range regexp.MustCompile(`"([^"]*)"`).FindAllStringSubmatch(value, -1) {
			words[key] = append(words[key], match[1])
		}
	}
	cmd := exec.Command(words["ExecStart"][0], words["ExecStart"][1:]...)
	cmd.Env = append(words["Environment"], "HOME="+m.home)
	return m.start(cmd)
}

func (m *machine) accountRead() *process {
	return m.wigwag("run", "signal_account_read", "--cwd", m.bin)
}

func TestService(t *testing.T) {
	m := freshMachine(t)
	m.wigwag("service", "install").exits(1, "wigwag link")
	m.linked("wigwag", "default")
	m.wigwag("service", "status").exits(0, "no service", "`wigwag service install`")

	built, link := m.program, filepath.Join(m.bin, "wigwag")
	m.program = m.write(filepath.Join(t.TempDir(), "go-build123/b001/exe/wigwag"), contentOf(built))
	m.wigwag("service", "install").exits(1, "go install")
	check(t, os.Symlink(built, link))
	m.program = link
	m.wigwag("service", "install").exits(0, m.unit("default"), "enable-linger")
	m.wigwag("service", "status").exits(0, "running (pid 42)", link, "journalctl")

	sync := m.startUnit("default").receiving()
	check(t, os.Remove(link))
	m.program = built
	m.accountRead().exits(0, `"service":"running"`, `"action":"start_service"`, "moved or deleted")
	sync.kill()
	m.wigwag("service", "status", "--json").exits(0, `"program_gone":true`)
	m.wigwag("doctor").exits(1, "which is gone")

	elsewhere := m.labelOf("other", "default")
	m.Link(elsewhere.ConfigDir(), fake.Alice)
	m.wigwag("service", "install", "--state-dir", filepath.Dir(elsewhere.Dir)).exits(1, "--replace")
	m.wigwag("remove", "--yes", "--account", "default", "--state-dir", filepath.Dir(elsewhere.Dir)).exits(0)

	m.wigwag("service", "uninstall").exits(0, "Uninstalled")
	m.AwaitDaemons(0)
	m.wigwag("service", "uninstall").exits(0, "no service")
}

func TestSettingsReachTheService(t *testing.T) {
	m := freshMachine(t)
	server, usual := m.Serve(fake.Options{}), m.env
	host, port, _ := strings.Cut(server.TCP, ":")
	file := m.write(filepath.Join(m.home, "old project/.env"), "SIGNAL_RPC_URL="+server.URL+"\nSIGNAL_TCP_HOST="+host+"\nSIGNAL_TCP_PORT="+port+"\n")
	m.env = append(usual, "SIGNAL_SENDER=+1 555-555-0100", "WIGWAG_KEY=secret", "SIGNAL_INBOX_RETENTION_DAYS=soon")
	m.wigwag("service", "install", "--env-file", file).exits(2, "SIGNAL_INBOX_RETENTION_DAYS")
	m.env = m.env[:len(m.env)-1]
	m.wigwag("service", "install", "--env-file", file, "--toolsets", "chats", "--keep-expired").exits(0)
	if unit := contentOf(m.unit("daemon")); strings.Contains(unit, "secret") || strings.Contains(unit, server.URL) || !strings.Contains(unit, "WIGWAG_KEEP_EXPIRED=true") ||
		!strings.Contains(unit, "WIGWAG_ENV_FILE="+file) {
		t.Fatalf("the unit is\n%s", unit)
	}

	sync := m.startUnit("daemon").receiving()
	m.label = m.labelOf("wigwag", "daemon")
	m.aliceSays("kept, since chats is on")
	m.holds("kept, since chats is on")
	m.wigwag("doctor", "--env-file", file).exits(0, "signal-cli 0.14", "up;")
	sync.stop()

	m.env = usual
	m.wigwag("service", "uninstall").exits(0, "Uninstalled")
	m.wigwag("remove", "--account", "daemon", "--yes").exits(0, "untouched")
}

func TestSwitchFromSignalTools(t *testing.T) {
	m := freshMachine(t)
	l := m.linked("signal-tools", "default")
	db, err := sql.Open("sqlite", l.SignalToolsMirrorPath())
	check(t, err)
	_, err = db.Exec(strings.NewReplacer("00000000-0000-4000-8000-000000000100", fake.Robin.UUID, "00000000-0000-4000-8000-000000000101", fake.Alice.UUID).
		Replace(contentOf("../importer/testdata/history.sql")))
	check(t, err)
	check(t, db.Close())
	theirs := m.write(filepath.Join(filepath.Dir(m.unit("")), "io-github-craft-agent-signal-tools-default.service"), "[Service]\n")

	m.wigwag("doctor").exits(1, "not imported yet", "`wigwag service install --replace`")
	m.accountRead().exits(0, `"action":"start_service"`, "`wigwag service install --replace`", "history")
	m.wigwag("service", "install").exits(1, "--replace")
	if !exists(theirs) || exists(m.unit("default")) {
		t.Fatal("a refused install changed a service")
	}
	m.wigwag("service", "install", "--replace").exits(0, "imports the history", l.SignalToolsMirrorPath()+" is then yours to delete")
	if calls := contentOf(filepath.Join(m.bin, "systemctl.log")); exists(theirs) || !regexp.MustCompile(`(?s)disable --now io-github.*restart wigwag`).MatchString(calls) {
		t.Errorf("theirs was not stopped first:\n%s", calls)
	}
	sync := m.startUnit("default").receiving()
	m.label = l
	if _, err := m.reader().Message(t.Context(), fake.Alice.UUID, mirror.MessageID{Author: fake.Alice.UUID, Sent: 1784016000010}); err != nil {
		t.Errorf("an imported message: %v", err)
	}
	m.wigwag("doctor").exits(0, "was imported", "Delete it")
	sync.says("9 of 9 messages").says("yours to delete").stop()
}
