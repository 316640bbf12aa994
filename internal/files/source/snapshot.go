package source

import (
	"context"
	"io"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

// Snapshot is a private copy of a file, which has passed the checks for sending.
type Snapshot struct {
	name string
	size int64
	file *os.File
}

// Snapshot copies the file into the temporary folder, and checks the copy with [inspect.ForSending].
// Its error is a fault, unless ctx ended. The caller closes the result.
func (f File) Snapshot(ctx context.Context) (*Snapshot, error) {
	file, err := os.CreateTemp("", "wigwag-send-")
	if err != nil {
		return nil, f.explain(ctx, err)
	}
	// Without a name, the copy can be neither changed nor left behind by a crash. Windows refuses, and Close tries again.
	_ = os.Remove(file.Name())
	snapshot := &Snapshot{name: f.Name(), size: f.Size(), file: file}
	if err := snapshot.fill(ctx, f); err != nil {
		snapshot.Close()
		return nil, f.explain(ctx, err)
	}
	return snapshot, nil
}

func (s *Snapshot) fill(ctx context.Context, original File) error {
	if err := original.CopyTo(s.file); err != nil {
		return err
	}
	_, err := inspect.ForSending(ctx, inspect.File{Name: s.name, Data: s.file, Size: s.size})
	return err
}

// explain words a disk error. A refusal passes through.
func (f File) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, isRefusal := fault.As(err); isRefusal {
		return err
	}
	return fault.New(fault.Internal, "Nothing was sent, as %q could not be copied and checked: %v. Try again, if the temporary folder has room.",
		f.path, nofollow.WithoutPath(err))
}

// Upload returns the copy for a hub. Each call starts again at its first byte.
func (s *Snapshot) Upload() attachment.Upload {
	return attachment.Upload{Name: s.name, Size: s.size, Body: io.NewSectionReader(s.file, 0, s.size)}
}

// Close removes the copy.
func (s *Snapshot) Close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
