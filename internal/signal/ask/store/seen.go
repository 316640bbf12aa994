package store

// This file keeps the table ask_seen: what has become of each incoming message, by its chat and
// timestamp and without its text. It makes a redelivery, or a delivery out of order, harmless.

import (
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// The kinds of a row, besides the [mirror.Event.Kind] of an arrival that was handled. They are stored.
const (
	seenSuperseded     = "overtaken"
	seenDeleted        = "gone"
	seenMeantForHub    = "for hub"
	seenDeliveredToHub = "crossed"
)

const insertSeen = `INSERT INTO ask_seen (chat, ts, kind, device, at) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`

// MarkHandled records that an arrival has been dealt with.
func (tx Tx) MarkHandled(a Arrival) error {
	return tx.exec(insertSeen, a.Chat, a.Sent, string(a.Kind), a.Device, tx.Now())
}

// IsHandled reports whether an arrival has been dealt with, or is a message whose edit or deletion came first.
func (r Reader) IsHandled(a Arrival) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_seen WHERE chat = $1 AND ts = $2 AND (kind = $3 AND device = $4 OR kind = $5 AND $6)`,
		a.Chat, a.Sent, a.Kind, a.Device, seenSuperseded, a.Kind == mirror.Posted)
}

// MarkSuperseded records that a message has been edited or deleted, whether or not it has come.
func (tx Tx) MarkSuperseded(chat string, sent int64) error {
	return tx.exec(insertSeen, chat, sent, seenSuperseded, 0, tx.Now())
}

// MarkDeleted records that a message has been deleted, whether or not it has come.
func (tx Tx) MarkDeleted(chat string, sent int64) error {
	return tx.exec(insertSeen, chat, sent, seenDeleted, 0, tx.Now())
}

// IsDeleted reports whether a message was deleted, under the timestamp of its first version or that of an edit.
func (r Reader) IsDeleted(chat string, firstSent, editSent int64) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_seen WHERE chat = $1 AND ts IN ($2, $3) AND kind = $4`, chat, firstSent, editSent, seenDeleted)
}

// MarkMeantForHub records that the owner wrote a message to a hub, and when they wrote it.
func (tx Tx) MarkMeantForHub(chat string, sent, written int64) error {
	return tx.exec(insertSeen, chat, sent, seenMeantForHub, 0, written)
}

// IsDeliveredToHub reports whether [Tx.MarkDeliveredToHub] was called for the message with this timestamp.
func (r Reader) IsDeliveredToHub(chat string, sent int64) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_seen WHERE chat = $1 AND ts = $2 AND kind = $3`, chat, sent, seenDeliveredToHub)
}
