package store

import (
	"context"
	"time"
)

// Route says where a delivery goes. Those on one route are gathered into one.
// Kind names the channel, and is also the topic which says that a delivery may be due.
type Route struct{ Kind, TargetID, SubjectID string }

// Delivery is something that must go out because of the message at Seq.
type Delivery struct {
	Route
	OwnerID string
	Seq     int64
	// QueuedAt is when that message was sent, and DueAt when the next attempt should be.
	QueuedAt, DueAt int64
	// LeasedUntil is how long no other attempt may start.
	LeasedUntil int64
	// Failures counts the attempts that have failed in a row.
	Failures int
}

const (
	selectDeliveries = `SELECT kind, target_id, subject_id, owner_id, seq, queued_at, due_at, leased_until, failures FROM deliveries `
	onRoute          = `WHERE kind = $1 AND target_id = $2 AND subject_id = $3`
)

func (d *Delivery) fields() []any {
	return []any{&d.Kind, &d.TargetID, &d.SubjectID, &d.OwnerID, &d.Seq, &d.QueuedAt, &d.DueAt, &d.LeasedUntil, &d.Failures}
}

// ReadyAt is when the delivery may next be claimed.
func (d Delivery) ReadyAt() int64 { return max(d.DueAt, d.LeasedUntil) }

func (r Reader) Delivery(ctx context.Context, to Route) (Delivery, error) {
	return one(ctx, r.q, "read delivery", (*Delivery).fields, selectDeliveries+onRoute, to.Kind, to.TargetID, to.SubjectID)
}

// Deliveries lists the queue of one kind in the order of [Delivery.ReadyAt].
// It leaves out the agents and browsers whose secret is off since a restore.
func (r Reader) Deliveries(ctx context.Context, kind string, limit int) ([]Delivery, error) {
	const q = selectDeliveries + `WHERE kind = $1
		AND NOT EXISTS (SELECT 1 FROM agents a WHERE a.id = target_id AND a.key_digest` + isOff + `)
		AND NOT EXISTS (SELECT 1 FROM credentials c WHERE c.id = target_id AND c.digest` + isOff + `)
		ORDER BY CASE WHEN due_at > leased_until THEN due_at ELSE leased_until END LIMIT $2 + 0`
	return all(ctx, r.q, "list deliveries", (*Delivery).fields, q, kind, limit)
}

// QueueDelivery makes a delivery for a message due after delay at the latest. It replaces
// a queued one, but keeps its lease, so a route has one under way at a time.
func (tx *Tx) QueueDelivery(ctx context.Context, to Route, message Message, delay time.Duration) error {
	tx.Announce(to.Kind)
	const q = `INSERT INTO deliveries (kind, target_id, subject_id, owner_id, seq, queued_at, due_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (kind, target_id, subject_id) DO UPDATE
		SET seq = $5, queued_at = $6, due_at = CASE WHEN deliveries.due_at < $7 THEN deliveries.due_at ELSE $7 END`
	return tx.exec(ctx, "queue delivery", q, to.Kind, to.TargetID, to.SubjectID, tx.ownerID, message.Seq, message.SentAt, message.SentAt+delay.Milliseconds())
}

// SaveDelivery stores a delivery's timing and failures.
func (tx *Tx) SaveDelivery(ctx context.Context, delivery Delivery) error {
	return tx.exec(ctx, "save delivery", `UPDATE deliveries SET due_at = $4, leased_until = $5, failures = $6 `+onRoute,
		delivery.Kind, delivery.TargetID, delivery.SubjectID, delivery.DueAt, delivery.LeasedUntil, delivery.Failures)
}

func (tx *Tx) DeleteDelivery(ctx context.Context, to Route) error {
	return tx.exec(ctx, "delete delivery", `DELETE FROM deliveries `+onRoute, to.Kind, to.TargetID, to.SubjectID)
}
