package files

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/durable"
)

// ImportedPrefix starts the id of a file that came from an export.
const ImportedPrefix = "wigwag-import-"

// Staging holds files from an export until the mirror has their messages. What a crash leaves in it goes with a [Store.Sweep].
type Staging struct{ scratch *scratchFolder }

// NewStaging makes an empty staging folder. Close it when done.
func (s Store) NewStaging() (*Staging, error) {
	if err := os.MkdirAll(s.Attachments, 0o700); err != nil {
		return nil, err
	}
	scratch, err := s.newScratch()
	if err != nil {
		return nil, err
	}
	return &Staging{scratch}, nil
}

func (s *Staging) stagedPath(id string) string { return filepath.Join(s.scratch.dir, id) }
func (s *Staging) finalPath(id string) string  { return filepath.Join(s.scratch.store.Attachments, id) }

// Reuse stages the attachment with this id without copying it, and reports whether it could.
// The staged file outlives a scrub of the attachment.
func (s *Staging) Reuse(id string) bool { return os.Link(s.finalPath(id), s.stagedPath(id)) == nil }

// Add stages what fill writes, up to limit bytes, and waits until that is on the disk. After an error nothing is staged.
func (s *Staging) Add(ctx context.Context, id string, limit int64, fill func(io.Writer) error) error {
	file, err := os.OpenFile(s.stagedPath(id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = fill(&limitedWriter{ctx: ctx, to: file, room: limit})
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		s.Discard(id)
		return err
	}
	return nil
}

// Keep makes staged files attachments. It passes over those that it has moved before.
func (s *Staging) Keep(ids []string) error {
	for _, id := range ids {
		err := os.Rename(s.stagedPath(id), s.finalPath(id))
		if err != nil && !s.isKept(id) {
			return err
		}
	}
	if len(ids) > 0 {
		durable.SyncFolder(s.scratch.store.Attachments)
	}
	return nil
}

func (s *Staging) isKept(id string) bool {
	_, err := os.Stat(s.finalPath(id))
	return err == nil
}

// Discard removes a staged file, if it is still there.
func (s *Staging) Discard(id string) { _ = os.Remove(s.stagedPath(id)) }

// Close removes the folder with all that is still staged.
func (s *Staging) Close() { s.scratch.remove() }
