package store

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// DeskSessionLife is how long a desk session is remembered after its last use.
const DeskSessionLife = 30 * 24 * time.Hour

// DeskSession is a session whose hook has written to the owner.
type DeskSession struct {
	hosts.Session
	Channel Channel `json:"channel"`
	// IsCopy says that it branches off from the session with that ID, and is not that session itself.
	IsCopy bool `json:"is_copy,omitempty"`
}

// Channel is how a command, such as a hook, reaches the owner: as an agent of a hub or, without one, through a Signal account.
type Channel struct {
	HubURL string `json:"hub_url,omitempty"`
	HubKey string `json:"hub_key,omitempty"`
	// Account is the label that it was given, if any.
	Account string `json:"account,omitempty"`
}

// Key identifies it in the store. A session with hooks for two channels has two.
func (d DeskSession) Key() string {
	return "desk_" + secret.Digest(d.Name + " " + d.Channel.HubKey + " " + d.Channel.Account)[:32]
}

// RememberDeskSession adds a session or marks it as used, and forgets those that are past their life or the limit.
func (s *Store) RememberDeskSession(ctx context.Context, session DeskSession) error {
	const forgetOld = `DELETE FROM desk_sessions WHERE used_at < $1 OR key IN (SELECT key FROM desk_sessions ORDER BY used_at DESC LIMIT -1 OFFSET $2)`
	return s.writeAndRing(ctx, "remember the session",
		saveDeskSession(session),
		newStatement(forgetOld, time.Now().Add(-DeskSessionLife).UnixMilli(), work.MaxDeskSessions),
		newStatement(removeAgentsOfForgotten))
}

const removeAgentsOfForgotten = `DELETE FROM agents WHERE for_desk AND id NOT IN (SELECT key FROM desk_sessions)`

func saveDeskSession(session DeskSession) statement {
	const q = `INSERT INTO desk_sessions (key, session, used_at) VALUES ($1, $2, $3) ON CONFLICT (key) DO UPDATE SET session = $2, used_at = $3`
	return newStatement(q, session.Key(), db.JSON(session), time.Now().UnixMilli())
}

// ForgetDeskSessions forgets those that write as the agent with this key.
func (s *Store) ForgetDeskSessions(ctx context.Context, hubKey string) error {
	return s.writeAndRing(ctx, "forget sessions",
		newStatement(`DELETE FROM desk_sessions WHERE session ->> '$.channel.hub_key' = $1`, hubKey), newStatement(removeAgentsOfForgotten))
}

// DeskSessions lists those that are within their life.
func (s *Store) DeskSessions(ctx context.Context) ([]DeskSession, error) {
	return s.deskSessions(ctx, `ORDER BY key`)
}

// DeskSession reports false unless the one with that key is within its life.
func (s *Store) DeskSession(ctx context.Context, key string) (session DeskSession, found bool, err error) {
	sessions, err := s.deskSessions(ctx, `AND key = $2`, key)
	if err != nil {
		return DeskSession{}, false, err
	}
	if len(sessions) == 0 {
		return DeskSession{}, false, nil
	}
	return sessions[0], true, nil
}

// HasDeskSessions reports whether any is within its life.
func (s *Store) HasDeskSessions(ctx context.Context) (bool, error) {
	sessions, err := s.deskSessions(ctx, `LIMIT 1`)
	return len(sessions) > 0, err
}

// deskSessions reads those that are within their life. rest ends the query, and its args start at $2.
func (s *Store) deskSessions(ctx context.Context, rest string, args ...any) ([]DeskSession, error) {
	fields := func(session *DeskSession) []any { return []any{db.JSON(session)} }
	args = append([]any{time.Now().Add(-DeskSessionLife).UnixMilli()}, args...)
	return db.AllRows(ctx, s.db, fields, `SELECT session FROM desk_sessions WHERE used_at >= $1 `+rest, args...)
}

// Following returns the zero value unless the owner follows a turn of the session.
func (s *Store) Following(ctx context.Context, key string) (hosts.Following, error) {
	type row struct {
		hosts.Following
		at int64
	}
	fields := func(r *row) []any { return []any{&r.at, &r.Turns, &r.From} }
	const q = `SELECT followed_at, followed_turns, followed_from FROM desk_sessions WHERE key = $1 AND followed_turns > 0`
	rows, err := db.AllRows(ctx, s.db, fields, q, key)
	if err != nil {
		return hosts.Following{}, err
	}
	if len(rows) == 0 {
		return hosts.Following{}, nil
	}
	rows[0].Since = time.UnixMilli(rows[0].at)
	return rows[0].Following, nil
}

// Follow says that the owner follows one more turn. from counts only if they followed none.
func (s *Store) Follow(ctx context.Context, key string, from int64) error {
	const q = `UPDATE desk_sessions SET followed_from = iif(followed_turns = 0, $2, followed_from), followed_turns = followed_turns + 1, followed_at = $3 WHERE key = $1`
	return s.write(ctx, sqlite.Relaxed, "follow the turn", newStatement(q, key, from, time.Now().UnixMilli()))
}

// FollowPresentTurn is [Store.Follow] for a turn that the owner may follow already.
func (s *Store) FollowPresentTurn(ctx context.Context, key string) error {
	const q = `UPDATE desk_sessions SET followed_turns = max(followed_turns, 1), followed_at = $2 WHERE key = $1`
	return s.write(ctx, sqlite.Relaxed, "follow the turn", newStatement(q, key, time.Now().UnixMilli()))
}

// Unfollow says that the owner follows one turn less. The rest start after from, or after where they did if that is later.
func (s *Store) Unfollow(ctx context.Context, key string, from int64) error {
	const q = `UPDATE desk_sessions SET followed_turns = max(followed_turns - 1, 0), followed_from = max(followed_from, $2) WHERE key = $1`
	return s.write(ctx, sqlite.Relaxed, "end the followed turn", newStatement(q, key, from))
}
