package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

const (
	// receiverWait is how long the receiver of a service that was just stopped may take to end.
	receiverWait = 5 * time.Second
	lockInterval = 100 * time.Millisecond
)

// Remove uninstalls l's services and deletes its folder: keys, history and received files.
// It fails, with the folder whole, while a receiver runs.
func Remove(ctx context.Context, l label.Label) error {
	// Find fails on a system without services, or without a home folder. Then none can have been installed.
	if services, err := autostart.Find(l); err == nil {
		if err := services.Purge(ctx); err != nil {
			return err
		}
	}
	held, err := waitForReceiverLock(ctx, l)
	if fault.Is(err, fault.Conflict) {
		return fault.New(fault.Conflict, "Account %s is in use, so nothing of it was deleted. End the `sync`, hub or agent that receives for it, then remove it again.", l.Name)
	}
	if err != nil {
		return err
	}
	defer func() { _ = held.Release() }()
	if err := daemon.Stop(l); err != nil {
		return err
	}
	if err := removeLockedFolder(l.Dir, held); err != nil {
		return fmt.Errorf("%w; correct that and remove it again", err)
	}
	return nil
}

// waitForReceiverLock is [receiver.Lock], tried for up to [receiverWait] while another process has the lock.
func waitForReceiverLock(ctx context.Context, l label.Label) (*receiver.Held, error) {
	ctx, cancel := context.WithTimeout(ctx, receiverWait)
	defer cancel()
	for {
		held, err := receiver.Lock(l)
		if !fault.Is(err, fault.Conflict) {
			return held, err
		}
		if !loop.Sleep(ctx, lockInterval) {
			return nil, err
		}
	}
}

// removeLockedFolder deletes dir, which holds the files of the lock.
func removeLockedFolder(dir string, held *receiver.Held) error {
	err := os.RemoveAll(dir)
	if err == nil {
		return nil
	}
	if runtime.GOOS != "windows" {
		return err
	}
	// Windows deletes no open file, so the lock's files are left until it is released.
	releaseErr := held.Release()
	return errors.Join(releaseErr, os.RemoveAll(dir))
}

// StopOrphanedDaemon ends a signal-cli that outlived a crash of l's receiver, unless another receiver has taken it over.
func StopOrphanedDaemon(l label.Label) error {
	_, found, err := daemon.Find(l)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	held, err := receiver.Lock(l)
	if fault.Is(err, fault.Conflict) {
		return nil
	}
	if err != nil {
		return err
	}
	stopErr := daemon.Stop(l)
	return errors.Join(stopErr, held.Release())
}
