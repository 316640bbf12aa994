package admission

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// baseBytes stands for the goroutine and the buffers of a call or a connection.
	baseBytes = 16 << 10
	noLimit   = math.MaxInt64

	retryAfter = 5 * time.Second
)

var (
	errCutOff = fault.TryLater(retryAfter,
		"The hub has too many unfinished requests, and cut this one off before acting on it. Send it without pauses.")
	errOverShare   = fault.TryLater(retryAfter, "Your unfinished requests take all the memory that one caller may. Send fewer at once.")
	errManyUploads = fault.TryLater(retryAfter, "The hub is receiving as many files as it can at once.")
)

// A pool bounds the memory that a group of callers makes the hub hold while it waits for them.
//
// A full pool does not refuse newcomers, since whoever stalls could then keep everyone out.
// It cuts off the caller that has held the most for the longest.
type pool struct {
	name             string
	limit, limitEach int64
	warn             func()
	// memory counts the bytes that are really in use. The figures below count those that are promised.
	// They drop as soon as a caller is cut off, while memory drops only once its goroutine has let go.
	memory *semaphore.Weighted

	mu       sync.Mutex
	holds    map[*hold]struct{}
	byHolder map[string]int64
	// uploadBytes is the part of heldBytes that is never cut off.
	heldBytes, uploadBytes int64
	refusals               uint64
}

// A hold is the memory of one call or connection.
type hold struct {
	pool   *pool
	holder string
	// interrupt makes the hub stop waiting for this caller. It runs under the pool's lock, so never after release.
	// An upload has none: an honest one lasts long, and so would always be the first to go.
	interrupt func()

	since time.Time
	// takenBytes belongs to the hold's user. The rest is under the pool's lock.
	takenBytes  int64
	bytes       int64
	isCutOff    bool
	stopWaiting func()
}

func (p *pool) newHold(holder string, interrupt func()) *hold {
	return &hold{pool: p, holder: holder, interrupt: interrupt, since: time.Now()}
}

func (h *hold) isUpload() bool { return h.interrupt == nil }

// growTo raises the hold to bytes. To make room it may cut others off, and then waits until they have gone.
func (h *hold) growTo(bytes int64) error {
	more := bytes - h.takenBytes
	if more <= 0 {
		return nil
	}
	if err := h.promise(bytes); err != nil {
		return err
	}
	if err := h.take(more); err != nil {
		return err
	}
	h.takenBytes = bytes
	return nil
}

// promise makes sure that the hold will have bytes, once those who were cut off have gone.
func (h *hold) promise(bytes int64) error {
	p := h.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if h.isCutOff {
		return errCutOff
	}
	more := bytes - h.bytes
	if p.byHolder[h.holder]+more > p.limitEach {
		p.countRefusal()
		return errOverShare
	}
	// Uploads leave half of the pool, so room can always be made for a call.
	if h.isUpload() && p.uploadBytes+more > p.limit/2 {
		p.countRefusal()
		return errManyUploads
	}
	p.resize(h, bytes)
	for p.heldBytes > p.limit {
		p.cutOff(p.costliest())
	}
	if h.isCutOff {
		return errCutOff
	}
	return nil
}

// take waits until the memory that was promised is really free. Without this wait, a flood could
// add callers faster than the goroutines of those who were cut off get to run and end.
func (h *hold) take(bytes int64) error {
	p := h.pool
	if p.memory.TryAcquire(bytes) {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	p.mu.Lock()
	h.stopWaiting = cancel
	if h.isCutOff {
		cancel()
	}
	p.mu.Unlock()
	if err := p.memory.Acquire(ctx, bytes); err != nil {
		return errCutOff
	}
	return nil
}

// release gives the memory back, and reports whether the hold was cut off before.
func (h *hold) release() (wasCutOff bool) {
	p := h.pool
	p.memory.Release(h.takenBytes)
	h.takenBytes = 0
	p.mu.Lock()
	defer p.mu.Unlock()
	p.resize(h, 0)
	return h.isCutOff
}

func (p *pool) resize(h *hold, bytes int64) {
	more := bytes - h.bytes
	h.bytes = bytes
	p.heldBytes += more
	if h.isUpload() {
		p.uploadBytes += more
	}
	p.byHolder[h.holder] += more
	if p.byHolder[h.holder] == 0 {
		delete(p.byHolder, h.holder)
	}
	if bytes == 0 {
		delete(p.holds, h)
	} else {
		p.holds[h] = struct{}{}
	}
}

// costliest returns the hold whose size times age is greatest. So a call that is sent in one go is the last to be cut off.
func (p *pool) costliest() *hold {
	var costliest *hold
	highest := math.Inf(-1)
	now := time.Now()
	for h := range p.holds {
		cost := float64(h.bytes) * now.Sub(h.since).Seconds()
		if !h.isUpload() && cost > highest {
			costliest, highest = h, cost
		}
	}
	return costliest
}

func (p *pool) cutOff(h *hold) {
	p.resize(h, 0)
	h.isCutOff = true
	h.interrupt()
	if h.stopWaiting != nil {
		h.stopWaiting()
	}
	p.countRefusal()
}

func (p *pool) countRefusal() {
	p.refusals++
	p.warn()
}

func (p *pool) usage() (heldBytes int64, refusals uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.heldBytes, p.refusals
}
