package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// withNewKeys links a device in a staging folder beside l's, and calls keep to
// move the keys into place. Whatever is left in the staging folder is then deleted.
func withNewKeys(ctx context.Context, l label.Label, o LinkOptions, keep func(staged label.Label, made label.Link) error) error {
	// No label starts with a dot, so this folder is never listed as an account.
	staging := filepath.Join(filepath.Dir(l.Dir), ".linking-"+l.Name)
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(staging, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return fault.New(fault.Conflict, "Another `wigwag link` is waiting for a scan for %s. Finish or end that one first.", l.Name)
	}
	defer lock.Close()
	defer os.RemoveAll(staging)

	// Each attempt gets its own subfolder, since the signal-cli of a killed attempt may still be writing.
	dir, err := os.MkdirTemp(staging, "")
	if err != nil {
		return err
	}
	staged := label.Label{Name: l.Name, Dir: dir}
	if err := os.Mkdir(staged.ConfigDir(), 0o700); err != nil {
		return err
	}
	made, err := provision(ctx, staged, o)
	if err != nil {
		return err
	}
	return keep(staged, made)
}

// replaceKeys sets l's old keys aside, and puts the staged ones in their place.
// The received files lie in the folder of the keys, and are moved back to stay with the history.
func replaceKeys(l, staged label.Label) error {
	aside := l.ConfigDir() + ".unlinked-" + time.Now().Format("20060102150405")
	if err := os.RemoveAll(staged.AttachmentsDir()); err != nil {
		return err
	}
	moves := []struct{ from, to string }{
		{from: l.ConfigDir(), to: aside},
		{from: staged.ConfigDir(), to: l.ConfigDir()},
		{from: filepath.Join(aside, filepath.Base(l.AttachmentsDir())), to: l.AttachmentsDir()},
	}
	for _, move := range moves {
		err := os.Rename(move.from, move.to)
		if errors.Is(err, fs.ErrNotExist) {
			continue // The label had no keys, or no received files.
		}
		if err != nil {
			return fmt.Errorf("put the new keys in place: %w; correct that and link again", err)
		}
	}
	return nil
}
