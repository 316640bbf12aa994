package request

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// sendTimeout is long enough for a slow signal-cli.
	sendTimeout = 2 * time.Minute
	// withdrawTimeout must fit in the time that a host allows after SIGTERM.
	withdrawTimeout = 5 * time.Second
	// expiryMargin lets an asker withdraw its request before that expires.
	expiryMargin = 30 * time.Second
)

// Put asks the owner and waits until they settle the request. It calls onPending
// each time it finds the request still open. After timeout the status is [Expired].
//
// However Put ends, it withdraws a request that nobody waits for any more. If it
// cannot, its error says so.
func Put(ctx context.Context, asker Asker, spec Spec, timeout time.Duration, onPending func(Outcome)) (Outcome, error) {
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	waiting, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	// The expiry ends the request if this process is killed.
	spec.Expiry = timeout + expiryMargin
	id, err := open(waiting, asker, spec)
	var pending Outcome
	if id != "" && fault.MayHaveArrived(err) {
		failure, _ := fault.As(err)
		pending = Outcome{Status: Pending, Unconfirmed: failure.OwnerMessage()}
		onPending(pending)
	} else if err != nil {
		return Outcome{}, err
	}

	outcome, err := awaitSettlement(waiting, asker, id, pending, onPending)
	switch {
	case ctx.Err() != nil:
		// A caller who has given up must not act on an answer that came at the same moment.
		outcome, err = Outcome{}, context.Cause(ctx)
	case err == nil:
		outcome.AnswerCut = IsMarkedCut(outcome.Answer)
		return outcome, nil
	case waiting.Err() != nil:
		outcome, err = Outcome{Status: Expired, Comments: outcome.Comments, Unconfirmed: outcome.Unconfirmed}, nil
	default:
		outcome = Outcome{}
	}
	return outcome, errors.Join(err, withdraw(ctx, asker, id, withdrawalAfter(waiting)))
}

// awaitSettlement returns the request's final outcome. With an error, it returns the last pending one that it saw.
func awaitSettlement(ctx context.Context, asker Asker, id string, pending Outcome, onPending func(Outcome)) (Outcome, error) {
	for {
		latest, err := asker.Wait(ctx, id)
		if err != nil {
			return pending, err
		}
		if latest.Status != Pending {
			return latest, nil
		}
		if ctx.Err() != nil {
			return pending, ctx.Err()
		}
		pending = latest
		onPending(pending)
	}
}

// open goes on for a little after ctx has ended, since only a request whose id is known can be withdrawn.
func open(ctx context.Context, asker Asker, spec Spec) (string, error) {
	sending, stopSending := context.WithTimeout(context.WithoutCancel(ctx), sendTimeout)
	defer stopSending()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(withdrawTimeout, stopSending) })
	defer stopWatching()
	return asker.Open(sending, spec)
}

// withdraw cancels the request, also when ctx has ended.
func withdraw(ctx context.Context, asker Asker, id string, why Withdrawal) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
	defer stop()
	err := asker.Cancel(ctx, id, why)
	if errors.Is(err, ErrAnsweredFirst) {
		return err
	}
	if err != nil {
		return fmt.Errorf("the request could not be withdrawn, and answering it now does nothing: %w", err)
	}
	return nil
}
