package store

import (
	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Resend is an agent's request or notification of which no copy is confirmed.
type Resend struct {
	// Post is the ID of its first copy, which says who wrote it to whom.
	Post int64
	Text string
	// Cause says why the last try failed.
	Cause fault.Wording
	// Doubts counts the tries that failed although Signal could be reached. Each of those may have arrived.
	Doubts int
	// Due is when it is next tried, and Ends when it is no longer worth sending.
	Due, Ends int64
}

// QueuedResend is a [Resend] with what its first copy says.
type QueuedResend struct {
	Resend
	Chat, Session, Request, Caller string
	AtDesk                         bool
}

// stillNeeded selects the resends s, of the posts p, that are worth sending at the time $1.
// A request needs none once it is settled, or a reply to it shows that some copy has arrived.
const stillNeeded = `FROM ask_resends s JOIN ask_posts p ON p.id = s.post WHERE s.ends > $1 AND (p.request = ''
	OR EXISTS (SELECT 1 FROM ask_requests WHERE id = p.request AND status = 'pending')
	AND NOT EXISTS (SELECT 1 FROM ask_replies WHERE request = p.request))`

// SaveResend queues a message for the receiver, or updates it.
func (tx Tx) SaveResend(r Resend) error {
	return tx.exec(`INSERT INTO ask_resends VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO UPDATE SET cause = $3, doubts = $4, due = $5`,
		r.Post, r.Text, db.JSON(r.Cause), r.Doubts, r.Due, r.Ends)
}

// NextResend returns the oldest resend that is due at a time, or else the one that is due soonest. Its Post is 0 if there is none.
func (r Reader) NextResend(now int64) (QueuedResend, error) {
	fields := func(q *QueuedResend) []any {
		return []any{&q.Post, &q.Text, &q.Doubts, &q.Due, &q.Ends, &q.Chat, &q.Session, &q.Request, &q.Caller, &q.AtDesk}
	}
	return first(r, fields, `SELECT s.post, s.body, s.doubts, s.due, s.ends, p.chat, p.session, p.request, p.caller, p.at_desk `+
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

// DeleteResend removes a message from the queue.
func (tx Tx) DeleteResend(post int64) error {
	return tx.erase(`DELETE FROM ask_resends WHERE post = $1`, post)
}

// deleteNeedlessResends removes those that will never be sent.
func (tx Tx) deleteNeedlessResends() error {
	return tx.erase(`DELETE FROM ask_resends WHERE post NOT IN (SELECT s.post `+stillNeeded+`)`, tx.Now())
}
