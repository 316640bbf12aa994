package files

import (
	"context"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// WriteOut puts private copies of files in l's outbox, if its daemon takes them by path, and otherwise returns no paths.
// Their names must be safe. Call remove once the daemon has answered. What a crash leaves goes with [Store.Sweep].
func WriteOut(ctx context.Context, l label.Label, uploads []signalcli.Upload) (paths []string, remove func(), err error) {
	if len(uploads) == 0 || !l.Has(label.DaemonFiles) {
		return nil, func() {}, nil
	}
	scratch, err := StoreOf(l).newScratch()
	if err != nil {
		return nil, nil, errNotWrittenOut(err)
	}
	for i, upload := range uploads {
		copied, err := scratch.copyIn(ctx, i, upload.Name, upload.Size, func(w io.Writer) error {
			_, err := io.Copy(w, io.NewSectionReader(upload.Data, 0, upload.Size))
			return err
		})
		if err == nil {
			err = copied.Close()
		}
		if err != nil {
			scratch.remove()
			return nil, nil, errNotWrittenOut(err)
		}
		paths = append(paths, copied.Name())
	}
	return paths, scratch.remove, nil
}

func errNotWrittenOut(err error) error {
	return fault.New(fault.Upstream, "Nothing was sent, as a file could not be copied for signal-cli: %v. Check that the disk has room.", nofollow.WithoutPath(err))
}
