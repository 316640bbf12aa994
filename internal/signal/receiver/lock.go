package receiver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// A receiver locks two files. The lock file keeps other receivers out, and the presence file shows [Inspect]
// that a receiver lives. Testing a lock takes it for a moment, so with one file Inspect could make [Lock] fail.
func lockPath(l label.Label) string     { return filepath.Join(l.Dir, "receiver.lock") }
func presencePath(l label.Label) string { return filepath.Join(l.Dir, "receiver.alive") }

var errOtherReceiver = fault.New(fault.Conflict, "another wigwag is already receiving for it, and one is enough. "+
	"To run this one, stop the other first; `wigwag service status` shows whether it is the service.")

// Held is a label's lock. The system releases it when the process dies.
type Held struct {
	lock, presence *flock.Flock
	// pidFile is the path of signal-tools' lock while that is held too.
	pidFile string
}

// Lock makes the caller the label's only receiver, which also keeps signal-tools'
// sync away. It creates the label's folder. If the label is taken, it fails at
// once with [fault.Conflict].
func Lock(l label.Label) (*Held, error) {
	held := &Held{lock: flock.New(lockPath(l)), presence: flock.New(presencePath(l))}
	if err := held.acquire(l); err != nil {
		_ = held.Release()
		return nil, fmt.Errorf("account %s: %w", l.Name, err)
	}
	return held, nil
}

func (h *Held) acquire(l label.Label) error {
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return err
	}
	locked, err := h.lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errOtherReceiver
	}
	if !l.Has(label.DaemonControl) {
		return nil // signal-tools never receives from an existing daemon.
	}
	if err := claimPIDFile(l); err != nil {
		return err
	}
	h.pidFile = pidFilePath(l)
	return nil
}

// announce locks the presence file. Store a status first, or a dead receiver's status would pass for the holder's.
func (h *Held) announce() error { return h.presence.Lock() }

// Release gives the label up. The folder may have been removed meanwhile.
func (h *Held) Release() error {
	var removeErr error
	if h.pidFile != "" {
		removeErr = removeIfThere(h.pidFile)
		h.pidFile = ""
	}
	presenceErr := h.presence.Close()
	lockErr := h.lock.Close()
	return errors.Join(removeErr, presenceErr, lockErr)
}

// isPresent reports whether a live receiver has announced itself.
func isPresent(l label.Label) (bool, error) { return isLocked(presencePath(l)) }

// isLocked reports whether some process holds an exclusive lock on the file at path. It creates nothing.
func isLocked(path string) (bool, error) {
	file := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	free, err := file.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return !free, nil
}

func removeIfThere(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
