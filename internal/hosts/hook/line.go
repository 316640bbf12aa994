package hook

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// A rememberingLine makes its session known before the owner can reply to it.
type rememberingLine struct {
	work.Line
	invocation *invocation
	remembered bool
}

func (l *rememberingLine) Notify(ctx context.Context, text string) error {
	l.remember(ctx)
	return l.Line.Notify(ctx, text)
}

func (l *rememberingLine) Open(ctx context.Context, spec request.Spec) (string, error) {
	l.remember(ctx)
	return l.Line.Open(ctx, spec)
}

// remember lets the message go out even if it fails, since only replies depend on it.
func (l *rememberingLine) remember(ctx context.Context) {
	if l.remembered || l.invocation.session.ID == "" {
		return
	}
	l.remembered = true
	l.invocation.warnOf(l.invocation.Sessions.Remember(ctx, l.invocation.session))
}
