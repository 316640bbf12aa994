package hook

import (
	"context"
	"io"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// watchFor is how long a watcher stays with a prompt.
const watchFor = 24 * time.Hour

// Watch stays with a prompt that no hook can answer any more, and tells the owner of it if they leave before it is answered.
// transcriptEnd is where the session's transcript ended when the prompt came.
func (h Hook) Watch(ctx context.Context, in io.Reader, transcriptEnd int64) error {
	return h.handle(in, func(v *invocation) error { return v.watch(ctx, transcriptEnd) })
}

func (v *invocation) watch(ctx context.Context, transcriptEnd int64) error {
	shown := v.findDialogAfterHook(ctx, transcriptEnd)
	if shown == nil {
		return nil
	}
	if err := v.connect(ctx); err != nil {
		return err
	}
	ctx, stop := v.followOwnerAndDialog(ctx, shown)
	defer stop()
	remark := ""
	if v.Host.Name != hosts.ClaudeCode.Name {
		// These hosts record an answer only once the call has run, and nothing when they are killed.
		remark = "It asked this earlier, and has not moved on. If you have answered it or closed it, ignore this."
	}
	err := v.whenAbsent(ctx, v.After, watchFor, func() error {
		if err := shown.ending(); err != nil {
			return err
		}
		return v.callToDesk(ctx, remark)
	})
	return ignoreEndOfDialog(err)
}
