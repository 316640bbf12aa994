package store

import (
	"errors"
	"time"
)

// seenKept is how long a message's timestamp and a device's clock are remembered. It outlasts any request, and Signal's own queue.
const seenKept = 60 * 24 * time.Hour

// Scrub removes the text whose timer ran out up to goneBy, all that is from keptSince or earlier, and old
// bookkeeping. Pending requests and their posts stay. A negative keptSince is no retention limit.
func (tx Tx) Scrub(goneBy, keptSince int64) error {
	now := tx.Now()
	return errors.Join(
		tx.erase(`DELETE FROM ask_replies WHERE gone_at <= $1 OR received <= $2`, goneBy, keptSince),
		tx.erase(`DELETE FROM ask_requests WHERE $1 >= 0 AND status <> 'pending' AND settled <= $1`, keptSince),
		tx.exec(`DELETE FROM ask_posts WHERE $1 >= 0 AND began <= $1 AND request NOT IN (SELECT id FROM ask_requests)`, keptSince),
		tx.exec(`DELETE FROM ask_chats WHERE $1 >= 0 AND foreign_at <= $1 AND NOT owner AND chat NOT IN (SELECT chat FROM ask_posts)`, keptSince),
		tx.erase(`DELETE FROM ask_words WHERE gone_at <= $1`, goneBy),
		tx.exec(`DELETE FROM ask_crossings WHERE post IS NULL AND at <= $1`, now-hubKept.Milliseconds()),
		tx.exec(`DELETE FROM ask_clocks WHERE updated_at <= $1`, now-seenKept.Milliseconds()),
		tx.exec(`DELETE FROM ask_seen WHERE at <= $1`, now-seenKept.Milliseconds()),
	)
}
