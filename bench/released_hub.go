package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The released wigwag cannot open today's schema, so it makes its own hubs.
// Ask hasReleased before any of these.

// newReleasedHub is newHub for the released wigwag.
func (b *bench) newReleasedHub(ctx context.Context, agents int) (*servedHub, error) {
	dir, err := os.MkdirTemp(b.scratch, "hub")
	if err != nil {
		return nil, err
	}
	seed, err := b.fillReleasedHub(ctx, dir, agents, 0)
	if err != nil {
		return nil, err
	}
	return b.serveHubWith(ctx, b.released, dir, seed)
}

// fillReleasedHub is fillHub at the released schema: the same agents, chats and texts.
// Today's wigwag migrates the folder if it serves it.
func (b *bench) fillReleasedHub(ctx context.Context, dir string, agents, messages int) (hubSeed, error) {
	seed, err := b.connectReleased(ctx, dir, agents)
	if err != nil {
		return seed, err
	}
	return seed, addReleasedHistory(ctx, filepath.Join(dir, hubFile), seed.Agents, messages)
}

func (b *bench) connectReleased(ctx context.Context, dir string, agents int) (hubSeed, error) {
	h, err := b.serveHubWith(ctx, b.released, dir, hubSeed{Agents: make([]agent, agents)})
	if err != nil {
		return hubSeed{}, err
	}
	defer h.stop()
	token, err := b.command(ctx, b.released, "owner", "token", "--db", filepath.Join(dir, hubFile)).Output()
	if err != nil {
		return hubSeed{}, err
	}
	h.Token = strings.TrimSpace(string(token))
	err = together(agents, func(i int) (err error) {
		h.Agents[i], err = h.connect(ctx, fmt.Sprint("Agent ", i))
		return err
	})
	return h.hubSeed, err
}

// connect adds an agent, which then deals with its welcome.
func (h *servedHub) connect(ctx context.Context, name string) (agent, error) {
	var setup hub.Setup
	if err := h.at(ctx, "/api/v1/agents", h.Token)(object{"name": name}, &setup); err != nil {
		return agent{}, err
	}
	a := agent{setup.AgentID, setup.Key, setup.ChatID}
	anything := func(object) bool { return true }
	if _, err := call(h.as(ctx, a), "get_new_messages", object{}, anything); err != nil {
		return a, err
	}
	_, err := call(h.as(ctx, a), "mark_read", object{"chat_id": a.ChatID}, anything)
	return a, err
}

// addReleasedHistory writes the rows that addHistory would. A released schema never changes, so neither does this SQL.
func addReleasedHistory(ctx context.Context, path string, agents []agent, messages int) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var before int
	if err := tx.QueryRowContext(ctx, `SELECT seq FROM owners`).Scan(&before); err != nil {
		return err
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO messages
		(id, owner_id, seq, chat_id, role, agent_id, author, sent_at, replying_to, request_id, repeat_key, text, folded)
		VALUES ($1, (SELECT id FROM owners), $2, $3, $4, $5, '', $6, '', '', $7, $8, $9)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	talk, began := newTalk(), time.Now().Add(-time.Duration(messages)*time.Second)
	for n := range messages {
		a, id, said := agents[n/2%len(agents)], historyID(n), talk.text()
		role, agentID, repeatKey := "owner", "", ""
		if n%2 == 1 {
			role, agentID, repeatKey = "agent", a.ID, id
		}
		sentAt := began.Add(time.Duration(n) * time.Second).UnixMilli()
		if _, err := insert.ExecContext(ctx, id, before+1+n, a.ChatID, role, agentID, sentAt, repeatKey, said, text.FoldSearch(said)); err != nil {
			return err
		}
	}
	for _, rest := range []string{
		`INSERT INTO events (owner_id, seq, kind, subject_id) SELECT owner_id, seq, 'message', id FROM messages WHERE seq > $1`,
		`INSERT INTO inbox (agent_id, seq, chat_id, expects_reply, shown, cleared)
			SELECT a.id, m.seq, m.chat_id, TRUE, TRUE, TRUE FROM messages m JOIN agents a ON a.chat_id = m.chat_id
			WHERE m.seq > $1 AND m.role = 'owner'`,
		`UPDATE owners SET seq = seq + (SELECT count(*) FROM messages WHERE seq > $1)`,
	} {
		if _, err := tx.ExecContext(ctx, rest, before); err != nil {
			return err
		}
	}
	// Today's wigwag takes a released database whose tables are younger than all their rows for a backup.
	if _, err := tx.ExecContext(ctx, `UPDATE hub_schema SET tstamp = datetime($1, 'unixepoch')`, began.Unix()); err != nil {
		return err
	}
	return tx.Commit()
}
