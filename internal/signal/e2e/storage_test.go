//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func (m *machine) sendToAlice(text string) *process {
	cmd := exec.Command(m.program, "run", "signal_message_send", "--cwd", m.t.TempDir())
	cmd.Stdin = strings.NewReader(`{"chat":"` + fake.Alice.UUID + `","text":"` + text + `"}`)
	return m.start(cmd)
}

func TestAReallyFullDisk(t *testing.T) {
	t.Parallel()
	testenv.OnSmallDisk(t, 96, []string{"cmd/wigwag", "internal/signal/signalcli/signalclitest/signal-cli"}, func(disk testenv.Disk) {
		m := newMachine(t)
		m.StateDir = disk.Dir
		m.env = append(m.env, "WIGWAG_STATE_DIR="+disk.Dir)
		m.linkLabel(label.Default)
		sync := m.sync().receiving()
		m.aliceSays("before")
		m.holds("before")
		m.awaitStatus("contacts", func(s receiver.Status) bool { return !s.RefreshedAt.IsZero() })

		// All at once. A disk that fills slowly only pauses it.
		check(t, sync.cmd.Process.Signal(syscall.SIGSTOP))
		disk.Fill(0)
		check(t, sync.cmd.Process.Signal(syscall.SIGCONT))
		sync.exits(1, "cannot store messages", fault.DiskFull.Message)
		m.aliceSays("meanwhile")
		m.sendToAlice("not sent").exits(1, "disk", "`wigwag doctor`")
		m.sync().exits(1, "space")
		m.wigwag("doctor").exits(1, "Free some space")

		disk.Free()
		m.sync().receiving()
		m.holds("before", "meanwhile")
		m.sendToAlice("after").exits(0)
		m.holds("before", "meanwhile", "after")
	})
}

func TestADamagedMirror(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	sync := m.sync().receiving()
	sync.stop()
	testenv.DamageTable(t, m.label.MirrorPath(), "messages")

	m.aliceSays("kept in the spool")
	m.sync().exits(1, fault.Damaged.Message)
	m.wigwag("doctor").exits(1, m.label.MirrorPath()+" is damaged", "The link stays")
	if out := m.wigwag("doctor", "--quick").exits(1); strings.Contains(out, m.label.MirrorPath()+" is") {
		t.Errorf("--quick read the mirror through:\n%s", out)
	}
	testenv.DamageTable(t, m.label.MirrorPath(), "sqlite_schema")
	m.sendToAlice("not sent").exits(1, "cannot be opened", "`wigwag doctor`")
	m.wigwag("run", "signal_account_read", "--cwd", t.TempDir()).exits(0, fault.Damaged.Message)

	check(t, os.Rename(m.label.MirrorPath(), filepath.Join(t.TempDir(), "damaged")))
	m.sync().receiving()
	m.holds("kept in the spool")
}
