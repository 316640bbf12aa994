// Package uplock has the locks by which the `wigwag up` processes of one state folder
// agree on who runs the agents. A lock ends with its process, however that ends.
package uplock

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	startingFile, runningFile = "runner.starting", "runner.lock"
	retryEvery                = 20 * time.Millisecond
)

// Locks are one process's.
type Locks struct{ starting, running *flock.Flock }

// In returns the locks of a state folder. It takes none yet.
func In(stateDir string) Locks { return locksIn(stateDir) }

func locksIn(stateDir string, options ...flock.Option) Locks {
	return Locks{
		starting: flock.New(filepath.Join(stateDir, startingFile), options...),
		running:  flock.New(filepath.Join(stateDir, runningFile), options...),
	}
}

// BeginStart waits until no other `up` is starting. One starts at a time, so that the next finds its hub and agent.
func (l Locks) BeginStart(ctx context.Context) error {
	_, err := l.starting.TryLockContext(ctx, retryEvery)
	return err
}

// EndStart lets the next `up` begin.
func (l Locks) EndStart() { _ = l.starting.Unlock() }

// ClaimAgents reports whether this process is now the one that runs the agents. Call it after [Locks.BeginStart].
func (l Locks) ClaimAgents() (bool, error) { return l.running.TryLock() }

// Close gives up both locks.
func (l Locks) Close() {
	_ = l.running.Close()
	_ = l.starting.Close()
}

// IsRunning reports whether a process runs the agents of a state folder. It creates no file.
func IsRunning(ctx context.Context, stateDir string) (bool, error) {
	locks := locksIn(stateDir, flock.SetFlag(os.O_RDONLY))
	defer locks.Close()
	// An `up` that began during the look would take this process for the one that runs the agents.
	err := locks.BeginStart(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	free, err := locks.ClaimAgents()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, err
}
