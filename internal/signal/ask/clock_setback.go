package ask

// This file copes with this machine's clock being set back, which leaves past events dated in the future.
// Deadlines stay where they are, so a pending request lives longer by as much.

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// setbackMargin is how far in the future a past event must lie to show that the clock was set back.
const setbackMargin = 10 * time.Second

// isInFuture reports whether an event that has happened is dated after now.
// Whatever waits a moment after such an event would wait until the clock had caught up.
func isInFuture(at, now int64) bool { return at > now+setbackMargin.Milliseconds() }

// forgetFutureTimes drops the settler's own times if they are from before the clock was set back.
func (s *Settler) forgetFutureTimes(now int64) {
	if isInFuture(s.lastRoundAt, now) {
		s.noExpiryBefore, s.noNoticesBefore, s.lastProbeAt, s.nextProbeAt = 0, 0, 0, 0
		s.resends = resendPace{}
	}
	s.lastRoundAt = now
	if at := s.backlogAt.Load(); isInFuture(at, now) {
		s.backlogAt.CompareAndSwap(at, now)
	}
}

// redateFutureEvents moves what is stored as having happened in the future to
// just before now. Replies would otherwise seem older than what they answer.
func redateFutureEvents(tx store.Tx) error {
	margin := setbackMargin.Milliseconds()
	return tx.Redate(tx.Now()+margin, tx.Now()-margin)
}
