package store

import "context"

// Bridge is the state of an owner's bridge to one channel.
type Bridge struct {
	Channel string
	// Holder has the lease until LeasedUntil. Once that has passed, it is when the bridge last ran.
	Holder      string
	LeasedUntil int64
	// Seq is the cursor: everything up to it in the owner's sequence has gone out.
	Seq int64
	// SendingError and ReceivingError say why that direction is down, and are empty while it works.
	SendingError, ReceivingError string
}

const selectBridges = `SELECT channel, holder, leased_until, seq, sending, receiving FROM bridges WHERE owner_id = $1`

func bridgeFields(b *Bridge) []any {
	return []any{&b.Channel, &b.Holder, &b.LeasedUntil, &b.Seq, &b.SendingError, &b.ReceivingError}
}

// Bridge fails with [ErrNotFound] if the owner never had one on that channel.
func (r Reader) Bridge(ctx context.Context, ownerID, channel string) (Bridge, error) {
	return one(ctx, r.q, "read bridge", bridgeFields, selectBridges+` AND channel = $2`, ownerID, channel)
}

// Bridges lists all that the owner ever had, by channel.
func (r Reader) Bridges(ctx context.Context, ownerID string) ([]Bridge, error) {
	return all(ctx, r.q, "list bridges", bridgeFields, selectBridges+` ORDER BY channel`, ownerID)
}

// NewBridge returns an unsaved bridge whose cursor is at the present, so that it sends no history.
func (tx *Tx) NewBridge(channel string) Bridge { return Bridge{Channel: channel, Seq: tx.seq} }

// SaveBridge adds or replaces the owner's bridge on b's channel.
func (tx *Tx) SaveBridge(ctx context.Context, b Bridge) error {
	const q = `INSERT INTO bridges (owner_id, channel, holder, leased_until, seq, sending, receiving) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (owner_id, channel) DO UPDATE SET holder = excluded.holder, leased_until = excluded.leased_until, seq = excluded.seq,
		sending = excluded.sending, receiving = excluded.receiving`
	return tx.exec(ctx, "save bridge", q, tx.ownerID, b.Channel, b.Holder, b.LeasedUntil, b.Seq, b.SendingError, b.ReceivingError)
}
