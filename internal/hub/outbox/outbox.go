// Package outbox makes the deliveries that the hub's channels have queued.
//
// A delivery is a row that was written together with its message. The outbox
// leases it, has a [Courier] attempt it, and retries it with backoff. So each
// one is made at least once, also across a crash and among several replicas,
// and a slow target delays no other.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// leaseMargin is the time to record an attempt that took as long as it may.
	leaseMargin = 5 * time.Second
	// routeGap is the least time between two attempts on one route. It gathers a burst of messages into few deliveries.
	routeGap = time.Second
	// claimBatch is how many deliveries are read from the queue at a time.
	claimBatch = 64
)

var retryBackoff = loop.Backoff{First: time.Second, Longest: 10 * time.Minute}

// Outbox works off the queue in one store. It is safe for concurrent use.
type Outbox struct {
	store  *store.Store
	now    func() time.Time
	log    *slog.Logger
	counts counts
}

// New returns an outbox that does nothing until [Outbox.Run].
func New(s *store.Store, now func() time.Time, log *slog.Logger) *Outbox {
	return &Outbox{store: s, now: now, log: log}
}

// Run makes the courier's deliveries as they fall due, until ctx ends. Each
// attempt has a goroutine of its own, and a route has at most one at a time.
func (o *Outbox) Run(ctx context.Context, courier Courier) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	scheduler := loop.Scheduler{Watch: o.store.Watch, Now: o.now, Log: o.log}
	scheduler.Repeat(ctx, courier.Kind(), "claim "+courier.Kind()+" deliveries", func() (int64, error) {
		return o.startDue(ctx, courier, &attempts)
	})
}

// startDue starts an attempt at each delivery that is due, and returns when to look again.
func (o *Outbox) startDue(ctx context.Context, courier Courier, attempts *sync.WaitGroup) (next int64, err error) {
	queue, err := o.store.Deliveries(ctx, courier.Kind(), claimBatch)
	if err != nil {
		return 0, err
	}
	if len(queue) == 0 {
		return loop.Never, nil
	}
	for _, queued := range queue {
		if !o.isDue(queued) {
			continue
		}
		// Claim first: if we die midway, the lease runs out and it goes again.
		claimed, err := o.claim(ctx, courier, queued)
		if err != nil {
			return 0, err
		}
		if claimed != nil {
			attempts.Go(func() { o.deliver(ctx, courier, claimed) })
		}
	}
	// If the first was due, this time is past, so the queue is read again at once.
	return queue[0].ReadyAt(), nil
}

func (o *Outbox) isDue(delivery store.Delivery) bool {
	left := store.TimeOf(delivery.ReadyAt()).Sub(o.now())
	// No delivery is ever put further off than the longest backoff.
	clockWasSetBack := left > retryBackoff.Longest+store.ClockSlack
	return left <= 0 || clockWasSetBack
}

// A lease is a delivery that this process alone may attempt, until its LeasedUntil.
type lease struct {
	delivery store.Delivery
	attempt  Attempt
}

// claim leases a delivery. It returns nil if another replica was quicker, or
// the courier dropped the delivery or put it off.
func (o *Outbox) claim(ctx context.Context, courier Courier, queued store.Delivery) (*lease, error) {
	var claimed *lease
	// A lease that is lost in a power cut costs only a repeat.
	err := o.store.UpdateUnsynced(ctx, queued.OwnerID, func(tx *store.Tx) (err error) {
		claimed, err = o.claimIn(ctx, tx, courier, queued.Route)
		return err
	})
	return claimed, err
}

func (o *Outbox) claimIn(ctx context.Context, tx *store.Tx, courier Courier, route store.Route) (*lease, error) {
	delivery, err := tx.Delivery(ctx, route)
	if err != nil {
		return nil, store.IgnoreNotFound(err)
	}
	if !o.isDue(delivery) {
		return nil, nil
	}
	// Times from before the clock was set back would hold up every later attempt.
	delivery.DueAt = min(delivery.DueAt, o.now().UnixMilli())
	delivery.LeasedUntil = 0

	attempt, err := courier.Prepare(ctx, tx, delivery)
	if due, putOff := errors.AsType[NotBefore](err); putOff {
		delivery.DueAt = time.Time(due).UnixMilli()
		return nil, tx.SaveDelivery(ctx, delivery)
	}
	if errors.Is(err, ErrUnwanted) || errors.Is(err, store.ErrNotFound) {
		return nil, tx.DeleteDelivery(ctx, route)
	}
	if err != nil {
		return nil, err
	}
	delivery.LeasedUntil = o.now().Add(courier.Policy().Timeout + leaseMargin).UnixMilli()
	return &lease{delivery: delivery, attempt: attempt}, tx.SaveDelivery(ctx, delivery)
}

// deliver makes one attempt and stores its result, even if the hub is stopping.
func (o *Outbox) deliver(ctx context.Context, courier Courier, claimed *lease) {
	policy, delivery := courier.Policy(), claimed.delivery
	attemptCtx, cancel := context.WithTimeout(ctx, policy.Timeout)
	result := claimed.attempt(attemptCtx)
	cancel()
	o.counts.add(courier.Kind(), result)

	// A failure that our own stop caused says nothing about the target.
	interrupted := !result.Done && ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	err := o.store.Update(ctx, delivery.OwnerID, func(tx *store.Tx) error {
		if !interrupted {
			if err := result.Record(ctx, tx); err != nil {
				return err
			}
		}
		return o.reschedule(ctx, tx, policy, delivery, result)
	})
	if err != nil {
		o.log.Error("could not record a delivery; it will be made again", "kind", delivery.Kind, "target", delivery.TargetID, "error", err)
	}
}

// reschedule ends the lease on a delivery that was tried, and removes it unless there is more to do.
func (o *Outbox) reschedule(ctx context.Context, tx *store.Tx, policy Policy, tried store.Delivery, result Result) error {
	queued, err := tx.Delivery(ctx, tried.Route)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	if queued.LeasedUntil != tried.LeasedUntil {
		return nil // Our lease ran out, and the delivery is another attempt's now.
	}
	now := o.now()
	hasNewerMessage := queued.Seq != tried.Seq
	outOfTime := now.Sub(store.TimeOf(queued.QueuedAt)) > policy.RetryFor
	switch {
	case hasNewerMessage, result.Done && result.More:
		queued.Failures = 0
	case result.Done, outOfTime:
		return tx.DeleteDelivery(ctx, tried.Route)
	default:
		queued.DueAt = now.Add(retryBackoff.Wait(queued.Failures)).UnixMilli()
		queued.Failures++
	}
	queued.LeasedUntil = now.Add(routeGap).UnixMilli()
	tx.Announce(queued.Kind)
	return tx.SaveDelivery(ctx, queued)
}
