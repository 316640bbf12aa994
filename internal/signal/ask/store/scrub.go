package store

import (
	"errors"
	"time"
)

// seenKept is how long two things are remembered: which messages were dealt with, and how far each
// device's clock is from ours. It outlasts any request, and Signal's own queue.
const seenKept = 60 * 24 * time.Hour

// Scrub removes what must no longer be kept. Both times are Unix milliseconds.
//
// A disappearing message goes if its timer ran out by goneBy. Retention removes what is from keptSince
// or earlier, unless that is negative. It spares pending requests, and messages that the hub has yet to get.
// Rows with somebody's text go through erase, which also clears them from the disk.
func (tx Tx) Scrub(goneBy, keptSince int64) error {
	now := tx.Now()
	return errors.Join(
		tx.erase(`DELETE FROM ask_replies WHERE gone_at <= $1 OR received <= $2`, goneBy, keptSince),
		tx.erase(`DELETE FROM ask_requests WHERE $1 >= 0 AND status <> 'pending' AND settled <= $1`, keptSince),
		// What wigwag sent, unless it belongs to a request that is still there.
		tx.exec(`DELETE FROM ask_posts WHERE $1 >= 0 AND began <= $1 AND request NOT IN (SELECT id FROM ask_requests)`, keptSince),
		// Other people's chats in which no wigwag, this one or another (foreign_at), has written since.
		tx.exec(`DELETE FROM ask_chats WHERE $1 >= 0 AND foreign_at <= $1 AND NOT owner AND chat NOT IN (SELECT chat FROM ask_posts)`, keptSince),
		tx.eraseNeedlessResends(),
		// The owner's messages that are queued for the hub.
		tx.erase(`DELETE FROM ask_words WHERE gone_at <= $1`, goneBy),
		// The record of which hub chat each of the owner's messages went to.
		tx.exec(`DELETE FROM ask_crossings WHERE post IS NULL AND at <= $1`, now-hubKept.Milliseconds()),
		tx.exec(`DELETE FROM ask_clocks WHERE updated_at <= $1`, now-seenKept.Milliseconds()),
		tx.exec(`DELETE FROM ask_seen WHERE at <= $1`, now-seenKept.Milliseconds()),
	)
}
