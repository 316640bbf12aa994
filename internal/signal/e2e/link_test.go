//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/qrcode"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestLinkSeveralLabels(t *testing.T) {
	m := freshMachine(t)
	p := m.wigwag("link", "--show-uri")
	request := m.Scan(fake.Robin)
	p.exits(0, request.URI, qrcode.Draw(request.URI, false), "Linked as account default", "`wigwag service install`")
	m.wigwag("link").exits(1, "linked already")

	m.SetVersion("0.13.19")
	p = m.wigwag("link", "--account", " Work ", "--device-name", " 预算 $HOME ")
	second := m.Scan(fake.Alice)
	if out := p.exits(0, "too old", "service install --account work"); strings.Contains(out, "sgnl:") {
		t.Error("the URI was shown unasked")
	}
	if request.DeviceName != "wigwag" || second.DeviceName != "预算 $HOME" {
		t.Errorf("the devices are %q and %q", request.DeviceName, second.DeviceName)
	}
	for name, person := range map[string]fake.Person{"default": fake.Robin, "work": fake.Alice} {
		l := m.labelOf("wigwag", name)
		info, _ := os.Stat(l.Dir)
		if got, err := l.Link(); err != nil || got.State != label.Linked || got.UUID != person.UUID || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is %+v, %v", name, got, err)
		}
	}
}

func TestFailedLinkLeavesNoLabel(t *testing.T) {
	m := freshMachine(t)
	m.wigwag("link", "--device-name", strings.Repeat("x", 51)).exits(2, "1 to 50")
	m.wigwag("link", "--account", "daemon").exits(2, "reserved")
	m.wigwag("link", "--state-dir", filepath.Join(m.StateDir, strings.Repeat("x", 100))).exits(1, "shorter")
	p := m.wigwag("link")
	for range 10 {
		m.TimeOutLink()
	}
	p.exits(1, "not scanned in time")

	p = m.wigwag("link").says("Waiting for the scan")
	m.wigwag("link").exits(1, "Another `wigwag link`")
	check(t, p.cmd.Process.Signal(syscall.SIGINT))
	p.exits(1, "cancelled")
	if left := m.files(); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}

	p = m.wigwag("link").says("Waiting for the scan")
	p.kill()
	m.wigwag("sync").exits(1, "No Signal account is linked")

	m.script("signal-cli", `[ "$1" = --version ] && echo signal-cli 0.14.6 && exit; printf 'Link request error: +15555550100 is over the limit\n\tat Main\n' >&2; exit 3`)
	m.wigwag("link", "--verbose").exits(1, "could not link: Link request error: [number] is over the limit", "at Main")
	if left := m.files(); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestRelink(t *testing.T) {
	m := freshMachine(t)
	l := m.linked("wigwag", "default")
	m.wigwag("service", "install").exits(0)
	sync := m.wigwag("sync")
	file := m.write(filepath.Join(l.AttachmentsDir(), "map.png"), "map")
	m.AwaitReceiving(true)
	m.Unlink(fake.Robin)
	sync.exits(0, "wigwag link")
	m.wigwag("doctor").exits(1, "is unlinked", "wigwag link --account default")
	m.wigwag("service", "install").exits(1, "wigwag link")

	before := m.files()
	p := m.wigwag("link")
	m.Scan(fake.Alice)
	p.exits(1, "Another Signal account scanned")
	if after := m.files(); !slices.Equal(before, after) {
		t.Errorf("the files were %q, and are %q", before, after)
	}

	p = m.wigwag("link")
	m.Scan(fake.Robin)
	p.exits(0, "service was restarted")
	if aside, _ := filepath.Glob(l.ConfigDir() + ".unlinked-2?????????????/data"); len(aside) != 1 || !exists(file) || !exists(l.MirrorPath()) {
		t.Errorf("after relinking: %q", m.files())
	}
	sync = m.wigwag("sync")
	m.AwaitReceiving(true)
	sync.stop()
}

func TestQRCodeSetsItsOwnColours(t *testing.T) {
	const uri = "sgnl://linkdevice?uuid=a&pub_key=b"
	want := "\x1b[38;5;231;48;5;16m" + strings.ReplaceAll(strings.TrimSuffix(qrcode.Draw(uri, false), "\n"), "\n", "\x1b[0m\n\x1b[38;5;231;48;5;16m") + "\x1b[0m\n"
	if got := qrcode.Draw(uri, true); got != want {
		t.Errorf("got %q", got)
	}
}

func TestRemove(t *testing.T) {
	m := freshMachine(t)
	l, other := m.linked("wigwag", "default"), m.linked("wigwag", "work")
	m.wigwag("remove", "--yes").exits(2, "--account")
	m.wigwag("remove", "--account", "default").exits(2, "--yes")
	m.wigwag("remove", "--account", "nobody", "--yes").exits(1, "no account nobody")

	sync := m.wigwag("sync", "--account", "default")
	m.AwaitReceiving(true)
	m.wigwag("remove", "--account", "default", "--yes").exits(1, "in use")
	sync.kill() // its daemon lives on
	m.wigwag("service", "install", "--account", "default").exits(0)
	m.wigwag("remove", "--account", "default", "--yes").exits(0, "Linked devices")
	m.AwaitDaemons(0)
	if exists(l.Dir) || exists(m.unit("default")) || !exists(other.ConfigDir()) {
		t.Errorf("after removing: %q", m.files())
	}
}
