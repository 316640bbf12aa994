package store

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Arrival is an incoming message, edit, deletion or reaction on its way to the matcher.
//
// Most are matched at once. The table ask_waiting keeps the others, as JSON: those of a backlog that is still
// being gathered (awaits is 0), and those that point at a send whose timestamp (awaits) is not yet recorded.
type Arrival struct {
	mirror.Arrival
	// At is when it reached Signal's server, by our clock.
	At int64
	// AwaitedSend says that it has waited for a send's timestamp already, and must not wait again.
	AwaitedSend bool `json:"-"`
}

// PointsAt returns the message that the arrival quotes or reacts to. A reply to a story points too, but has no id.
func (a Arrival) PointsAt() (id mirror.MessageID, points bool) {
	switch {
	case a.Kind == mirror.Reacted:
		return a.Target, true
	case a.Quote != nil:
		return a.Quote.ID, true
	}
	return mirror.MessageID{}, a.Content.StoryReply
}

// Attachments lists the files that agents may fetch: none of a view-once message, and not the file that carries a long text.
func (a Arrival) Attachments() []mirror.File {
	if a.ViewOnce {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.Content.Files), func(f mirror.File) bool { return f.Type == signalcli.LongTextType })
}

const (
	insertWaiting = `INSERT INTO ask_waiting (chat, awaits, at, arrival) VALUES ($1, $2, $3, $4)`
	// isDoneAwaitingSend selects the arrivals whose send has been recorded, or that began to wait for it no later than $1.
	isDoneAwaitingSend = `awaits <> 0 AND (at <= $1 OR EXISTS (SELECT 1 FROM ask_posts p WHERE p.chat = ask_waiting.chat AND ts = awaits))`
	isReady            = `awaits = 0 OR ` + isDoneAwaitingSend
)

// AddToBacklog keeps an arrival until the rest of its backlog has come.
func (tx Tx) AddToBacklog(a Arrival) error {
	return tx.exec(insertWaiting, a.Chat, 0, tx.Now(), db.JSON(a))
}

// AwaitSend keeps an arrival until a post with the timestamp sent is recorded.
func (tx Tx) AwaitSend(a Arrival, sent int64) error {
	return tx.exec(insertWaiting, a.Chat, sent, tx.Now(), db.JSON(a))
}

// StopAwaitingSends makes the messages in a chat that await a send ready. Reactions go on waiting, since they hold nothing up.
func (tx Tx) StopAwaitingSends(chat string) error {
	return tx.exec(`UPDATE ask_waiting SET at = 0 WHERE chat = $1 AND awaits <> 0 AND arrival ->> 'Kind' = $2`, chat, mirror.Posted)
}

// HasBacklog reports whether a backlog is being gathered.
func (r Reader) HasBacklog() (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_waiting WHERE awaits = 0 LIMIT 1`)
}

// Waiting sums up the arrivals that are not matched yet. The zero value says that there are none.
type Waiting struct {
	// BacklogSince is when the first arrival of the backlog was stored.
	BacklogSince int64
	// AwaitingSendSince is the same for the arrivals that await a send.
	AwaitingSendSince int64
	// DoneAwaitingSend says that one of those need wait no longer.
	DoneAwaitingSend bool
}

// Waiting sums up the waiting arrivals. One that began to await a send no later than giveUpOn is done waiting.
func (r Reader) Waiting(giveUpOn int64) (Waiting, error) {
	fields := func(w *Waiting) []any { return []any{&w.BacklogSince, &w.AwaitingSendSince, &w.DoneAwaitingSend} }
	return first(r, fields, `SELECT coalesce(min(at) FILTER (WHERE awaits = 0), 0), coalesce(min(at) FILTER (WHERE awaits <> 0), 0),
		coalesce(max(`+isDoneAwaitingSend+`), 0) FROM ask_waiting`, giveUpOn)
}

// ReadyArrivals lists the backlog, and the arrivals that are done awaiting a send, in the order in which they were stored.
func (r Reader) ReadyArrivals(giveUpOn int64) ([]Arrival, error) {
	fields := func(a *Arrival) []any { return []any{db.JSON(a), &a.AwaitedSend} }
	return all(r, fields, `SELECT arrival, awaits <> 0 FROM ask_waiting WHERE `+isReady+` ORDER BY id`, giveUpOn)
}

// DeleteReadyArrivals removes what [Reader.ReadyArrivals] lists.
func (tx Tx) DeleteReadyArrivals(giveUpOn int64) error {
	return tx.exec(`DELETE FROM ask_waiting WHERE `+isReady, giveUpOn)
}

// EraseReadyArrivals is [Tx.DeleteReadyArrivals], and also has the mirror clear their text from the disk.
func (tx Tx) EraseReadyArrivals(giveUpOn int64) error {
	return tx.erase(`DELETE FROM ask_waiting WHERE `+isReady, giveUpOn)
}
