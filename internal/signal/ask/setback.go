package ask

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// setBackBy is how far in the future a past event must lie to show that the clock was set back.
const setBackBy = 10 * time.Second

// inFuture reports whether an event that has happened is dated after now, because the clock was set back.
// Whatever waits a moment after such an event would wait until the clock had caught up.
func inFuture(at, now int64) bool { return at > now+setBackBy.Milliseconds() }

// forgetFuture drops the settler's own times if they are from before the clock was set back.
func (c *Settler) forgetFuture(now int64) {
	if inFuture(c.workedAt, now) {
		c.caughtUpAt, c.retryAt, c.probedAt, c.probeAt = 0, 0, 0, 0
	}
	c.workedAt = now
	if at := c.backlogAt.Load(); inFuture(at, now) {
		c.backlogAt.CompareAndSwap(at, now)
	}
}

// pullBack moves what is stored as having happened in the future to just before now.
// After the clock is set back, replies would otherwise seem older than what they answer.
func pullBack(tx mirror.Tx) error {
	future, justNow := tx.Now()+setBackBy.Milliseconds(), tx.Now()-setBackBy.Milliseconds()
	for _, statement := range []string{
		`UPDATE ask_requests SET opened = $2 WHERE status IN ('pending', 'approved') AND taken = 0 AND opened > $1`,
		`UPDATE ask_requests SET settled = $2 WHERE status = 'approved' AND taken = 0 AND settled > $1`,
		`UPDATE ask_posts SET began = $2 WHERE began > $1`,
		`UPDATE ask_crossings SET at = $2 WHERE at > $1`,
		`UPDATE ask_waiting SET at = $2 WHERE at > $1`,
	} {
		if err := tx.Exec(statement, future, justNow); err != nil {
			return err
		}
	}
	return nil
}
