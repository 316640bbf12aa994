package receiver

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// A gap is a time in which messages may have been missed. These are its reasons, as the user is shown them.
const (
	noGap = ""

	// With a daemon that wigwag runs.
	gapDaemonDied            = "signal-cli ended abruptly, and can lose the message in hand"
	gapDaemonHung            = "signal-cli hung and was restarted"
	gapDaemonHadNoSpool      = "an earlier receiver ended abruptly, and its signal-cli had no spool"
	gapStoppedWhileReceiving = "signal-cli had to be stopped while it was receiving"
	gapDiskFull              = "the disk was full"

	// With an existing daemon.
	gapNoReceiver = "nothing was receiving, and the daemon keeps no messages for later"
	gapStreamDown = "the stream was down, and the daemon keeps no messages for later"
)

// openGap records that messages may be missed from a time on, in Unix milliseconds.
// The next report stores the gap, and [receiver.reportUp] closes it.
func (r *receiver) openGap(from int64, reason string) {
	if isOpen(r.status.Gap) {
		return // The open gap started earlier, so it covers this one.
	}
	r.status.Gap = &mirror.Gap{From: from, Reason: reason}
}

func isOpen(gap *mirror.Gap) bool { return gap != nil && gap.To == 0 }

// openGapSinceLastActivity opens a gap at the last time when receiving is known to have worked.
func (r *receiver) openGapSinceLastActivity(ctx context.Context, reason string) {
	stored, _ := r.mirror.Status(context.WithoutCancel(ctx)) // If it cannot be read, the gap only starts earlier.
	from := max(lastActivity(stored), r.status.SubscribedAt)
	if from == 0 {
		from = r.status.StartedAt
	}
	r.openGap(from, reason)
}

// gapAfterExit is the latest gap, given the status that a receiver left when its process ended.
// A receiver that was killed could not record its own gap. There is one if messages do not wait for the next receiver.
func gapAfterExit(account label.Label, left mirror.Status) *mirror.Gap {
	if left.Receiving && !account.Has(label.MessageBacklog) {
		return &mirror.Gap{From: lastActivity(left), Reason: gapNoReceiver}
	}
	return left.Gap
}

func lastActivity(status mirror.Status) int64 { return max(status.SubscribedAt, status.LastReceivedAt) }
