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

// Receivers compete for one file, and the winner shows itself on another.
// Those who only look touch the second, so they never beat a receiver to the first.
func contestPath(l label.Label) string  { return filepath.Join(l.Dir, "receiver.lock") }
func presencePath(l label.Label) string { return filepath.Join(l.Dir, "receiver.alive") }

// Held is a label's lock. The system releases it when the process dies.
type Held struct {
	contest, presence *flock.Flock
	pidFile           string
}

// Lock makes the caller the label's only receiver, which also keeps signal-tools'
// sync away. It creates the label's folder. If the label is taken, it fails at
// once with [fault.Conflict].
func Lock(l label.Label) (*Held, error) {
	h := &Held{contest: flock.New(contestPath(l)), presence: flock.New(presencePath(l))}
	if err := h.take(l); err != nil {
		_ = h.Release()
		return nil, fmt.Errorf("account %s: %w", l.Name, err)
	}
	return h, nil
}

func (h *Held) take(l label.Label) error {
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return err
	}
	if won, err := h.contest.TryLock(); err != nil {
		return err
	} else if !won {
		return fault.New(fault.Conflict, "another wigwag is already receiving for it, and one is enough. "+
			"To run this one, stop the other first; `wigwag service status` shows whether it is the service.")
	}
	if l.Has(label.DaemonControl) {
		if err := claimPIDFile(l); err != nil {
			return err
		}
		h.pidFile = pidFilePath(l)
	}
	return nil
}

// show tells those who look that the stored status is the holder's, and no longer a dead receiver's.
func (h *Held) show() error { return h.presence.Lock() }

// Release gives the label up. The folder may have been removed meanwhile.
func (h *Held) Release() error {
	var err error
	if h.pidFile != "" {
		err = removeIfThere(h.pidFile)
		h.pidFile = ""
	}
	return errors.Join(err, h.presence.Close(), h.contest.Close())
}

// isPresent reports whether a live receiver has shown itself. It creates nothing.
func isPresent(l label.Label) (bool, error) {
	presence := flock.New(presencePath(l), flock.SetFlag(os.O_RDONLY))
	defer presence.Close()
	free, err := presence.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, err
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
