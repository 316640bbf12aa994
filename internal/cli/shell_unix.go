//go:build unix

package cli

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// shellStopTimeout is how long a shell command has to end after SIGTERM, before it is killed.
const shellStopTimeout = 10 * time.Second

// shellCommand runs line in a session of its own, so that when ctx ends, all
// that it started is asked to stop and not only the shell.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.SysProcAttr = detached()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = shellStopTimeout
	return cmd
}

// detached keeps the signals of this process's terminal and group from a child.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
