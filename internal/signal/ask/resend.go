package ask

// This file gets a request or a notification to the phone when its send was not confirmed.
// The asker repeats it once. After that it is queued, and the receiver sends it until a copy is confirmed.

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

var (
	// outageRetries are for while Signal cannot be reached, when a try does no harm.
	outageRetries = loop.Backoff{First: time.Second, Longest: 15 * time.Second}
	// slowRetries are for when a try may put another copy on the phone, or prolong a rate limit.
	slowRetries = loop.Backoff{First: rateLimitedRetry, Longest: time.Hour}
)

const (
	// quickDoubts is how many doubtful tries are followed by a quick one. The network may have come back just after such a try.
	quickDoubts = 1
	// maxQueuedNotifications bounds the burst that follows an outage.
	maxQueuedNotifications = 200
)

// deliver sends an inserted post, and repeats it once if the outcome is unknown. Both tries together take
// no longer than one may. If neither is confirmed, it leaves the post to the receiver, unless it has files.
func (s *Service) deliver(ctx context.Context, p post) (Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout())
	defer cancel()
	receipt, err := s.sendOnce(ctx, p)
	if fault.Is(err, fault.Uncertain) && ctx.Err() == nil {
		// However the repeat fails, the first copy may have arrived, so the first error stands.
		if repeated, repeatErr := s.insertAndSend(ctx, p.repeated()); repeatErr == nil {
			return repeated, nil
		}
	}
	if !fault.MayHaveArrived(err) || len(p.files) > 0 {
		return receipt, err
	}
	failure, _ := fault.As(err)
	if queueErr := s.queueResend(context.WithoutCancel(ctx), p, failure); queueErr != nil {
		return receipt, failure // That is still true, and promises no further try.
	}
	return receipt, errQueued(failure)
}

func (s *Service) queueResend(ctx context.Context, p post, failure *fault.Error) error {
	return s.update(ctx, func(tx store.Tx) error {
		ends, err := endOfResending(tx, p)
		if err != nil {
			return err
		}
		due := tx.Now() + pauseAfter(failure, 0).Milliseconds()
		return tx.SaveResend(store.Resend{Post: p.id, Text: p.text, Cause: causeOf(failure), Due: due, Ends: ends})
	})
}

var errQueueIsFull = errors.New("too many notifications wait to be sent again")

// endOfResending is when a post is no longer worth sending. It fails for a notification that there is no room for.
func endOfResending(tx store.Tx, p post) (int64, error) {
	if p.request != "" {
		carried, err := tx.Request(p.request)
		return carried.ExpiresAt, err
	}
	queued, err := tx.CountQueuedNotifications(tx.Now())
	if err != nil {
		return 0, err
	}
	if queued >= maxQueuedNotifications {
		return 0, errQueueIsFull
	}
	return tx.Now() + noticeLifetime.Milliseconds(), nil
}

// errQueued is the error of a message that the receiver has taken over. It keeps the failure's code and details.
func errQueued(failure *fault.Error) *fault.Error {
	queued := fault.New(failure.Code, "%s Do not send it again: wigwag does that by itself, as long as it is receiving for this account.", causeOf(failure))
	queued.Details = failure.Details
	return queued
}

// causeOf words a failure for somebody who need not act on it.
func causeOf(failure *fault.Error) fault.Wording {
	if failure.Code == fault.Uncertain {
		return fault.Wordf("Signal has not confirmed the message, as when the network is down, so it may not be on the phone.")
	}
	return failure.Wording()
}

// pauseAfter is the time until the next try, after one that failed although Signal may have been reachable.
func pauseAfter(failure *fault.Error, doubts int) time.Duration {
	asked := min(failure.RetryAfter(), slowRetries.Longest) // A solved captcha ends a limit early.
	switch {
	case doubts > quickDoubts:
		return max(asked, slowRetries.Wait(doubts-quickDoubts-1))
	case failure.Code == fault.RateLimited:
		return cmp.Or(asked, slowRetries.First)
	}
	return outageRetries.First
}

// resendDue sends the queued messages that are due, oldest first. It stops at one that shows an outage.
func (s *Settler) resendDue(ctx context.Context, m *mirror.Mirror, connection Connection, current *round) error {
	service := New(m, connection.Sender, s.options)
	for ctx.Err() == nil {
		queued, err := store.Read(ctx, m).NextResend(current.now)
		if err != nil {
			return err
		}
		if queued.Post == 0 {
			s.failedResends = 0
			return nil
		}
		if !current.reached(max(queued.Due, s.noResendsBefore)) {
			return nil
		}
		isOutage, err := service.resend(ctx, queued, connection)
		if err != nil {
			return err
		}
		if isOutage {
			s.noResendsBefore = s.options.now() + outageRetries.Wait(s.failedResends).Milliseconds()
			s.failedResends++
		}
	}
	return nil
}

// resend makes one try, and then removes the message from the queue or stores what is to come of it.
func (s *Service) resend(ctx context.Context, queued store.QueuedResend, connection Connection) (isOutage bool, err error) {
	to, err := s.person(s.committed(ctx), queued.Chat)
	if err != nil {
		return false, err
	}
	first := post{to: to, text: queued.Text, session: queued.Session, request: queued.Request, caller: Caller{ID: queued.Caller, atDesk: queued.AtDesk}}
	_, err = s.insertAndSend(ctx, first.repeated())
	uncancelled := context.WithoutCancel(ctx)
	if err == nil {
		return false, s.update(uncancelled, func(tx store.Tx) error { return tx.DeleteResend(queued.Post) })
	}
	failure, isFault := fault.As(err)
	if !isFault {
		return false, err
	}

	queued.Cause = causeOf(failure)
	isOutage = failure.Code == fault.Upstream || connection.isDownAfter(ctx, failure)
	if !isOutage {
		queued.Doubts++
		queued.Due = s.options.now() + pauseAfter(failure, queued.Doubts).Milliseconds()
	}
	return isOutage, s.update(uncancelled, func(tx store.Tx) error { return tx.SaveResend(queued.Resend) })
}

// isDownAfter reports whether a send was left unconfirmed because Signal cannot be reached.
func (c Connection) isDownAfter(ctx context.Context, sendErr error) bool {
	if !fault.Is(sendErr, fault.Uncertain) || c.Online == nil {
		return false
	}
	return !c.Online(ctx)
}
