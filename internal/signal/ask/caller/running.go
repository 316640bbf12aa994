package caller

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// runningFolder is in the state folder. The dot keeps it from being taken for a label.
	runningFolder = ".running"
	// newLockAge is how long a new lock file is spared, since its server may not have locked it yet.
	newLockAge = time.Minute
)

// runningLocks shows which MCP servers still run. Each that has written to the owner has
// a file in dir, named by its id, and holds a lock on it until the system releases that.
type runningLocks struct {
	dir string

	mu sync.Mutex
	// own is this server's lock, once it has taken it.
	own *flock.Flock
}

// hold takes this server's lock, unless it has it already.
func (r *runningLocks) hold(id string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.own != nil {
		return nil
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	r.removeEnded()
	lock := flock.New(filepath.Join(r.dir, id))
	if err := lock.Lock(); err != nil {
		return err
	}
	r.own = lock
	return nil
}

// isHeld reports whether the server with this id holds its lock. In doubt it does, so that nobody takes over its replies.
func (r *runningLocks) isHeld(id string) bool {
	lock := flock.New(filepath.Join(r.dir, id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	return !free
}

// removeEnded removes the files of servers that have ended. It only tidies, so it leaves what it cannot remove.
func (r *runningLocks) removeEnded() {
	entries, _ := os.ReadDir(r.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		if time.Since(info.ModTime()) > newLockAge && !r.isHeld(entry.Name()) {
			_ = os.Remove(filepath.Join(r.dir, entry.Name()))
		}
	}
}
