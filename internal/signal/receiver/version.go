package receiver

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// firstSeenKey, followed by a version of signal-cli, is the key in the mirror's meta table of when that version first ran.
const firstSeenKey = "signal_cli_first_seen:"

// checkVersion logs a warning for a signal-cli that may receive nothing without reporting
// any error. It also notes when a version first ran, which bounds the age of one that wigwag does not know.
func (r *receiver) checkVersion(ctx context.Context, client *signalcli.Client) {
	version, err := client.Version(ctx)
	if err != nil {
		return
	}
	if signalcli.TooOld(version) {
		r.logf("signal-cli %s may receive nothing from today's servers; update it to %s or later", version, signalcli.OldestVersion)
	}
	if firstSeenIn(ctx, r.mirror, version).IsZero() {
		_ = r.mirror.SetMeta(ctx, firstSeenKey+version, time.Now().Format(time.RFC3339)) // The next start tries again.
	}
}

// FirstSeen returns when a version of signal-cli first ran for an account, or zero if that is not known.
func FirstSeen(ctx context.Context, account label.Label, version string) time.Time {
	opened, err := mirror.OpenExisting(ctx, account.MirrorPath(), mirror.Options{})
	if err != nil {
		return time.Time{}
	}
	defer opened.Close()
	return firstSeenIn(ctx, opened, version)
}

func firstSeenIn(ctx context.Context, m *mirror.Mirror, version string) time.Time {
	stored, _ := m.Meta(ctx, firstSeenKey+version)
	at, _ := time.Parse(time.RFC3339, stored) // It is zero if nothing could be read.
	return at
}
