// Package daemon starts, finds and stops the signal-cli daemon that wigwag runs for
// a linked device. The daemon appends every message to a file, the spool.
//
// signal-cli acknowledges a message to Signal's server before it passes the
// message on, so a daemon that died with wigwag could lose one. It therefore
// runs in a session of its own, outlives a crash of wigwag, and is adopted by
// the next receiver. It receives only while somebody is subscribed.
//
// Callers hold the label's receiver lock.
package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/daemon/process"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

const (
	// termWait and killWait are how long a daemon has to end after SIGTERM, and after SIGKILL.
	termWait = 15 * time.Second
	killWait = 10 * time.Second
	// pidWait is how long a daemon that was just started may take to write its pid.
	pidWait   = 5 * time.Second
	pollEvery = 10 * time.Millisecond
)

func pidPath(l label.Label) string { return filepath.Join(l.Dir, "daemon.pid") }

// Daemon is a signal-cli process on a label's keys.
type Daemon struct {
	PID int
	// Spooled says that the daemon writes to the spool. One that signal-tools left does not, and must not be made to receive.
	Spooled bool

	label label.Label
}

// Find returns the label's running daemon, if there is one.
func Find(l label.Label) (running *Daemon, found bool, err error) {
	deadline := time.Now().Add(pidWait)
	for {
		spooled, err := hasWriter(SpoolPath(l))
		if err != nil {
			return nil, false, err
		}
		pid, commandLine := process.FromFile(pidPath(l))
		switch {
		case servesLabel(commandLine, l):
			return &Daemon{PID: pid, Spooled: spooled, label: l}, true, nil
		case !spooled:
			return nil, false, nil
		case time.Now().After(deadline):
			return nil, false, fmt.Errorf("a process that %s does not name is writing to %s; end that signal-cli, then try again",
				pidPath(l), SpoolPath(l))
		}
		time.Sleep(pollEvery) // A daemon holds the spool, and may be about to write its pid.
	}
}

// daemonArguments finds the config folder in a daemon's command line. The folder's name may
// hold spaces, but both wigwag and signal-tools put --scrub-log right after it.
var daemonArguments = regexp.MustCompile(`--config (.+?) --scrub-log .*\bdaemon\b`)

// servesLabel reports whether a command line is that of a daemon on the label's config folder, however the path is spelled.
func servesLabel(commandLine string, l label.Label) bool {
	match := daemonArguments.FindStringSubmatch(commandLine)
	if match == nil {
		return false
	}
	folder := match[1]
	if folder == l.ConfigDir() {
		return true
	}
	named, err := os.Stat(folder)
	if err != nil {
		return false
	}
	ours, err := os.Stat(l.ConfigDir())
	if err != nil {
		return false
	}
	return os.SameFile(named, ours)
}

// Crashed reports whether the last daemon, now gone, ended in some other way
// than by [Daemon.Stop]: a kill or a power cut may have cost a message.
func Crashed(l label.Label) bool {
	_, err := os.Stat(pidPath(l)) // Only Stop and Start remove the pid file.
	return err == nil
}

// Alive reports whether the process still runs.
func (d *Daemon) Alive() bool {
	if d.Spooled {
		// The lock on the spool is surer than the command line, which changes as the start script execs Java.
		writing, _ := hasWriter(SpoolPath(d.label))
		return writing
	}
	return servesLabel(process.CommandLine(d.PID), d.label)
}

// Stop ends the daemon, by force if it hangs, and removes its socket and pid file.
// Unsubscribe first and await the reply, or a message on its way is lost.
func (d *Daemon) Stop() error {
	ended := d.signalAndWait(syscall.SIGTERM, termWait)
	if !ended {
		ended = d.signalAndWait(syscall.SIGKILL, killWait)
	}
	if !ended {
		return fmt.Errorf("signal-cli (pid %d) does not end, even when killed; restart the machine", d.PID)
	}
	return removeLeftovers(d.label)
}

func (d *Daemon) signalAndWait(signal syscall.Signal, timeout time.Duration) (ended bool) {
	if d.Alive() {
		signalGroup(d.PID, signal)
	}
	deadline := time.Now().Add(timeout)
	for d.Alive() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pollEvery)
	}
	return true
}

// Stop ends a daemon that outlived its sync, whether wigwag or signal-tools started it. It is no error if there is none.
func Stop(l label.Label) error {
	running, found, err := Find(l)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	return running.Stop()
}

// removeLeftovers removes what a daemon leaves behind. signal-cli refuses to start over an old socket.
func removeLeftovers(l label.Label) error {
	paths := []string{pidPath(l), subscriberPath(l)}
	if socket, err := l.Socket(); err == nil { // A label that can have no socket has none to remove.
		paths = append(paths, socket)
	}
	for _, path := range paths {
		err := os.Remove(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}
