package store

import (
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

// shownStatus is the status of the request r as agents may see it. An approval shows
// as pending while a backlog that may hold its revocation is still being gathered.
const shownStatus = `iif(r.status = 'approved' AND NOT r.taken
	AND EXISTS (SELECT 1 FROM ask_waiting w WHERE w.chat = r.chat AND awaits = 0), 'pending', r.status)`

// shownAt is the [match.Request.ShownAt] of the request r. A reply to it shows that it arrived, as a confirmed copy does.
var shownAt = `iif(EXISTS (SELECT 1 FROM ask_posts WHERE request = r.id AND doubt <> ''), (SELECT min(at) FROM (
	SELECT began AS at FROM ask_posts WHERE request = r.id AND ` + isConfirmed + `
	UNION ALL SELECT received FROM ask_replies WHERE request = r.id UNION ALL SELECT ` + notShown + `)), 0)`

var notShown = strconv.FormatInt(match.NotShown, 10)

// requests reads those that meet a condition, oldest first. The column taken is [match.State.Final].
func (r Reader) requests(where string, args ...any) ([]match.Request, error) {
	const columns = `id, code, chat, session, kind, options, to_owner, origin, ref, concluded, opened, expires,
		asker, seen_by_other, comments_read, status, settled, settled_by, option, objected, taken,
		choices, must_choose, takes_commands`
	fields := func(q *match.Request) []any {
		return []any{
			&q.ID, &q.Code, &q.Chat, &q.Session, &q.Kind, db.JSON(&q.Options), &q.ToOwner, &q.Origin, &q.Ref, &q.Concluded, &q.OpenedAt, &q.ExpiresAt,
			&q.Asker, &q.SeenByOther, &q.CommentsRead, &q.Status, &q.SettledAt, &q.SettledBy, &q.Option, &q.ObjectedAt, &q.Final,
			db.JSON(&q.Choices), &q.MustChoose, &q.TakesCommands, &q.ShownAt,
		}
	}
	return all(r, fields, `SELECT `+columns+`, `+shownAt+` FROM ask_requests r WHERE `+where+` ORDER BY opened, rowid`, args...)
}

func (r Reader) newestRequest(where string, args ...any) (match.Request, error) {
	found, err := r.requests(where, args...)
	if err != nil {
		return match.Request{}, err
	}
	if len(found) == 0 {
		return match.Request{}, nil
	}
	return found[len(found)-1], nil
}

// Request returns the request with this id.
func (r Reader) Request(id string) (match.Request, error) {
	return r.newestRequest(`id = $1`, id)
}

// RequestByCode returns the request with this code, if it was asked in chat.
func (r Reader) RequestByCode(chat, code string) (match.Request, error) {
	return r.newestRequest(`code = $1 AND chat = $2`, code, chat)
}

// RequestSettledBy returns the request that a message approved or answered, unless that outcome is final.
func (r Reader) RequestSettledBy(chat string, firstSent int64) (match.Request, error) {
	return r.newestRequest(`status IN ('approved', 'answered') AND taken = 0 AND chat = $1 AND settled_by = $2`, chat, firstSent)
}

// OpenRequests lists a chat's pending requests and revocable approvals, oldest first.
func (r Reader) OpenRequests(chat string) ([]match.Request, error) {
	return r.requests(`status IN ('pending', 'approved') AND taken = 0 AND chat = $1`, chat)
}

// HeldWriteRequest returns a session's latest request for the write with this
// digest, among those that are pending, or approved or declined and not final.
func (r Reader) HeldWriteRequest(session, digest string) (match.Request, error) {
	return r.newestRequest(`ref = $1 AND session = $2 AND origin = $3 AND NOT taken AND status IN ('pending', 'approved', 'declined')`,
		digest, session, match.FromHeldWrite)
}

// UnreadToolRequests lists those among ids that came from a tool, and whose outcome is not final.
func (r Reader) UnreadToolRequests(ids []string) ([]match.Request, error) {
	return r.requests(`id IN (SELECT value FROM json_each($1)) AND origin = $2 AND NOT taken`, db.JSON(ids), match.FromTool)
}

// ShownStatus returns a request's status as agents may see it, which is
// pending for an approval that a backlog still being gathered may revoke.
func (r Reader) ShownStatus(id string) (request.Status, error) {
	return value[request.Status](r, `SELECT `+shownStatus+` FROM ask_requests r WHERE id = $1`, id)
}

// CountPending counts the pending requests in all chats.
func (r Reader) CountPending() (int, error) {
	return value[int](r, `SELECT count(*) FROM ask_requests WHERE status = 'pending'`)
}

// HasOpenCode reports whether any of the codes is that of a pending request or a revocable approval.
func (r Reader) HasOpenCode(codes []string) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_requests WHERE code IN (SELECT value FROM json_each($1))
		AND (status = 'pending' OR status = 'approved' AND NOT taken)`, db.JSON(codes))
}

// Known is what somebody who waits on a request knows already.
type Known struct {
	// LastComment is a reply's ID.
	LastComment int64
	// AwayAt is an [Away.At].
	AwayAt int64
	// Unconfirmed says that no copy of the request was confirmed.
	Unconfirmed bool
}

// HasNews reports whether a request is settled, it has a later comment than the known
// one, a copy is confirmed at last, or the owner has said /away or /back since. See [Visibility] for goneBy.
func (r Reader) HasNews(id string, known Known, goneBy int64) (bool, error) {
	return value[bool](r, `SELECT `+shownStatus+` <> 'pending'
		OR EXISTS (SELECT 1 FROM ask_replies WHERE request = $1 AND comment AND id > $2 AND coalesce(gone_at > $3, 1))
		OR $5 AND `+shownAt+` <> `+notShown+`
		OR EXISTS (SELECT 1 FROM ask_away WHERE at <> $4) FROM ask_requests r WHERE id = $1`,
		id, known.LastComment, goneBy, known.AwayAt, known.Unconfirmed)
}

// InsertRequest stores a new request as pending. It stores nothing, and reports false, if the code has been used before.
func (tx Tx) InsertRequest(q match.Request) (bool, error) {
	return value[bool](tx.Reader, `INSERT INTO ask_requests (id, code, chat, to_owner, session, kind, origin, ref, options, opened, expires, asker,
			choices, must_choose, takes_commands, status)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending') ON CONFLICT DO NOTHING RETURNING 1`,
		q.ID, q.Code, q.Chat, q.ToOwner, q.Session, q.Kind, q.Origin, q.Ref, db.JSON(q.Options), q.OpenedAt, q.ExpiresAt, q.Asker,
		db.JSON(q.Choices), q.MustChoose, q.TakesCommands)
}

