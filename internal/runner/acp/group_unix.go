//go:build !windows

package acp

import (
	"errors"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// watchdog leads a host's process group, and ends that group when its own input closes.
// Only this process holds the other end, so that happens even after kill -9.
const watchdog = `trap '' HUP INT TERM; read -r _; kill -TERM 0; sleep 1; kill -KILL 0`

// A processGroup holds a host and all that it starts.
type processGroup struct {
	lifeline io.Closer
	ending   sync.Once
}

// startInGroup starts cmd in a new group. The watchdog comes first, so that no host is ever without one.
func startInGroup(cmd *exec.Cmd) (*processGroup, error) {
	leader := exec.Command("/bin/sh", "-c", watchdog, "wigwag-watchdog")
	leader.Dir, leader.Env = "/", []string{"PATH=/usr/bin:/bin"}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	go func() { _ = leader.Wait() }()

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	return &processGroup{lifeline: lifeline}, nil
}

// end has every process of the group ended within about a second.
func (g *processGroup) end() { g.ending.Do(func() { _ = g.lifeline.Close() }) }
