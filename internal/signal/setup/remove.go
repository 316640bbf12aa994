package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

const receiverWait = 5 * time.Second

// Remove uninstalls l's services and deletes its folder: keys, history and received files.
// It fails, with the folder whole, while a receiver runs.
func Remove(ctx context.Context, l label.Label) error {
	// Where no service can be found, none was installed.
	if services, err := autostart.Find(l); err == nil {
		if err := services.Purge(ctx); err != nil {
			return err
		}
	}
	held, err := receiver.Lock(l)
	for deadline := time.Now().Add(receiverWait); fault.Is(err, fault.Conflict) && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
		held, err = receiver.Lock(l)
	}
	if fault.Is(err, fault.Conflict) {
		return fault.New(fault.Conflict, "Account %s is in use, so nothing of it was deleted. End the `sync` or agent that receives for it, then remove it again.", l.Name)
	} else if err != nil {
		return err
	}
	defer func() { _ = held.Release() }()
	if err := daemon.Stop(l); err != nil {
		return err
	}
	err = os.RemoveAll(l.Dir)
	if err != nil && runtime.GOOS == "windows" { // which deletes no open file, so our lock is left
		err = errors.Join(held.Release(), os.RemoveAll(l.Dir))
	}
	if err != nil {
		return fmt.Errorf("%w; correct that and remove it again", err)
	}
	return nil
}

// StopOrphanedDaemon ends a signal-cli that outlived a crash of l's receiver, unless another receiver has it.
func StopOrphanedDaemon(l label.Label) error {
	if _, found, err := daemon.Find(l); !found {
		return err
	}
	held, err := receiver.Lock(l)
	if fault.Is(err, fault.Conflict) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(daemon.Stop(l), held.Release())
}
