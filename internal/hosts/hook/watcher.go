package hook

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// watchFor is how long a watcher stays with a prompt.
const watchFor = 24 * time.Hour

// Watch stays with a prompt that no hook can answer any more, and tells the owner of it if they leave before it is answered.
// transcriptEnd is where the session's transcript ended when the prompt came.
func (h Hook) Watch(ctx context.Context, in io.Reader, transcriptEnd int64) error {
	v, err := h.begin(in)
	if err != nil {
		return err
	}
	err = v.watch(ctx, transcriptEnd)
	return errors.Join(append(v.troubles, err)...)
}

func (v *visit) watch(ctx context.Context, transcriptEnd int64) error {
	shown := v.findDialogAfterHook(ctx, transcriptEnd)
	if shown == nil {
		return nil
	}
	if err := v.connect(ctx); err != nil {
		return err
	}
	ctx, stop := v.followOwnerAndDialog(ctx, shown)
	defer stop()
	if err := v.awaitAbsence(ctx, v.After, watchFor); err != nil {
		return ignoreEndOfDialog(err)
	}
	if shown.isOver() {
		return nil
	}
	if v.Host.Name == hosts.ClaudeCode.Name {
		return v.callToDesk(ctx, "")
	}
	// These hosts record an answer only once the call has run.
	return v.callToDesk(ctx, "It asked before you left, and has not moved on. If you have answered, the call is still running.")
}
