//go:build unix

package receiver

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var check = testenv.Check

func newLabel(t *testing.T) label.Label { return label.Label{Name: "work", Dir: t.TempDir()} }

// idle starts a process that does nothing, with words on its command line.
func idle(t *testing.T, words ...string) (pid string, end func()) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", "echo; read line"}, words...)...)
	_, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	_, err = stdout.Read(make([]byte, 1))
	check(t, err)
	end = func() { _ = cmd.Process.Kill(); _ = cmd.Wait() }
	t.Cleanup(end)
	return strconv.Itoa(cmd.Process.Pid), end
}

func TestLockHasOneHolderAndShowsSignalToolsItsPID(t *testing.T) {
	l := newLabel(t)
	held, err := Lock(l)
	check(t, err)
	if _, err := Lock(l); !fault.Is(err, fault.Conflict) {
		t.Fatalf("second Lock: %v", err)
	}
	if pid, _ := os.ReadFile(filepath.Join(l.Dir, "sync.lock")); string(pid) != strconv.Itoa(os.Getpid()) {
		t.Errorf("sync.lock holds %q", pid)
	}
	check(t, held.announce())
	if is, err := isPresent(l); !is || err != nil {
		t.Errorf("isPresent = %v, %v", is, err)
	}
	check(t, held.Release())
	if _, err := os.Stat(filepath.Join(l.Dir, "sync.lock")); err == nil {
		t.Error("sync.lock outlives the lock")
	}
	if is, err := isPresent(l); is || err != nil {
		t.Errorf("after Release, isPresent = %v, %v", is, err)
	}
}

func TestLockYieldsToSignalToolsWhileItLives(t *testing.T) {
	l := newLabel(t)
	pid, end := idle(t, "/opt/signal-tools/cli.js", "sync", "--account", "work")
	check(t, os.WriteFile(pidFilePath(l), []byte(pid+"\n"), 0o600))
	if _, err := Lock(l); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), "pid "+pid) {
		t.Fatalf("Lock: %v", err)
	}
	if kept, _ := os.ReadFile(pidFilePath(l)); string(kept) != pid+"\n" {
		t.Fatalf("their lock now holds %q", kept)
	}
	end()
	held, err := Lock(l)
	check(t, err)
	check(t, held.Release())
}

func TestStalePIDLocksNobodyOut(t *testing.T) {
	testenv.Slow(t)
	stranger, _ := idle(t, "editor")
	otherLabel, _ := idle(t, "/usr/bin/wigwag", "sync", "--account", "home")
	for name, content := range map[string]string{
		"reused": stranger, "reused by wigwag": otherLabel, "our own": strconv.Itoa(os.Getpid()),
		"empty": "", "garbage": "\x00\x00", "negative": "-1",
	} {
		t.Run(name, func(t *testing.T) {
			l := newLabel(t)
			check(t, os.WriteFile(pidFilePath(l), []byte(content), 0o600))
			held, err := Lock(l)
			check(t, err)
			check(t, held.Release())
		})
	}
}

func TestLookingNeverMakesLockFail(t *testing.T) {
	l := newLabel(t)
	var lookers sync.WaitGroup
	done := make(chan struct{})
	defer lookers.Wait()
	defer close(done)
	lookers.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				_, _ = isPresent(l)
			}
		}
	})
	for range 300 {
		held, err := Lock(l)
		check(t, err)
		check(t, held.announce())
		check(t, held.Release())
	}
}
