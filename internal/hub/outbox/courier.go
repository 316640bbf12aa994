package outbox

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// A Courier carries one kind of delivery.
type Courier interface {
	// Kind names the courier's rows in the queue.
	Kind() string
	Policy() Policy
	// Prepare builds the attempt at a delivery that is due. It runs under the
	// owner's lock, so it must not use the network. It returns [ErrUnwanted] or
	// [store.ErrNotFound] to drop the delivery, and [NotBefore] to put it off.
	Prepare(context.Context, *store.Tx, store.Delivery) (Attempt, error)
}

// Policy says how patient the outbox is with a courier's deliveries.
type Policy struct {
	// Timeout is how long one attempt may take.
	Timeout time.Duration
	// RetryFor is how long after it was queued a failing delivery is still tried.
	RetryFor time.Duration
}

// Forever, as [Policy.RetryFor], never gives a delivery up.
const Forever time.Duration = math.MaxInt64

// An Attempt tries a delivery once, outside any transaction. Its context ends
// with [context.DeadlineExceeded] at the timeout, and is cancelled when the hub stops.
type Attempt func(context.Context) Result

// Result is how an [Attempt] went.
type Result struct {
	// Done says that this needs no retry: it arrived, or it never will.
	Done bool
	// More keeps a delivery that is done in the queue, since its route may have
	// more to carry. The courier drops it in Prepare once that is not so.
	More bool
	// Record stores what there is to know about the attempt, and must not be nil.
	// It runs in the transaction that removes or reschedules the delivery.
	Record func(context.Context, *store.Tx) error
}

// ErrUnwanted drops a delivery that has lost its point, such as a notification of a message that was read.
var ErrUnwanted = errors.New("the delivery is no longer wanted")

// NotBefore puts a delivery off until this time, which must be less than ten minutes away.
type NotBefore time.Time

func (NotBefore) Error() string { return "the delivery is not due" }
