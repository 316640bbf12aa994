package store

// This file finds the requests that are due to expire, and those that the owner needs a reminder of.

import (
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

const (
	isPending = `status = 'pending'`
	// isUnspent selects the approvals of held writes that have not been used.
	isUnspent = `status = 'approved' AND taken = 0 AND origin = 'held'`
	// needsReminder selects the owner's pending requests r that were opened before $1, have a confirmed copy, and have had no reminder.
	needsReminder = isPending + ` AND to_owner AND NOT reminded AND opened < $1
		AND EXISTS (SELECT 1 FROM ask_posts WHERE request = r.id AND ` + isConfirmed + `)`
)

// NextDeadline returns the earliest time at which a request expires or an unspent approval lapses.
func (r Reader) NextDeadline() (int64, error) {
	return value[int64](r, `SELECT at FROM (SELECT expires AS at FROM ask_requests WHERE `+isPending+`
		UNION ALL SELECT settled + $1 FROM ask_requests WHERE `+isUnspent+`) ORDER BY at LIMIT 1`, match.ApprovalLifetime.Milliseconds())
}

// Overdue lists the requests that expired, or whose approval lapsed, before a time.
// It lists none while any arrival waits to be matched, since that may be a timely answer.
func (r Reader) Overdue(before int64) ([]match.Request, error) {
	return r.requests(`NOT EXISTS (SELECT 1 FROM ask_waiting) AND (`+isPending+` AND expires < $1 OR `+isUnspent+` AND settled < $2)`,
		before, before-match.ApprovalLifetime.Milliseconds())
}

// NeedingReminder lists the pending requests that reached the owner, were opened before a time, and have had no reminder.
func (r Reader) NeedingReminder(openedBefore int64) ([]match.Request, error) {
	return r.requests(needsReminder, openedBefore)
}

// MarkReminded records a reminder for all that [Reader.NeedingReminder] lists.
func (tx Tx) MarkReminded(openedBefore int64) error {
	return tx.exec(`UPDATE ask_requests AS r SET reminded = 1 WHERE `+needsReminder, openedBefore)
}
