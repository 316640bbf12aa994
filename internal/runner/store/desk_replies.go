package store

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// ReplyState says how far a [DeskReply] has got.
type ReplyState string

const (
	ReplyWaiting ReplyState = "waiting"
	// ReplyBegun is one that Codex may or may not have been given.
	ReplyBegun ReplyState = "begun"
	// ReplyReleased is one that the session's agent may take.
	ReplyReleased ReplyState = "released"
	ReplyDone     ReplyState = "done"
)

// DeskReply is a message from the owner to a desk session.
type DeskReply struct {
	ID, SessionKey, Text string
	Files                []attachment.File
	State                ReplyState
	// Outcome is set for a note beside a decision.
	Outcome request.Status
	// WrittenAt is in Unix milliseconds, by this computer's clock.
	WrittenAt int64
}

// Age is how long ago the owner wrote it.
func (r DeskReply) Age() time.Duration { return time.Since(time.UnixMilli(r.WrittenAt)) }

// AddDeskReplies stores those that are new, in order.
func (s *Store) AddDeskReplies(ctx context.Context, replies ...DeskReply) error {
	const add = `INSERT OR IGNORE INTO desk_replies (id, session_key, state, text, outcome, written_at, files) VALUES ($1, $2, $3, $4, $5, $6, $7)`
	var statements []statement
	for _, r := range replies {
		statements = append(statements,
			newStatement(add, r.ID, r.SessionKey, r.State, r.Text, r.Outcome, r.WrittenAt, db.JSON(r.Files)),
			newStatement(`UPDATE desk_sessions SET used_at = $2 WHERE key = $1`, r.SessionKey, time.Now().UnixMilli()))
	}
	return s.write(ctx, sqlite.Durable, "store the replies", statements...)
}

// DeskReplies lists a session's replies that are in a state, oldest first.
func (s *Store) DeskReplies(ctx context.Context, key string, state ReplyState) ([]DeskReply, error) {
	const q = `SELECT id, session_key, text, state, outcome, written_at, files FROM desk_replies WHERE session_key = $1 AND state = $2 ORDER BY position`
	fields := func(r *DeskReply) []any {
		return []any{&r.ID, &r.SessionKey, &r.Text, &r.State, &r.Outcome, &r.WrittenAt, db.JSON(&r.Files)}
	}
	return db.AllRows(ctx, s.db, fields, q, key, state)
}

// UnfinishedDeskSessions lists the keys of those that have a reply which is not done, or a followed turn.
func (s *Store) UnfinishedDeskSessions(ctx context.Context) ([]string, error) {
	const q = `SELECT session_key FROM desk_replies WHERE state <> 'done'
		UNION SELECT key FROM desk_sessions WHERE followed_turns > 0`
	return db.AllRows(ctx, s.db, func(key *string) []any { return []any{key} }, q)
}

// SetReplyState moves replies on.
func (s *Store) SetReplyState(ctx context.Context, state ReplyState, ids ...string) error {
	return s.write(ctx, sqlite.Durable, "record what became of a reply", setReplyState(state, ids))
}

func setReplyState(state ReplyState, ids []string) statement {
	const q = `UPDATE desk_replies SET state = $1, text = iif($1 = 'done', '', text), files = iif($1 = 'done', 'null', files)
		WHERE id IN (SELECT value FROM json_each($2))`
	return newStatement(q, state, db.JSON(ids))
}

// ReleaseToAgent lets the agent that goes on with a session take replies, and adds that agent if need be.
func (s *Store) ReleaseToAgent(ctx context.Context, session DeskSession, grants Grants, ids []string) error {
	const add = `INSERT INTO agents (id, position, setup, grants, for_desk) VALUES ($1, 0, $2, $3, TRUE) ON CONFLICT (id) DO UPDATE SET setup = $2`
	setup := Setup{
		Name: session.Name, Folder: session.Folder, Host: session.Host, Path: session.Path,
		Desk: &DeskSetup{Key: session.Key(), SessionID: session.ID, IsCopy: session.IsCopy, Profile: session.Profile},
	}
	return s.writeAndRing(ctx, "hand the replies over", newStatement(add, session.Key(), db.JSON(setup), db.JSON(grants)), setReplyState(ReplyReleased, ids))
}

// MoveToCopy adds a copy of a session, and gives it replies that waited for the original. They count as written now, since the owner has just asked for that.
func (s *Store) MoveToCopy(ctx context.Context, copied DeskSession, ids []string) error {
	const move = `UPDATE desk_replies SET session_key = $1, written_at = $2 WHERE id IN (SELECT value FROM json_each($3))`
	return s.writeAndRing(ctx, "copy the session", saveDeskSession(copied), newStatement(move, copied.Key(), time.Now().UnixMilli(), db.JSON(ids)))
}
