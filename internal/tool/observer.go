package tool

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Observer is called after each call of a tool, for metrics. failure is nil if it succeeded.
type Observer func(name string, began time.Time, failure *fault.Error)

type observerKey struct{}

// WithObserver returns a context in which each call of a tool is reported to o.
func WithObserver(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, o)
}
