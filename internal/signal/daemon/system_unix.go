//go:build unix

package daemon

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// detach makes cmd run in a session of its own, through a shell that writes the pid file and then execs it.
// If wigwag wrote that file itself, a crash right after the start would leave a daemon that nobody can find.
func detach(cmd *exec.Cmd, pidFile string) error {
	const script = `umask 077 && printf %s $$ >"$0" && exec "$@"`
	cmd.Args = append([]string{"sh", "-c", script, pidFile, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return nil
}

// markWriter locks the spool. The lock passes to the daemon with the descriptor, and ends when the daemon does.
func markWriter(spool *os.File) error { return syscall.Flock(int(spool.Fd()), syscall.LOCK_EX) }

// hasWriter reports whether a live process holds the lock of [markWriter] on the file at path.
func hasWriter(path string) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return true, nil
	}
	return false, err
}

// signalGroup signals the process's whole group, because signal-cli may be a script around Java.
// A process that leads no group is signalled alone. The caller checks whether it ends.
func signalGroup(pid int, signal syscall.Signal) {
	if pid != 1 { // The group -1 would mean every process.
		if err := syscall.Kill(-pid, signal); err == nil {
			return
		}
	}
	_ = syscall.Kill(pid, signal)
}