// SaveState stores the [match.State] of a request.
func (tx Tx) SaveState(q match.Request) error {
	return tx.exec(`UPDATE ask_requests SET status = $2, settled = $3, settled_by = $4, objected = $5, option = $6, taken = $7 WHERE id = $1`,
		q.ID, q.Status, q.SettledAt, q.SettledBy, q.ObjectedAt, q.Option, q.Final)
}

// MarkFinal records that the asker has read a request's outcome, or spent its approval.
func (tx Tx) MarkFinal(id string) error {
	return tx.exec(`UPDATE ask_requests SET taken = 1 WHERE id = $1`, id)
}

// MarkCommentsRead moves the asker's place in a request's comments to a reply's ID. The place never moves back.
func (tx Tx) MarkCommentsRead(id string, lastComment int64) error {
	return tx.exec(`UPDATE ask_requests SET comments_read = max(comments_read, $2) WHERE id = $1`, id, lastComment)
}

// MarkSeenByOther records that a process other than the asker was shown a request's approval.
func (tx Tx) MarkSeenByOther(id string) error {
	return tx.exec(`UPDATE ask_requests SET seen_by_other = 1 WHERE id = $1`, id)
}

// DeleteUnsentRequest removes a request, unless some copy of its message may have left.
func (tx Tx) DeleteUnsentRequest(id string) error {
	return tx.erase(`DELETE FROM ask_requests WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM ask_posts WHERE request = $1)`, id)
}
