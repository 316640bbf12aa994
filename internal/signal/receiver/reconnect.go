package receiver

import (
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// steadyAfter is how long a stream must last for the backoff to start anew.
	steadyAfter = 30 * time.Second
	// defaultPingEvery is how often a daemon must show that it still answers.
	defaultPingEvery = time.Minute
)

// reconnectBackoff spaces out the attempts to reach a daemon that keeps failing.
type reconnectBackoff struct{ pauses int }

// next returns the pause before the next attempt, given how long the last stream was up.
func (b *reconnectBackoff) next(uptime time.Duration) time.Duration {
	if uptime >= steadyAfter {
		b.pauses = 0
	}
	wait := loop.Backoff{First: 100 * time.Millisecond, Longest: time.Minute}.Wait(b.pauses)
	b.pauses++
	return wait
}

// retryableError is a failure that reconnecting may mend. Any other error ends the receiver.
type retryableError struct{ error }

func (e retryableError) Unwrap() error { return e.error }

func isRetryable(err error) bool {
	_, ok := errors.AsType[retryableError](err)
	return ok
}
