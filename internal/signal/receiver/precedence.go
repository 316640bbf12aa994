package receiver

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// A hub's bridge may receive, and on an existing daemon any wigwag process may. But only `wigwag sync` has
// the settings that say what is stored. So sync locks this file, and the other processes stop receiving while it is locked.
func precedencePath(l label.Label) string { return filepath.Join(l.Dir, "receiver.wanted") }

const (
	precedenceCheckEvery = 500 * time.Millisecond
	// Another process's check holds the lock for a moment, so taking it is tried for longer than that.
	precedenceLockTimeout = 300 * time.Millisecond
	precedenceLockRetry   = 10 * time.Millisecond
)

// TakePrecedence makes every [RunAsFallback] stop receiving until release is called.
// It reports false if another process has precedence.
func TakePrecedence(ctx context.Context, l label.Label) (taken bool, release func()) {
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return false, func() {} // Run reports what is wrong with the folder.
	}
	ctx, cancel := context.WithTimeout(ctx, precedenceLockTimeout)
	defer cancel()
	lock := flock.New(precedencePath(l))
	taken, _ = lock.TryLockContext(ctx, precedenceLockRetry) // After any error it is not taken.
	return taken, func() { _ = lock.Close() }
}

// RunAsFallback calls receive whenever no process has taken precedence, until ctx ends or receive fails.
func RunAsFallback(ctx context.Context, l label.Label, receive func(context.Context) error) error {
	for ctx.Err() == nil {
		if !precedenceIsTaken(l) {
			if err := receiveUntilPreempted(ctx, l, receive); err != nil {
				return err
			}
		}
		loop.Sleep(ctx, precedenceCheckEvery)
	}
	return nil
}

// receiveUntilPreempted calls receive with a context that ends once a process takes precedence.
func receiveUntilPreempted(ctx context.Context, l label.Label, receive func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for loop.Sleep(ctx, precedenceCheckEvery) {
			if precedenceIsTaken(l) {
				cancel()
				return
			}
		}
	}()
	return receive(ctx)
}

func precedenceIsTaken(l label.Label) bool {
	locked, _ := isLocked(precedencePath(l)) // If the file cannot be checked, receiving goes on.
	return locked
}
