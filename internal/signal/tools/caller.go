package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// startedAt is when this process started.
var startedAt = time.Now()

// runningFolder holds a file for each MCP server that has written to the owner, locked for as long
// as that server runs. The dot keeps it from being taken for a label.
const runningFolder = ".running"

// newLockAge is how long a new lock file is spared, since its server may not have locked it yet.
const newLockAge = time.Minute

// readingDesk returns desk as this caller's. A server takes over from those that the same host ran in
// the same folder, and that had ended their work before it started: that is how a restart looks.
func (p *Provider) readingDesk(ctx context.Context, desk *ask.Desk) (*ask.Desk, error) {
	self, err := p.identify(ctx)
	if err != nil {
		return nil, err
	}
	earlier, err := desk.CallersBefore(ctx, self.place, startedAt.UnixMilli())
	if err != nil {
		return nil, err
	}
	caller := ask.Caller{ID: self.callerID, Session: self.session}
	for _, id := range earlier {
		if !isRunning(p.lockPath(id)) {
			caller.Predecessors = append(caller.Predecessors, id)
		}
	}
	return desk.As(caller), nil
}

// sendingDesk returns desk as this caller's, once other servers can see that it is running.
func (p *Provider) sendingDesk(ctx context.Context, desk *ask.Desk) (*ask.Desk, error) {
	self, err := p.identify(ctx)
	if err != nil {
		return nil, err
	}
	if self.isServer {
		if err := p.showRunning(self.callerID); err != nil {
			return nil, fmt.Errorf("nothing was sent, since the state folder cannot be written to: %w", err)
		}
	}
	return desk.As(ask.Caller{ID: self.callerID}), nil
}

func (p *Provider) lockPath(callerID string) string {
	return filepath.Join(p.Home.Dir, runningFolder, callerID)
}

// showRunning takes this server's lock, which the system releases when the process ends.
func (p *Provider) showRunning(callerID string) error {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	if p.session.running != nil {
		return nil
	}
	path := p.lockPath(callerID)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	removeEndedLocks(filepath.Dir(path))
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return err
	}
	p.session.running = lock
	return nil
}

// isRunning reports whether a server holds the lock at path. In doubt it does, so that nobody takes over its replies.
func isRunning(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	return !free
}

// removeEndedLocks only tidies, so it leaves what it cannot remove.
func removeEndedLocks(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if time.Since(info.ModTime()) > newLockAge && !isRunning(path) {
			_ = os.Remove(path)
		}
	}
}
