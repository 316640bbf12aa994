package store

// This file keeps which sessions are desk sessions, and the owner's replies that wait for them.

import (
	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// LastDeskPost returns when a desk session last wrote in chat. It is 0 for any other session.
func (r Reader) LastDeskPost(chat, session string) (int64, error) {
	return value[int64](r, `SELECT began FROM ask_posts WHERE tag = $1 AND chat = $2 AND session = $3 AND at_desk ORDER BY id DESC LIMIT 1`,
		text.FoldName(session), chat, session)
}

// HasOtherSessionWritten reports whether any desk session but this one wrote in chat after a time.
func (r Reader) HasOtherSessionWritten(chat, session string, after int64) (bool, error) {
	// The + makes SQLite use the index on began, and not read all of the chat's posts.
	return value[bool](r, `SELECT 1 FROM ask_posts WHERE began > $1 AND +chat = $2 AND at_desk AND session <> $3 LIMIT 1`, after, chat, session)
}

// RunnersRequests lists the ids of the pending requests that a runner has made for a session.
func (r Reader) RunnersRequests(session string) ([]string, error) {
	return all(r, oneColumn[string], `SELECT id FROM ask_requests WHERE status = 'pending' AND session = $1 AND takes_commands`, session)
}

// QueueForDesk makes the reply with this timestamp wait for its session, which is to get words.
func (tx Tx) QueueForDesk(chat string, sent int64, words string) error {
	return tx.exec(`UPDATE ask_replies SET desk_state = 'new', said = $3 WHERE chat = $1 AND ts = $2`, chat, sent, words)
}

// UnqueueForDesk ends the wait of every version of a reply, and reports whether one was waiting.
func (tx Tx) UnqueueForDesk(chat string, firstSent int64) (bool, error) {
	return value[bool](tx.Reader, `UPDATE ask_replies SET desk_state = '' WHERE desk_state <> '' AND +chat = $1 AND first_ts = $2 RETURNING 1`, chat, firstSent)
}

// DeskReply is a reply that waits for a desk session.
type DeskReply struct {
	Chat, Session, Words string
	IsCut                bool
	// FirstSent is the timestamp of its first version, and Received is when it was stored.
	FirstSent, Received int64
}

const selectDeskReplies = `SELECT chat, session, said, cut, first_ts, received FROM ask_replies WHERE desk_state <> '' `

func deskReplyFields(d *DeskReply) []any {
	return []any{&d.Chat, &d.Session, &d.Words, &d.IsCut, &d.FirstSent, &d.Received}
}

// DeskReplies lists what waits for any of the sessions, oldest first. See [Visibility] for goneBy.
func (r Reader) DeskReplies(sessions []string, goneBy int64, limit int) ([]DeskReply, error) {
	return all(r, deskReplyFields, selectDeskReplies+`AND session IN (SELECT value FROM json_each($1)) AND coalesce(gone_at > $2, 1) ORDER BY id LIMIT $3`,
		db.JSON(sessions), goneBy, limit)
}

// DeskReplyAt returns the waiting reply whose first version has this timestamp.
func (r Reader) DeskReplyAt(firstSent int64) (DeskReply, error) {
	return first(r, deskReplyFields, selectDeskReplies+`AND first_ts = $1`, firstSent)
}

// NewDeskReplies lists those of which the owner has not been told that they wait, oldest first.
func (r Reader) NewDeskReplies() ([]DeskReply, error) {
	return all(r, deskReplyFields, selectDeskReplies+`AND desk_state = 'new' ORDER BY id`)
}

// MarkOverdue reports false if the reply was taken meanwhile. Its first condition makes SQLite use the partial index.
func (tx Tx) MarkOverdue(reply DeskReply) (bool, error) {
	return value[bool](tx.Reader, `UPDATE ask_replies SET desk_state = 'overdue' WHERE desk_state <> '' AND desk_state = 'new' AND first_ts = $1 RETURNING 1`,
		reply.FirstSent)
}
