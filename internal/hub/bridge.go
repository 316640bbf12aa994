package hub

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const (
	// BridgeLease is how long a bridge stays its holder's without a [Bridge.Report].
	BridgeLease = time.Minute
	// ViaSignal is the answered_via of an answer that came over the bridge.
	ViaSignal = "signal"
)

// ErrBridgeTaken says that the bridge has another holder.
var ErrBridgeTaken = fault.New(fault.Conflict, "Another wigwag serve runs this owner's bridge to Signal. "+
	"It lets go when it stops, or within a minute of a crash.")

// BridgeStatus is how an owner's bridge to Signal is doing. The JSON names are public interface.
type BridgeStatus struct {
	Running bool `json:"running"`
	// The errors say why that direction is down, and what to do.
	SendingError   string `json:"sending_error,omitempty"`
	ReceivingError string `json:"receiving_error,omitempty"`
}

func (h *Hub) statusOf(b store.Bridge) BridgeStatus {
	left := b.LeasedUntil - h.nowMilli()
	if left <= 0 {
		return BridgeStatus{}
	}
	if left > 2*BridgeLease.Milliseconds() {
		// The clock was set back. A holder that is still there renews its lease as soon as it sees that.
		return BridgeStatus{}
	}
	return BridgeStatus{Running: true, SendingError: b.Sending, ReceivingError: b.Receiving}
}

// ownProfile adds the bridge, if the owner ever had one.
func (o *Owner) ownProfile(ctx context.Context, owner store.Owner) (Profile, error) {
	profile := profileOf(owner)
	b, err := o.hub.store.Bridge(ctx, o.id)
	if err == nil {
		profile.Bridge = new(o.hub.statusOf(b))
	}
	return profile, unlessMissing(err)
}

// Bridge is an owner as their bridge to Signal acts for them.
type Bridge struct {
	*Owner
	holder string
}

// CheckBridgeFree fails with [ErrBridgeTaken] where [Owner.OpenBridge] would, and changes nothing.
func (o *Owner) CheckBridgeFree(ctx context.Context, holder string) error {
	row, err := o.hub.store.Bridge(ctx, o.id)
	if err != nil {
		return unlessMissing(err)
	}
	return o.hub.checkHolder(row, holder)
}

func (h *Hub) checkHolder(b store.Bridge, holder string) error {
	if h.statusOf(b).Running && b.Holder != holder {
		return ErrBridgeTaken
	}
	return nil
}

// OpenBridge takes the owner's bridge. The same holder gets it back at once, so the caller must be the only process of that name.
func (o *Owner) OpenBridge(ctx context.Context, holder string) (*Bridge, error) {
	b := &Bridge{&Owner{hub: o.hub, id: o.id, via: ViaSignal}, holder}
	return b, b.Report(ctx, BridgeStatus{Running: true})
}

// change edits the bridge's row, unless another holder has it. Losing the write costs only a repeat.
func (b *Bridge) change(ctx context.Context, edit func(*store.Bridge)) error {
	h := b.hub
	return h.store.UpdateUnsynced(ctx, b.id, func(tx *store.Tx) error {
		row, err := tx.Bridge(ctx, b.id)
		if errors.Is(err, store.ErrNotFound) {
			row = tx.NewBridge()
		} else if err != nil {
			return err
		}
		if err := h.checkHolder(row, b.holder); err != nil {
			return err
		}
		before := h.statusOf(row)
		row.Holder = b.holder
		edit(&row)
		if err := tx.SaveBridge(ctx, row); err != nil || h.statusOf(row) == before {
			return err
		}
		return tx.AddProfileEvent(ctx)
	})
}

// Report shows the owner a status. It renews the lease or, if the bridge is not running, ends it.
func (b *Bridge) Report(ctx context.Context, s BridgeStatus) error {
	return b.change(ctx, func(row *store.Bridge) {
		row.LeasedUntil, row.Sending, row.Receiving = b.hub.nowMilli(), s.SendingError, s.ReceivingError
		if s.Running {
			row.LeasedUntil = b.hub.now().Add(BridgeLease).UnixMilli()
		}
	})
}

// Advance records that all up to seq has gone out.
func (b *Bridge) Advance(ctx context.Context, seq int64) error {
	return b.change(ctx, func(row *store.Bridge) { row.Seq = max(row.Seq, seq) })
}

// Watch receives after each change to what the owner has.
func (b *Bridge) Watch() (woken <-chan struct{}, stop func()) { return b.hub.store.Watch(b.id) }
