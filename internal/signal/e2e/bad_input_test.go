//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// deliverBadLines delivers three lines that must be set aside, and one to skip, between two messages.
func (m *machine) deliverBadLines() {
	m.aliceSays("before")
	m.DeliverLines(
		[]byte(`{"envelope":{"timestamp":"soon","dataMessage":{"message":"unreadable words"}},"account":"+15555550100"}`),
		[]byte(`{"envelope":{"dataMessage":{"message":"cut sh`),
		[]byte(`[0.003s][warning][os] the JVM has something to say`),
		fake.From(fake.Alice).Text(strings.Repeat("x", signalcli.MaxNotification)).Line(),
	)
	m.aliceSays("after")
}

func TestBadEnvelopesAreSetAside(t *testing.T) {
	m := linkedMachine(t)
	sync := m.sync().receiving()
	m.deliverBadLines()
	m.holds("before", "after")
	if s := m.status(); s.SetAside != 3 || !s.Receiving {
		t.Errorf("status: %+v", s)
	}
	if log := sync.says("set aside").log.String(); strings.Contains(log, "words") {
		t.Errorf("log:\n%s", log)
	}
}

func TestASecondSyncIsRefusedAndTheFirstGoesOn(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving()
	m.sync().exits(1, "another wigwag is already receiving")
	if s := m.status(); s.Service != receiver.Running || !s.Receiving {
		t.Errorf("status: %+v", s)
	}
	m.aliceSays("hello")
	m.holds("hello")
}

func TestATooLongSocketPathIsExplained(t *testing.T) {
	m := linkedMachine(t)
	deep := filepath.Join(m.StateDir, strings.Repeat("d", 100))
	check(t, os.Mkdir(deep, 0o700))
	check(t, os.Rename(m.label.Dir, filepath.Join(deep, m.label.Name)))
	m.label.Dir = filepath.Join(deep, m.label.Name)
	m.aliceSays("waiting")
	m.sync("--state-dir", deep).exits(1, "Choose a shorter --state-dir")
	if s := m.status(); s.Service != receiver.Failed || !strings.Contains(s.Error, "socket") || m.Waiting() != 1 {
		t.Errorf("status: %+v", s)
	}
}

func TestADaemonThatCannotStartIsExplained(t *testing.T) {
	m := linkedMachine(t)
	m.SetOffline(true)
	sync := m.sync()
	sync.exits(1, "cannot reach Signal's server")
	if strings.Contains(sync.log.String(), "5555550") {
		t.Error("the log holds a number")
	}
	m.SetOffline(false)
	m.sync().receiving()
	if s := m.status(); s.Gap != nil || s.Error != "" {
		t.Errorf("status: %+v", s)
	}
}

func TestAStorageFailureStopsReceivingAndLosesNothing(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving().kill()
	m.AwaitReceiving(false)
	// It adopts the daemon, which so stays free of the limit on a file's size.
	cramped := m.start(exec.Command("/bin/sh", "-c", `ulimit -f 2000 && exec "$0" sync`, m.program)).receiving()
	var sent []string
	for i := range 100 {
		sent = append(sent, fmt.Sprint(i, strings.Repeat(" words", 5000)))
		m.aliceSays(sent[i])
	}
	cramped.exits(1, "cannot store messages")
	m.AwaitDaemons(0)
	if s := m.status(); s.Receiving || s.Action == "" {
		t.Errorf("status: %+v", s)
	}
	m.sync()
	m.holds(sent...)
}

func TestALowDiskPausesReceiving(t *testing.T) {
	m := linkedMachine(t)
	m.PutOnPath()
	var free atomic.Uint64
	options := receiver.Options{FreeSpace: func(string) (uint64, error) { return free.Load(), nil }}
	if err := receiver.Run(t.Context(), m.label, options); err == nil || !strings.Contains(err.Error(), "Free some space") {
		t.Fatalf("starting on a full disk: %v", err)
	}
	free.Store(1 << 30)
	m.embed(options)
	m.awaitStatus("receiving", isUp)

	var sent []string
	for _, tt := range []struct {
		free uint64
		gap  bool
	}{{63 << 20, false}, {0, true}} {
		free.Store(tt.free)
		s := m.awaitStatus("a pause", isDown)
		sent = append(sent, fmt.Sprint("at ", tt.free))
		m.aliceSays(sent[len(sent)-1])
		if !strings.Contains(s.Error, "64 MiB") || (s.Gap != nil) != tt.gap || m.Receiving() {
			t.Errorf("with %d bytes free: %+v", tt.free, s)
		}
		free.Store(1 << 30)
		m.holds(sent...)
		m.awaitStatus("receiving", isUp)
	}
}

func TestAGrownDaemonLogIsCutBack(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving()
	path := daemon.LogPath(m.label)
	// The log appears whole, or it could be cut while this is still writing it.
	check(t, os.WriteFile(path+".new", []byte(strings.Repeat("WARN chatter\n", 200_000)+"last\n"), 0o600))
	check(t, os.Rename(path+".new", path))
	m.await("a short log", func() bool {
		log, _ := os.ReadFile(path)
		return len(log) < 1000 && strings.HasSuffix(string(log), "chatter\nlast\n")
	})
}
