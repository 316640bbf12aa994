package loop

import (
	"context"
	"log/slog"
	"math"
	"time"
)

// Never is the time that a step returns when it has nothing to wait for.
const Never int64 = math.MaxInt64

const (
	// longestPause is short because timers stand still while a laptop sleeps.
	longestPause    = time.Minute
	pauseAfterError = time.Second
)

// Scheduler runs background work whose due times are kept in a database.
type Scheduler struct {
	// Watch receives whenever the work that topic names has changed, until stop is called.
	Watch func(topic string) (woken <-chan struct{}, stop func())
	Now   func() time.Time
	Log   *slog.Logger
}

// Repeat calls step until ctx ends. A step returns when it is next due, in Unix
// milliseconds, and is called sooner if topic is announced. A step that fails
// is logged as "could not " followed by what, and is soon tried again.
func (s Scheduler) Repeat(ctx context.Context, topic, what string, step func() (next int64, err error)) {
	woken, stop := s.Watch(topic)
	defer stop()
	for {
		next, err := step()
		if ctx.Err() != nil {
			return
		}
		pause := s.pauseUntil(next)
		if err != nil {
			s.Log.Error("could not "+what, "error", err)
			pause = pauseAfterError
		}
		select {
		case <-woken:
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func (s Scheduler) pauseUntil(next int64) time.Duration {
	milliseconds := min(next-s.Now().UnixMilli(), longestPause.Milliseconds())
	return time.Duration(milliseconds) * time.Millisecond
}
