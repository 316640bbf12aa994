package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
)

// fillReleasedMirror is fillMirror for the released wigwag, which receives the same envelopes from its spool.
// Ask hasReleased first.
func (b *bench) fillReleasedMirror(ctx context.Context, dir string, size int) error {
	l, err := linkedLabel(dir)
	if err != nil {
		return err
	}
	lines, err := envelopes(size)
	if err != nil {
		return err
	}
	if err := os.WriteFile(daemon.SpoolPath(l), append(bytes.Join(lines, []byte("\n")), '\n'), 0o600); err != nil {
		return err
	}
	// Without its keys the account counts as unlinked, so sync stores the spool and ends, with no signal-cli.
	if err := os.Remove(filepath.Join(l.ConfigDir(), "data", keysFile)); err != nil {
		return err
	}
	sync := b.command(ctx, b.released, "sync", "--state-dir", dir)
	sync.Stderr = nil
	if out, err := sync.CombinedOutput(); err != nil {
		return fmt.Errorf("sync: %w\n%s", err, out)
	}
	_, err = linkedLabel(dir)
	return err
}
