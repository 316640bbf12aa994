package hub

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// leaseMargin is the time to record an attempt that took as long as it may.
	leaseMargin = 5 * time.Second
	// deliveryGap gathers a burst of messages into few deliveries.
	deliveryGap = time.Second
	// Retries start after a second and double up to this.
	longestBackoff = 10 * time.Minute
	claimBatch     = 64
)

// A courier carries one kind of delivery.
type courier struct {
	kind string
	// timeout is how long one attempt may take, and persistence how long they go on.
	timeout, persistence time.Duration
	// prepare runs under the owner's lock. It returns [errPointless] or
	// [store.ErrNotFound] to drop the delivery, and [notBefore] to put it off.
	prepare func(context.Context, *store.Tx, store.Delivery) (attempt, error)
	// goesOn, if set, picks the routes that are tried again after a success, until prepare drops them.
	goesOn func(store.Route) bool
}

// An attempt tries a delivery once. record stores what there is to know about it.
type attempt func(context.Context) (done bool, record func(context.Context, *store.Tx) error)

var errPointless = errors.New("the delivery is no longer wanted")

// notBefore is the time until which a delivery is put off.
type notBefore int64

func (notBefore) Error() string { return "the delivery is not due" }

// deliver makes each attempt on a goroutine of its own, so a slow target
// delays nobody. There is at most one per route.
func (h *Hub) deliver(ctx context.Context, c courier) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	h.repeat(ctx, c.kind, "claim "+c.kind+" deliveries", func() (next int64, err error) {
		queue, err := h.store.Deliveries(ctx, c.kind, claimBatch)
		if err != nil || len(queue) == 0 {
			return math.MaxInt64, err
		}
		for _, queued := range queue {
			if !h.isDue(queued) {
				continue
			}
			// Claim first: if we die midway, the lease runs out and it goes again.
			claimed, try, err := h.claim(ctx, c, queued)
			if err != nil {
				return 0, err
			}
			if try != nil {
				attempts.Go(func() { h.carry(ctx, c, claimed, try) })
			}
		}
		return queue[0].ReadyAt(), nil
	})
}

// isDue is also true for a delivery that is further off than any is ever put: the clock was set back.
func (h *Hub) isDue(d store.Delivery) bool {
	left := timeOf(d.ReadyAt()).Sub(h.now())
	return left <= 0 || left > longestBackoff+clockSlack
}

// claim returns no attempt if another replica was quicker, or the delivery was dropped.
func (h *Hub) claim(ctx context.Context, c courier, queued store.Delivery) (d store.Delivery, try attempt, err error) {
	err = h.store.UpdateUnsynced(ctx, queued.OwnerID, func(tx *store.Tx) (err error) {
		d, err = tx.Delivery(ctx, queued.Route)
		if err != nil {
			return unlessMissing(err)
		}
		if !h.isDue(d) {
			return nil
		}
		// Times from before the clock was set back would hold up every later attempt.
		d.DueAt, d.LeasedUntil = min(d.DueAt, h.nowMilli()), 0
		try, err = c.prepare(ctx, tx, d)
		if due, early := errors.AsType[notBefore](err); early {
			d.DueAt = int64(due)
			return tx.SaveDelivery(ctx, d)
		}
		if errors.Is(err, errPointless) || errors.Is(err, store.ErrNotFound) {
			return tx.DeleteDelivery(ctx, d.Route)
		} else if err != nil {
			return err
		}
		d.LeasedUntil = h.now().Add(c.timeout + leaseMargin).UnixMilli()
		return tx.SaveDelivery(ctx, d)
	})
	return d, try, err
}

func (h *Hub) carry(ctx context.Context, c courier, d store.Delivery, try attempt) {
	done, record := try(ctx)
	h.attempts.add(c.kind, done)
	interrupted := !done && ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	err := h.store.Update(ctx, d.OwnerID, func(tx *store.Tx) error {
		if !interrupted {
			if err := record(ctx, tx); err != nil {
				return err
			}
		}
		return h.reschedule(ctx, tx, c, d, done)
	})
	if err != nil {
		h.log.Error("could not record a delivery; it will be made again", "kind", d.Kind, "target", d.TargetID, "error", err)
	}
}

func (h *Hub) reschedule(ctx context.Context, tx *store.Tx, c courier, tried store.Delivery, done bool) error {
	queued, err := tx.Delivery(ctx, tried.Route)
	if err != nil || queued.LeasedUntil != tried.LeasedUntil {
		return unlessMissing(err)
	}
	now := h.now()
	switch {
	case queued.Seq != tried.Seq: // a newer message came meanwhile
		queued.Failures = 0
	case done && c.goesOn != nil && c.goesOn(tried.Route):
		queued.Failures = 0
	case done || now.Sub(timeOf(queued.QueuedAt)) > c.persistence:
		return tx.DeleteDelivery(ctx, tried.Route)
	default:
		queued.DueAt = now.Add(loop.Backoff{First: time.Second, Longest: longestBackoff}.Wait(queued.Failures)).UnixMilli()
		queued.Failures++
	}
	queued.LeasedUntil = now.Add(deliveryGap).UnixMilli()
	tx.Announce(c.kind)
	return tx.SaveDelivery(ctx, queued)
}
