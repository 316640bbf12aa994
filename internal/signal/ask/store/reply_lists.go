package store

import (
	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Reply is a stored reply as the lists in this file return it, with the request that it concerns, if any.
type Reply struct {
	ID   int64
	Chat string
	// Received is when it was stored, and Sent is the Signal timestamp of its first version.
	Received, Sent int64
	Body           string
	IsCut          bool
	Files          []mirror.File
	Extra          Extra
	Session        string
	Comment, Late  bool

	RequestID, Code, Asker string
	// Status is as [Reader.ShownStatus] returns it.
	Status request.Status
}

// Visibility says which replies a list may hold.
type Visibility struct {
	// GoneBy leaves out the replies whose timer ran out up to this time. With 0 none is left out.
	GoneBy int64
	// Filter leaves out the replies in hidden chats.
	Filter mirror.Filter
}

// notForHub keeps the replies to a hub's requests from the agents on this machine.
const notForHub = `r.origin IS NOT 'hub'`

// replies reads the visible replies y, each joined to its request r. rest is a further condition, with any order and limit.
func (r Reader) replies(visible Visibility, rest string, restArgs ...any) ([]Reply, error) {
	const query = `SELECT y.id, y.chat, received, first_ts, body, cut, files, extra, y.session, comment, late,
			y.request, coalesce(r.code, ''), coalesce(r.asker, ''), coalesce(` + shownStatus + `, '')
		FROM ask_replies y LEFT JOIN ask_requests r ON r.id = y.request
		WHERE coalesce(gone_at > ?, 1)
		AND y.chat NOT IN (SELECT value FROM json_each(?))
		AND (? OR y.chat IN (SELECT value FROM json_each(?))) AND `
	fields := func(y *Reply) []any {
		return []any{
			&y.ID, &y.Chat, &y.Received, &y.Sent, &y.Body, &y.IsCut, db.JSON(&y.Files), db.JSON(&y.Extra), &y.Session, &y.Comment, &y.Late,
			&y.RequestID, &y.Code, &y.Asker, &y.Status,
		}
	}
	// A nil list would be encoded as null, and NOT IN (NULL) holds for no row.
	excluded := append([]string{}, visible.Filter.Exclude...)
	only := visible.Filter.Only
	args := []any{visible.GoneBy, db.JSON(excluded), len(only) == 0, db.JSON(only)}
	return all(r, fields, query+rest, append(args, restArgs...)...)
}

// CommentsAfter lists a request's comments whose ID is above after, oldest first.
func (r Reader) CommentsAfter(visible Visibility, requestID string, after int64, limit int) ([]Reply, error) {
	return r.replies(visible, `y.request = ? AND comment AND y.id > ? ORDER BY y.id LIMIT ?`, requestID, after, limit)
}

// CommentsUpTo lists a request's comments whose ID is at most last, newest first.
func (r Reader) CommentsUpTo(visible Visibility, requestID string, last int64, limit int) ([]Reply, error) {
	return r.replies(visible, `y.request = ? AND comment AND y.id <= ? ORDER BY y.id DESC LIMIT ?`, requestID, last, limit)
}

// RepliesAfter lists the replies for local agents whose ID is above after, oldest first.
func (r Reader) RepliesAfter(visible Visibility, after int64, limit int) ([]Reply, error) {
	return r.replies(visible, notForHub+` AND y.id > ? ORDER BY y.id LIMIT ?`, after, limit)
}

// ReplyPage selects a page of replies.
type ReplyPage struct {
	// Session selects one session's replies. If it is empty, Callers and CallerSession select them.
	Session string
	// Callers are the ids of the reading process and of those that it takes over from.
	Callers []string
	// CallerSession is the session that the reading process writes under when it names none.
	CallerSession string

	// Since is the earliest [Reply.Received].
	Since int64
	// Chat and ID select one chat or one reply, unless they are zero.
	Chat string
	ID   int64
	// BeforeReceived and BeforeID are those of the last reply of the page before.
	BeforeReceived, BeforeID int64
	Limit                    int
}

// Replies lists a page of the replies for local agents, newest first.
func (r Reader) Replies(visible Visibility, page ReplyPage) ([]Reply, error) {
	whose, args := page.whose()
	args = append(args, page.Since, page.BeforeReceived, page.BeforeID, page.Chat, page.ID, page.Limit)
	return r.replies(visible, notForHub+` AND `+whose+` AND received >= ? AND (received, y.id) < (?, ?) AND ? IN ('', y.chat) AND ? IN (0, y.id)
		ORDER BY received DESC, y.id DESC LIMIT ?`, args...)
}

// whose is the condition for a session's replies. With no session it selects, case by case: the replies
// to the callers' requests; those that belong to nobody, unless they were delivered to a hub; those to
// the caller's own session; and those to any session that the callers have written under.
func (p ReplyPage) whose() (condition string, args []any) {
	if p.Session != "" {
		return `y.session = ? COLLATE NOCASE`, []any{p.Session}
	}
	callers := db.JSON(p.Callers)
	return `CASE
		WHEN r.asker <> '' THEN r.asker IN (SELECT value FROM json_each(?))
		WHEN y.session = '' OR unknown_tag THEN NOT EXISTS (SELECT 1 FROM ask_seen WHERE chat = y.chat AND ts = y.first_ts AND kind = ?)
		WHEN y.session = ? THEN TRUE
		ELSE y.session COLLATE NOCASE IN (SELECT session FROM ask_posts WHERE caller IN (SELECT value FROM json_each(?)))
	END`, []any{callers, seenDeliveredToHub, p.CallerSession, callers}
}
