package store

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Queueing a post also marks the messages that it clears as taken, in the same commit.
// So a message is either untouched, or has a post on its way that says what became of it.

// Enqueue queues posts, in order. They take the place of the held post with heldKey, unless that is empty.
func (s *Store) Enqueue(ctx context.Context, agentID, heldKey string, posts ...work.Post) error {
	statements := []statement{newStatement(`DELETE FROM outbox WHERE key = $1`, heldKey)}
	for _, post := range posts {
		const held = false
		statements = append(statements, insertPost(agentID, post, held), markTaken(agentID, post.Clears))
	}
	return s.write(ctx, sqlite.Durable, "queue a post", statements...)
}

// Hold stores a post that goes out only if this process dies, in place of any with the same
// key. released names messages that it no longer clears. It does not wait for the disk.
func (s *Store) Hold(ctx context.Context, agentID string, post work.Post, released ...string) error {
	const held = true
	statements := []statement{insertPost(agentID, post, held), markTaken(agentID, post.Clears)}
	for _, id := range released {
		statements = append(statements, newStatement(`DELETE FROM taken WHERE agent_id = $1 AND message_id = $2`, agentID, id))
	}
	return s.write(ctx, sqlite.Relaxed, "record the turn", statements...)
}

func insertPost(agentID string, post work.Post, held bool) statement {
	const q = `INSERT INTO outbox (agent_id, key, held, post) VALUES ($1, $2, $3, $4) ON CONFLICT (key) DO UPDATE SET post = $4`
	return newStatement(q, agentID, post.Key, held, db.JSON(post))
}

func markTaken(agentID string, messageIDs []string) statement {
	// json_each gives one row for null, which is how no ids are written.
	const q = `INSERT OR IGNORE INTO taken (agent_id, message_id, taken_at) SELECT $1, value, $3 FROM json_each($2) WHERE value IS NOT NULL`
	return newStatement(q, agentID, db.JSON(messageIDs), time.Now().UnixMilli())
}

// ReleaseHeld lets the held posts of an agent's earlier run go out.
func (s *Store) ReleaseHeld(ctx context.Context, agentID string) error {
	return s.write(ctx, sqlite.Relaxed, "release interrupted turns", newStatement(`UPDATE outbox SET held = FALSE WHERE agent_id = $1 AND held`, agentID))
}

// NextPost returns the oldest post that may go out.
func (s *Store) NextPost(ctx context.Context, agentID string) (post work.Post, found bool, err error) {
	fields := func(p *work.Post) []any { return []any{db.JSON(p)} }
	posts, err := db.AllRows(ctx, s.db, fields, `SELECT post FROM outbox WHERE agent_id = $1 AND NOT held ORDER BY position LIMIT 1`, agentID)
	if err != nil {
		return work.Post{}, false, err
	}
	if len(posts) == 0 {
		return work.Post{}, false, nil
	}
	return posts[0], true, nil
}

// WaitingPosts lists the keys of the posts that may go out, oldest first.
func (s *Store) WaitingPosts(ctx context.Context, agentID string) ([]string, error) {
	const q = `SELECT key FROM outbox WHERE agent_id = $1 AND NOT held ORDER BY position`
	return db.AllRows(ctx, s.db, func(key *string) []any { return []any{key} }, q, agentID)
}

// RemovePost takes a post out of the queue. If a power cut brings it back, the hub knows its key.
func (s *Store) RemovePost(ctx context.Context, key string) error {
	return s.write(ctx, sqlite.Relaxed, "remove a post", newStatement(`DELETE FROM outbox WHERE key = $1`, key))
}

// Taken lists the ids of the messages that an agent has acted on.
func (s *Store) Taken(ctx context.Context, agentID string) ([]string, error) {
	return db.AllRows(ctx, s.db, func(id *string) []any { return []any{id} }, `SELECT message_id FROM taken WHERE agent_id = $1`, agentID)
}

// ForgetTaken forgets the messages that were taken before a time. It does nothing while
// the agent's outbox holds a post, since the hub gives a message again until its post has arrived.
func (s *Store) ForgetTaken(ctx context.Context, agentID string, before time.Time) error {
	const q = `DELETE FROM taken WHERE agent_id = $1 AND taken_at < $2 AND NOT EXISTS (SELECT 1 FROM outbox WHERE agent_id = $1)`
	return s.write(ctx, sqlite.Relaxed, "forget old messages", newStatement(q, agentID, before.UnixMilli()))
}
