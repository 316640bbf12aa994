package receiver

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon/process"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// pidFilePath is the lock of signal-tools, the product that wigwag replaces. wigwag takes it too, so that the two never
// receive for one account. The file holds a pid, is created exclusively, and is taken over once that process is dead.
func pidFilePath(l label.Label) string { return filepath.Join(l.Dir, "sync.lock") }

// pidWriteTime is how long signal-tools may take between creating its lock and writing its pid.
const pidWriteTime = time.Second

// claimPIDFile takes signal-tools' lock. The caller must hold wigwag's own.
func claimPIDFile(l label.Label) error {
	// The file is written under another name and then linked into place, so that nobody sees it without its pid.
	path := pidFilePath(l)
	draft := path + ".new"
	if err := removeIfThere(draft); err != nil {
		return err
	}
	defer os.Remove(draft)
	if err := os.WriteFile(draft, []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	for {
		err := os.Link(draft, path)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if isBeingWritten(path) {
			time.Sleep(pidWriteTime / 20)
			continue
		}
		if pid := signalToolsPID(l); pid != 0 {
			return fault.New(fault.Conflict, "signal-tools is receiving for it (pid %d), and the two cannot share an account. "+
				"Stop it, as with `signal-tools-cli service uninstall --account %s`. If that process is something else, delete %s.",
				pid, l.Name, path)
		}
		// Whoever wrote the file is gone.
		if err := removeIfThere(path); err != nil {
			return err
		}
	}
}

// isBeingWritten reports whether the pid file was just created, and has no pid yet.
func isBeingWritten(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	return info.Size() == 0 && time.Since(info.ModTime()).Abs() < pidWriteTime
}

// signalToolsPID is the pid of a signal-tools sync on this label, or 0.
func signalToolsPID(l label.Label) int {
	pid, commandLine := process.FromFile(pidFilePath(l))
	words := strings.Fields(commandLine)
	syncAt := slices.Index(words, "sync")
	if syncAt < 1 {
		return 0 // The process is dead, or its pid went to some other program.
	}
	if pid == os.Getpid() || slices.ContainsFunc(words[:syncAt], isWigwag) {
		return 0 // Whether a wigwag has the label is for wigwag's own lock to say.
	}
	return pid
}

func isWigwag(program string) bool {
	name := filepath.Base(program)
	return name == "wigwag" || name == filepath.Base(os.Args[0])
}
