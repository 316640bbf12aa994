package ask

// This file is the asker's part in getting a request or a notification to the phone. The message is queued
// before it is sent, so that the receiver can take over if the asker fails or dies. That part is in resend.go.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

const (
	// takeOverAfter is how long the receiver leaves a message to its asker.
	takeOverAfter = sendTimeout + 10*time.Second
	// maxQueuedNotifications bounds what follows an outage.
	maxQueuedNotifications = 200
)

// queueUntil queues an inserted post for the receiver, which sends it if no copy is confirmed, up to a time.
func (p *post) queueUntil(tx store.Tx, ends int64) error {
	p.resendID = p.id
	return tx.InsertResend(store.Resend{Post: p.id, Text: p.text, Due: tx.Now() + takeOverAfter.Milliseconds(), Ends: ends})
}

// queueNotification is [post.queueUntil] for a post that carries no request. It does nothing if the queue is full.
func (p *post) queueNotification(tx store.Tx) error {
	queued, err := tx.CountQueuedNotifications(tx.Now())
	if err != nil {
		return err
	}
	if queued >= maxQueuedNotifications {
		return nil
	}
	return p.queueUntil(tx, tx.Now()+noticeLifetime.Milliseconds())
}

// deliver sends an inserted post, and repeats it once if the outcome is unknown. Both tries together
// take no longer than one may. If neither is confirmed, a queued post is left to the receiver.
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
	if !fault.MayHaveArrived(err) || !p.isQueued() {
		return receipt, err
	}
	failure, _ := fault.As(err)
	// If this fails, the receiver still takes over, only later.
	_ = s.update(context.WithoutCancel(ctx), func(tx store.Tx) error {
		return tx.UpdateResend(store.Resend{Post: p.resendID, Cause: causeOf(failure), Due: tx.Now() + pauseAfter(failure, 0).Milliseconds()})
	})
	return receipt, errQueued(failure)
}

// errQueued is the error of a message that the receiver has taken over. It keeps the failure's code and details.
func errQueued(failure *fault.Error) *fault.Error {
	return failure.Reworded("%s Do not send it again: wigwag does that by itself, as long as it is receiving for this account.", causeOf(failure))
}

// causeOf words a failure for somebody who need not act on it.
func causeOf(failure *fault.Error) fault.Wording {
	if failure.Code == fault.Uncertain {
		return fault.Wordf("Signal has not confirmed the message, as when the network is down, so it may not be on the phone.")
	}
	return failure.Wording()
}
