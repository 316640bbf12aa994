package receiver

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// On an existing daemon any process may receive, but the settings of `wigwag sync`
// say what is to be stored. So sync locks a further file, and the others give way to that.
func precedencePath(l label.Label) string { return filepath.Join(l.Dir, "receiver.wanted") }

const (
	giveWayEvery = 500 * time.Millisecond
	// Those who only look hold the file for a moment, which must not pass for another sync.
	lookPatience, lookRetry = 300 * time.Millisecond, 10 * time.Millisecond
)

// TakePrecedence makes every [RunAsFallback] give way until release. It reports false if another process has done so.
func TakePrecedence(ctx context.Context, l label.Label) (taken bool, release func()) {
	wanted := flock.New(precedencePath(l))
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	if os.MkdirAll(l.Dir, 0o700) == nil { // Run reports what is wrong with the folder
		taken, _ = wanted.TryLockContext(ctx, lookRetry)
	}
	return taken, func() { _ = wanted.Close() }
}

// RunAsFallback calls receive, until ctx ends, whenever no process has taken precedence.
func RunAsFallback(ctx context.Context, l label.Label, receive func(context.Context) error) error {
	for ; ctx.Err() == nil; loop.Sleep(ctx, giveWayEvery) {
		if isWanted(l) {
			continue
		}
		turn, giveWay := context.WithCancel(ctx)
		go func() {
			defer giveWay()
			for loop.Sleep(turn, giveWayEvery) {
				if isWanted(l) {
					return
				}
			}
		}()
		err := receive(turn)
		if giveWay(); err != nil {
			return err
		}
	}
	return nil
}

func isWanted(l label.Label) bool {
	wanted := flock.New(precedencePath(l), flock.SetFlag(os.O_RDONLY))
	defer wanted.Close()
	free, err := wanted.TryRLock()
	return err == nil && !free
}
