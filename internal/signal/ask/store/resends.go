package store

import (
	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Resend is an agent's request or notification of which no copy is confirmed yet.
type Resend struct {
	// Post is the ID of its first copy, which says who wrote it to whom.
	Post int64
	Text string
	// Cause says why the last try failed. It is empty until the first has ended.
	Cause fault.Wording
	// Copies counts the receiver's tries that failed, and that no outage explains.
	Copies int
	// Due is when it is next tried, and Ends when it is no longer worth sending.
	Due, Ends int64
}

// QueuedResend is a [Resend] with what its first copy says.
type QueuedResend struct {
	Resend
	Chat, Session, Request string
	AtDesk                 bool
}

// stillNeeded selects the resends s, of the posts p, that are worth sending at the time $1.
// A request needs none once it is settled, or a reply to it shows that some copy has arrived.
const stillNeeded = `FROM ask_resends s JOIN ask_posts p ON p.id = s.post WHERE s.ends > $1 AND (p.request = ''
	OR EXISTS (SELECT 1 FROM ask_requests WHERE id = p.request AND status = 'pending')
	AND NOT EXISTS (SELECT 1 FROM ask_replies WHERE request = p.request))`

// InsertResend queues a message for the receiver.
func (tx Tx) InsertResend(r Resend) error {
	return tx.exec(`INSERT INTO ask_resends VALUES ($1, $2, $3, $4, $5, $6)`, r.Post, r.Text, db.JSON(r.Cause), r.Copies, r.Due, r.Ends)
}

// UpdateResend stores the Cause, Copies and Due of a resend, if it is still queued.
func (tx Tx) UpdateResend(r Resend) error {
	return tx.exec(`UPDATE ask_resends SET cause = $2, copies = $3, due = $4 WHERE post = $1`, r.Post, db.JSON(r.Cause), r.Copies, r.Due)
}

// NextResend returns the oldest resend that is due at a time, or else the one that is due soonest. Its Post is 0 if there is none.
func (r Reader) NextResend(now int64) (QueuedResend, error) {
	fields := func(q *QueuedResend) []any {
		return []any{&q.Post, &q.Text, &q.Copies, &q.Due, &q.Ends, &q.Chat, &q.Session, &q.Request, &q.AtDesk}
	}
	return first(r, fields, `SELECT s.post, s.body, s.copies, s.due, s.ends, p.chat, p.session, p.request, p.at_desk `+
		stillNeeded+` ORDER BY max(s.due, $1), s.post LIMIT 1`, now)
}

// ResendCause says why a request waits to be sent again. It is empty if it does not.
func (r Reader) ResendCause(requestID string, now int64) (fault.Wording, error) {
	return first(r, func(cause *fault.Wording) []any { return []any{db.JSON(cause)} }, `SELECT s.cause `+stillNeeded+` AND p.request = $2`, now, requestID)
}

// CountQueuedNotifications counts the resends that carry no request.
func (r Reader) CountQueuedNotifications(now int64) (int, error) {
	return value[int](r, `SELECT count(*) `+stillNeeded+` AND p.request = ''`, now)
}

// DeleteResend removes a message that has been sent. The chat's history has its text now, and clears the disk of it in time.
func (tx Tx) DeleteResend(post int64) error {
	return tx.exec(`DELETE FROM ask_resends WHERE post = $1`, post)
}

// EraseResend removes a message that will not be sent.
func (tx Tx) EraseResend(post int64) error {
	return tx.erase(`DELETE FROM ask_resends WHERE post = $1`, post)
}

// eraseNeedlessResends removes those that will never be sent.
func (tx Tx) eraseNeedlessResends() error {
	return tx.erase(`DELETE FROM ask_resends WHERE post NOT IN (SELECT s.post `+stillNeeded+`)`, tx.Now())
}
