package relay

// This file takes the owner's verdicts on the hub's requests to the bridge, and brings
// the hub's last word back. A verdict is only a proposal until the hub has accepted it.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// Forwarded lists the hub's requests that await [Queue.Conclude], oldest first. It reads no verdict, so an approval stays revocable.
func (q *Queue) Forwarded(ctx context.Context) ([]store.ForwardedRequest, error) {
	return store.Read(ctx, q.mirror).ForwardedRequests()
}

// Verdict is what the owner has said to a request on Signal.
type Verdict struct {
	// Status is pending if they have said nothing, or have just taken it back.
	Status request.Status
	// Text is the answer to a question, or the reason for a no.
	Text string
	// Choice is the choice that they approved with, from 1, or 0 for a plain yes.
	Choice int
}

// TakeVerdict returns the verdict on a forwarded request. From then on the owner cannot take it back.
func (q *Queue) TakeVerdict(ctx context.Context, id string) (Verdict, error) {
	decided, err := q.asks.Read(ctx, id)
	if err != nil {
		return Verdict{}, err
	}
	if decided.Status == request.Approved {
		return Verdict{Status: request.Approved, Choice: decided.Option}, nil
	}
	if decided.Status != request.Declined {
		return Verdict{Status: decided.Status, Text: request.MarkCut(decided.Answer, decided.AnswerCut)}, nil
	}
	reason, err := q.asks.DeclineReason(ctx, decided)
	if err != nil {
		return Verdict{}, err
	}
	return Verdict{Status: request.Declined, Text: reason}, nil
}

// Reopen undoes a verdict that the hub refused, and tells the owner why.
func (q *Queue) Reopen(ctx context.Context, id, reason string) error {
	return store.Update(ctx, q.mirror, func(tx store.Tx) error {
		forwarded, err := find(tx, id)
		if err != nil {
			return err
		}
		if forwarded.Origin != match.FromHub || forwarded.Concluded {
			return nil
		}
		forwarded.State = match.State{Status: request.Pending, ObjectedAt: forwarded.ObjectedAt}
		if err := tx.SaveState(forwarded); err != nil {
			return err
		}
		return tx.QueueNotice(forwarded.Chat, match.Noticef("%s is open again: %s. Answer it anew.", forwarded.Name(), reason))
	})
}

// Outcome is how the hub has settled a request.
type Outcome struct {
	Status request.Status
	// Choice is the choice that it was approved with, or 0.
	Choice int
	// Elsewhere says that the answer that counts was not given on Signal.
	Elsewhere bool
	// Withdrawal is why it was cancelled, if that is known.
	Withdrawal request.Withdrawal
}

// Conclude gives a forwarded request the hub's final status, and tells the owner. A repeat does nothing.
func (q *Queue) Conclude(ctx context.Context, id string, outcome Outcome) error {
	return store.Update(ctx, q.mirror, func(tx store.Tx) error {
		forwarded, err := find(tx, id)
		if err != nil {
			return err
		}
		if forwarded.Concluded {
			return nil
		}
		if forwarded.Origin != match.FromHub || outcome.Status == request.Pending {
			return fault.Invalid("Only a hub's request can be concluded, and only once the hub has settled it.")
		}
		forwarded.Status, forwarded.Option = outcome.Status, outcome.Choice
		if err := tx.ConcludeRequest(forwarded); err != nil {
			return err
		}
		if !forwarded.ToOwner {
			return nil // Nobody else ever gets an automatic message.
		}
		return tx.QueueNotice(forwarded.Chat, outcome.notice(forwarded))
	})
}

func (o Outcome) notice(concluded match.Request) match.Notice {
	if o.Withdrawal == request.AnsweredAtDesk {
		return match.Noticef("%s %s.", concluded.Name(), ask.AnsweredAtDesk)
	}
	if o.Elsewhere {
		return match.Noticef("%s was %s elsewhere. An answer here changes nothing.%s", concluded.Name(), concluded.Outcome(), ask.ChoiceLine(concluded))
	}
	ending := o.Withdrawal.Explain(concluded.Outcome() + ".")
	return match.Noticef("%s is %s%s", concluded.Name(), ending, ask.ChoiceLine(concluded))
}

func find(tx store.Tx, id string) (match.Request, error) {
	stored, err := tx.Request(id)
	if err != nil {
		return match.Request{}, err
	}
	if !stored.Exists() {
		return match.Request{}, ask.ErrNoRequest
	}
	return stored, nil
}
