package bridge

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// inspectEvery is a poll, since a receiver that dies announces nothing.
const inspectEvery = 2 * time.Second

// health is why sending is down, as the sender last found.
type health struct {
	mu      sync.Mutex
	sending string
}

func (h *health) setSending(why string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sending = why
}

func (h *health) sendingError() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sending
}

func (b *Bridge) status(ctx context.Context) hub.BridgeStatus {
	s := hub.BridgeStatus{Running: true, SendingError: forOwner(b.health.sendingError())}
	receiver, err := b.signal.Receive(ctx)
	if refusal, ok := fault.As(err); ok {
		s.ReceivingError = forOwner(refusal.Message)
	} else if err != nil {
		s.ReceivingError = "The receiver's state cannot be read. Run `wigwag doctor`."
	} else if !receiver.Receiving {
		s.ReceivingError = forOwner(cmp.Or(receiver.Hint, "The receiver is starting."))
	}
	return s
}

// forOwner rewords advice that was written for an agent to pass on.
func forOwner(advice string) string {
	return text.RedactPhones(strings.NewReplacer("The user can", "You can", "the user can", "you can", "The user should", "You should",
		"signal_account_read", "`wigwag doctor`", "signal_contact_read", "`wigwag doctor`").Replace(advice))
}

// keepReporting shows each change of status and renews the lease, until ctx ends or the bridge is another's.
func (b *Bridge) keepReporting(ctx context.Context, shown hub.BridgeStatus) error {
	var reportedAt time.Time
	attachedAt := time.Now()
	for status := shown; ; status = b.status(ctx) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// Round drops the monotonic clock, which stands still while a laptop sleeps.
		if now := time.Now().Round(0); status != shown || now.Sub(reportedAt).Abs() > hub.BridgeLease/4 {
			err := b.hub.Report(ctx, status)
			if err == nil && now.Sub(attachedAt) > time.Hour {
				_, err = b.desk.Attach(ctx, b.ownerID)
				attachedAt = now
			}
			if errors.Is(err, hub.ErrBridgeTaken) {
				return err
			} else if err != nil {
				b.logError(ctx, "report its state", err)
			} else {
				if status != shown || reportedAt.IsZero() {
					b.logStatus(status)
				}
				shown, reportedAt = status, now
			}
		}
		if !loop.Sleep(ctx, inspectEvery) {
			return ctx.Err()
		}
	}
}

func (b *Bridge) logStatus(s hub.BridgeStatus) {
	if s.SendingError == "" && s.ReceivingError == "" {
		b.log.Info("the bridge to Signal is up")
		return
	}
	b.log.Warn("the bridge to Signal is down, and keeps trying", "sending", cmp.Or(s.SendingError, "up"), "receiving", cmp.Or(s.ReceivingError, "up"))
}
