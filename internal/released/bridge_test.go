//go:build unix

package released

import (
	"errors"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/bridge/signal"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func TestAStoredBridgeGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, r release) {
		for _, e := range engines {
			t.Run(e.name, func(t *testing.T) {
				location := e.load(t, r)
				// Before the upgrade, make it a bridge that crashed with the last request still to send.
				var ownerName, holder, unsentID string
				var unsentSeq int64
				db := hubtest.RawDB(t, location)
				isSignals := `b.channel = 'signal'`
				if r == firstRelease {
					isSignals = `TRUE` // It had no other.
				}
				check(t, db.QueryRow(`SELECT o.name, b.holder, m.id, m.seq FROM bridges b JOIN owners o ON o.id = b.owner_id
					JOIN messages m ON m.owner_id = o.id JOIN requests r ON r.message_id = m.id
					WHERE `+isSignals+` AND r.status = 'pending' ORDER BY m.seq DESC LIMIT 1`).
					Scan(&ownerName, &holder, &unsentID, &unsentSeq))
				_, err := db.Exec(`UPDATE bridges SET seq = $1, leased_until = $2`, unsentSeq-1, time.Now().Add(hub.BridgeLease).UnixMilli())
				check(t, errors.Join(err, db.Close()))

				ctx := t.Context()
				upgraded := must(store.Open(ctx, location))
				defer upgraded.Close()
				owner := must(channels.NewHub(upgraded, hub.Options{Log: logTo(t)}, channels.Config{}).LocalOwner(ctx, ownerName))
				if err := owner.CheckBridgeFree(ctx, signal.Channel.ID, "another account"); !errors.Is(err, hub.ErrBridgeTaken) {
					t.Errorf("the lease was lost: %v", err)
				}
				outgoing, _, err := must(owner.OpenBridge(ctx, signal.Channel.ID, holder)).Outgoing(ctx)
				check(t, err)
				if len(outgoing) == 0 || outgoing[0].ID != unsentID {
					t.Errorf("it goes on with %+v, want %s first", outgoing, unsentID)
				}
			})
		}
	})
}
