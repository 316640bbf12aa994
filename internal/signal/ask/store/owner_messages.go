package store

import (
	"cmp"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// OwnerMessage is a message that the owner wrote on Signal for a hub. The table
// ask_words queues it, as JSON with these names, until the bridge has dealt with it.
type OwnerMessage struct {
	// ID grows in the order in which messages are queued.
	ID int64 `json:"-"`
	// Chat is the Signal chat that it was written in.
	Chat string `json:"chat"`
	Text string `json:"text"`
	// IsCut says that the rest of Text did not arrive.
	IsCut bool `json:"text_cut,omitempty"`
	// Files stay with signal-cli until the bridge fetches them.
	Files []mirror.File `json:"files,omitempty"`
	// Uncarried names what else it came with, such as "a sticker".
	Uncarried string `json:"uncarried,omitempty"`
	// HasUnlistedFiles marks a message that was stored without its list of files.
	HasUnlistedFiles bool `json:"has_files,omitempty"`
	// Sent is its Signal timestamp, and Arrived is when it reached Signal's server by our clock.
	Sent    int64 `json:"sent"`
	Arrived int64 `json:"at"`
	// Written is the latest that it can have been written, by our clock. Read it through [OwnerMessage.WrittenAt].
	Written int64 `json:"written"`
	// Quoted is where the message that it quotes came from.
	Quoted HubLocation `json:"quoted"`
	// Ref is the hub's id for the request that it comments on.
	Ref string `json:"ref"`
	// Trusted says that its device may approve.
	Trusted bool `json:"trusted"`
	// Private says that the chat also holds the owner's own notes.
	Private bool `json:"private"`
	// Delayed marks a quote that had to wait for the quoted message's send, so later messages may have been queued first.
	Delayed bool `json:"delayed,omitempty"`
}

// WrittenAt falls back on the arrival for a message that was stored without its time of writing.
func (m OwnerMessage) WrittenAt() int64 { return cmp.Or(m.Written, m.Arrived) }

// QueueOwnerMessage adds a message to the queue. It disappears from there when the timer of its arrival runs out.
func (tx Tx) QueueOwnerMessage(message OwnerMessage, arrival Arrival) error {
	return tx.exec(`INSERT INTO ask_words (chat, ts, words, gone_at) VALUES ($1, $2, $3, $4)`,
		message.Chat, message.Sent, db.JSON(message), tx.disappearsAt(arrival.Event))
}

// NextOwnerMessage returns the oldest message in the queue. Its ID is 0 if there is none.
//
// The owner can quote a message before signal-cli has told us its timestamp.
// Such a quote waits for that, and all that was written after it stays behind it.
func (r Reader) NextOwnerMessage() (OwnerMessage, error) {
	const query = `WITH delayed (sent) AS (
			SELECT arrival ->> 'Sent' FROM ask_waiting WHERE awaits <> 0 AND arrival ->> 'Kind' = $1
			UNION ALL
			SELECT words ->> 'sent' FROM ask_words WHERE words ->> 'delayed'
		)
		SELECT words, id FROM ask_words
		WHERE coalesce(words ->> 'sent' <= (SELECT min(sent) FROM delayed), TRUE)
		ORDER BY id LIMIT 1`
	return first(r, func(m *OwnerMessage) []any { return []any{db.JSON(m), &m.ID} }, query, mirror.Posted)
}

// isChangedMessage selects the queued message in the chat $1 that an edit or a deletion names by $2.
// That may be the timestamp of its first version, or of its latest, which the column ts follows.
const isChangedMessage = `chat = $1 AND $2 IN (ts, words ->> 'sent')`

// EditOwnerMessage gives a queued message the text of an edit, unless it is a comment
// on a request. The message stays trusted only if the edit's device may approve, too.
func (tx Tx) EditOwnerMessage(chat string, edit match.Input) error {
	return tx.erase(`UPDATE ask_words
		SET ts = $5, words = json_set(words, '$.text', $3, '$.trusted', json(iif(words ->> 'trusted' AND $4, 'true', 'false')),
			'$.text_cut', json(iif($6, 'true', 'false')))
		WHERE `+isChangedMessage+` AND words ->> 'ref' = ''`, chat, edit.FirstSent, edit.Text, edit.MayApprove, edit.Sent, edit.IsCut)
}

// WithdrawOwnerMessage removes a message that the owner has deleted, if it is still queued.
func (tx Tx) WithdrawOwnerMessage(chat string, sent int64) error {
	return tx.erase(`DELETE FROM ask_words WHERE `+isChangedMessage, chat, sent)
}

// DequeueOwnerMessage removes a message that the bridge has dealt with.
func (tx Tx) DequeueOwnerMessage(id int64) error {
	return tx.erase(`DELETE FROM ask_words WHERE id = $1`, id)
}

// MarkDeliveredToHub records that a message reached one of the hub's chats, which makes that chat active.
func (tx Tx) MarkDeliveredToHub(message OwnerMessage, hubChat string) error {
	if err := tx.exec(`INSERT INTO ask_crossings VALUES (NULL, $1, '', $2)`, hubChat, message.WrittenAt()); err != nil {
		return err
	}
	return tx.exec(insertSeen, message.Chat, message.Sent, seenDeliveredToHub, 0, tx.Now())
}
