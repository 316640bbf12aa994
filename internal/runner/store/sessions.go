package store

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// Session is what lets an agent's conversation in one chat go on after its host has ended.
type Session struct {
	ChatID string `json:"chat_id"`
	// ID is the host's. It is empty until the first turn, since hosts keep no session that had none.
	ID string `json:"id,omitempty"`
	// Mode is the id of the one that it was last in, and ModeName what the host calls that.
	Mode     string `json:"mode,omitempty"`
	ModeName string `json:"mode_name,omitempty"`
	// Modes are those that the host offered, for one that lists them only for a new session.
	Modes []Mode `json:"modes,omitempty"`
	// Unattended says that the host may act in that mode without asking.
	Unattended bool `json:"unattended,omitempty"`
	// ModeFlag is the --mode that it was last opened under, if any.
	ModeFlag string `json:"mode_flag,omitempty"`
	// Model is the one that the owner chose, if any.
	Model string `json:"model,omitempty"`
}

// Mode is one of a host's modes.
type Mode struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}

// Sessions lists an agent's sessions, the last saved first.
func (s *Store) Sessions(ctx context.Context, agentID string) ([]Session, error) {
	fields := func(session *Session) []any { return []any{db.JSON(session)} }
	return db.AllRows(ctx, s.db, fields, `SELECT session FROM sessions WHERE agent_id = $1 ORDER BY saved_at DESC`, agentID)
}

// SaveSession does not wait for the disk. [Store.Sync] does.
func (s *Store) SaveSession(ctx context.Context, agentID string, session Session) error {
	const q = `INSERT INTO sessions (agent_id, chat_id, session, saved_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (agent_id, chat_id) DO UPDATE SET session = $3, saved_at = $4`
	return s.write(ctx, sqlite.Relaxed, "save the session", newStatement(q, agentID, session.ChatID, db.JSON(session), time.Now().UnixNano()))
}

// Sync returns once a chat's session, and all that was written before, would survive a power cut.
func (s *Store) Sync(ctx context.Context, agentID, chatID string) error {
	// SQLite waits for the disk only in a commit that changes something.
	const q = `UPDATE sessions SET saved_at = $3 WHERE agent_id = $1 AND chat_id = $2`
	return s.write(ctx, sqlite.Durable, "save the turn", newStatement(q, agentID, chatID, time.Now().UnixNano()))
}
