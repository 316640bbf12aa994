package bridge

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// inspectEvery is how often the phone's health is polled, since a receiver that dies announces nothing.
	inspectEvery = 2 * time.Second
	// renewEvery leaves room for a few renewals to fail before the lease runs out.
	renewEvery = hub.BridgeLease / 4
	// attachEvery is how often the phone is reminded that a hub still wants the owner's messages.
	attachEvery = time.Hour
)

// sendingHealth is why the last send failed, or "" if it worked. It is safe for concurrent use.
type sendingHealth struct {
	mu      sync.Mutex
	problem string
}

func (h *sendingHealth) set(problem string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.problem = problem
}

func (h *sendingHealth) get() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.problem
}

func (b *Bridge) status(ctx context.Context) hub.BridgeStatus {
	return hub.BridgeStatus{Running: true, SendingError: b.sending.get(), ReceivingError: b.phone.Receive(ctx)}
}

// keepLease renews the lease and reports each change of status to the hub,
// starting with the given one. It returns when ctx ends or another process has the lease.
func (b *Bridge) keepLease(ctx context.Context, status hub.BridgeStatus) error {
	reporter := statusReporter{bridge: b, attachedAt: time.Now()}
	for ctx.Err() == nil {
		err := reporter.reportIfDue(ctx, status)
		if errors.Is(err, hub.ErrBridgeTaken) {
			return err
		}
		if err != nil {
			b.logError(ctx, "report its state", err)
		}
		if loop.Sleep(ctx, inspectEvery) {
			status = b.status(ctx)
		}
	}
	return ctx.Err()
}

// statusReporter remembers what the hub was last told, and when.
type statusReporter struct {
	bridge                 *Bridge
	reported               hub.BridgeStatus
	reportedAt, attachedAt time.Time
}

func (r *statusReporter) reportIfDue(ctx context.Context, status hub.BridgeStatus) error {
	// The lease runs by the wall clock, so Round drops the monotonic one, which
	// stands still while a laptop sleeps. Abs renews at once after the clock is set back.
	now := time.Now().Round(0)
	changed := status != r.reported
	if !changed && now.Sub(r.reportedAt).Abs() <= renewEvery {
		return nil
	}
	if err := r.bridge.hub.Report(ctx, status); err != nil {
		return err
	}
	if now.Sub(r.attachedAt) > attachEvery {
		r.attachedAt = now
		if _, err := r.bridge.phone.Attach(ctx, r.bridge.ownerID); err != nil {
			return err
		}
	}
	if changed {
		r.bridge.logStatus(status)
	}
	r.reported, r.reportedAt = status, now
	return nil
}

func (b *Bridge) logStatus(status hub.BridgeStatus) {
	if status.SendingError == "" && status.ReceivingError == "" {
		b.log.Info("the bridge to " + b.channel.Title + " is up")
		return
	}
	b.log.Warn("the bridge to "+b.channel.Title+" is down, and keeps trying",
		"sending", cmp.Or(status.SendingError, "up"), "receiving", cmp.Or(status.ReceivingError, "up"))
}
