package store

// This file removes the rows that kept.go hides, a few to a commit. How far it has
// got is in the database, so any process can go on after a crash, and several can share the work.

import (
	"context"
	"fmt"
)

// TopicErasure is announced when there is something new to erase.
const TopicErasure = "erasure"

// One commit erases at most so many rows, which takes a few milliseconds.
const (
	shortRowsAtOnce = 500
	textRowsAtOnce  = 25
)

// OwnersWithErasure lists the owners for whom [Tx.EraseSome] has work.
func (r Reader) OwnersWithErasure(ctx context.Context) ([]string, error) {
	const q = `SELECT owner_id FROM chats WHERE deleted
		UNION SELECT owner_id FROM agents WHERE deleted
		UNION SELECT (SELECT owner_id FROM agents WHERE id = agent_id) FROM departures
		UNION SELECT id FROM owners o WHERE EXISTS (SELECT 1 FROM files WHERE owner_id = o.id AND state = 'removed')`
	return all(ctx, r.q, "look for what to erase", scanString, q)
}

// EraseSome erases a little of what the owner has deleted. endedChat says that this was the last of a chat.
func (tx *Tx) EraseSome(ctx context.Context) (endedChat bool, err error) {
	// Inboxes come first, since their agents must read past the hidden rows. Then come files, which free the most room.
	for _, kind := range []struct {
		findNext  string
		eraseSome func(ctx context.Context, id string) (isGone bool, err error)
		isChat    bool
	}{
		{findNext: `SELECT agent_id FROM departures d JOIN ` + keptAgents + ` a ON a.id = d.agent_id WHERE a.owner_id = $1`, eraseSome: tx.eraseSomeOfDeparture},
		{findNext: `SELECT id FROM agents WHERE owner_id = $1 AND deleted`, eraseSome: tx.EraseSomeOfAgent},
		{findNext: `SELECT id FROM files WHERE owner_id = $1 AND state = 'removed'`, eraseSome: tx.EraseSomeOfFile},
		{findNext: `SELECT id FROM chats WHERE owner_id = $1 AND deleted`, eraseSome: tx.eraseSomeOfChat, isChat: true},
	} {
		id, err := orZero(one(ctx, tx.db, "find what to erase", scanString, kind.findNext+` LIMIT 1`, tx.ownerID))
		if err != nil {
			return false, err
		}
		if id != "" {
			isGone, err := kind.eraseSome(ctx, id)
			return isGone && kind.isChat, err
		}
	}
	return false, nil
}

// eraseSomeOfDeparture takes rows of one chat that the agent has left out of its inbox. No index has
// them all, so it goes through the inbox. It starts from the newest, where those that wait are.
func (tx *Tx) eraseSomeOfDeparture(ctx context.Context, agentID string) (isGone bool, err error) {
	var chatID string
	var first, last int64
	_, err = one(ctx, tx.db, "read departure", func(*struct{}) []any { return []any{&chatID, &first, &last} },
		`SELECT chat_id, first_seq, last_seq FROM departures WHERE agent_id = $1 LIMIT 1`, agentID)
	if err != nil {
		return false, err
	}
	newLast, err := orZero(one(ctx, tx.db, "go through inbox", scanInt,
		fmt.Sprintf(`SELECT seq FROM inbox WHERE agent_id = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1 OFFSET %d`, shortRowsAtOnce), agentID, last))
	if err != nil {
		return false, err
	}
	err = tx.exec(ctx, "erase from inbox", `DELETE FROM inbox WHERE agent_id = $1 AND chat_id = $2 AND seq > $3 AND seq <= $4`, agentID, chatID, newLast, last)
	if err != nil {
		return false, err
	}
	if newLast < first {
		return true, tx.exec(ctx, "end departure", `DELETE FROM departures WHERE agent_id = $1 AND chat_id = $2`, agentID, chatID)
	}
	return false, tx.exec(ctx, "save departure", `UPDATE departures SET last_seq = $3 WHERE agent_id = $1 AND chat_id = $2`, agentID, chatID, newLast)
}

// EraseSomeOfAgent erases a few rows of a deleted agent, and the agent itself once it has no more.
func (tx *Tx) EraseSomeOfAgent(ctx context.Context, id string) (isGone bool, err error) {
	isDeleted, err := exists(ctx, tx.db, "find deleted agent", `SELECT 1 FROM agents WHERE id = $1 AND owner_id = $2 AND deleted`, id, tx.ownerID)
	if err != nil {
		return false, err
	}
	if !isDeleted {
		return true, nil
	}
	mayHaveMore, err := tx.eraseDependents(ctx, id,
		dependents{table: "sent_mails", parent: "agent_id", order: "mail_id", key: "agent_id, mail_id", atOnce: textRowsAtOnce},
		dependents{table: "inbox", parent: "agent_id", order: "seq", key: "agent_id, seq", atOnce: shortRowsAtOnce},
		dependents{table: "mail_tokens", parent: "agent_id", order: "ended_at", key: "digest", atOnce: shortRowsAtOnce},
		dependents{table: "mails_taken", parent: "agent_id", order: "digest", key: "agent_id, digest", atOnce: shortRowsAtOnce})
	if err != nil {
		return false, err
	}
	if mayHaveMore {
		return false, nil
	}
	return true, tx.exec(ctx, "erase agent", `DELETE FROM agents WHERE id = $1`, id)
}

// eraseSomeOfChat erases a few rows of a deleted chat, and the chat itself once it has no more.
func (tx *Tx) eraseSomeOfChat(ctx context.Context, id string) (isGone bool, err error) {
	erased, err := one(ctx, tx.db, "read deleted chat", scanInt, `SELECT erased_seq FROM chats WHERE id = $1`, id)
	if err != nil {
		return false, err
	}
	if erased == 0 {
		mayHaveMore, err := tx.eraseDependents(ctx, id,
			dependents{table: "requests", parent: "chat_id", order: "status", key: "id", atOnce: textRowsAtOnce},
			dependents{table: "sent_mails", parent: "chat_id", order: "agent_id", key: "agent_id, mail_id", atOnce: textRowsAtOnce})
		if err != nil {
			return false, err
		}
		if mayHaveMore {
			return false, nil
		}
	}
	// Going on from erased_seq spares PostgreSQL a walk over the dead rows of every earlier commit.
	batch, err := tx.nextBatch(ctx, "chat_id", id, erased)
	if err != nil {
		return false, err
	}
	if batch.LastSeq == 0 {
		return true, tx.exec(ctx, "erase chat", `DELETE FROM chats WHERE id = $1`, id)
	}
	if err := tx.exec(ctx, "erase messages", `DELETE FROM messages WHERE chat_id = $1 AND seq > $2 AND seq <= $3`, id, erased, batch.LastSeq); err != nil {
		return false, err
	}
	return false, tx.exec(ctx, "save erasure", `UPDATE chats SET erased_seq = $2 WHERE id = $1`, id, batch.LastSeq)
}

// dependents are the rows of a table that refer to one row of another, by the column parent.
type dependents struct {
	table, parent string
	// order follows parent in an index. Without it, PostgreSQL may go through everybody's rows to find the next few.
	order string
	// key has the columns of the table's primary key.
	key    string
	atOnce int
}

// eraseDependents erases rows of parentID from each of lists in turn, and stops after one that may have more.
func (tx *Tx) eraseDependents(ctx context.Context, parentID string, lists ...dependents) (mayHaveMore bool, err error) {
	for _, list := range lists {
		q := fmt.Sprintf(`DELETE FROM %[1]s WHERE (%[3]s) IN (SELECT %[3]s FROM %[1]s WHERE %[2]s = $1 ORDER BY %[4]s LIMIT %[5]d) RETURNING 1`,
			list.table, list.parent, list.key, list.order, list.atOnce)
		erased, err := all(ctx, tx.db, "erase from "+list.table, scanInt, q, parentID)
		if err != nil {
			return false, err
		}
		if len(erased) == list.atOnce {
			return true, nil
		}
	}
	return false, nil
}

// IsLogBackedUp reports whether a long read, such as a backup's, keeps many writes in SQLite's log.
// The first commit after that read must move them all into the file, and every other write waits for it.
func (s *Store) IsLogBackedUp(ctx context.Context) (bool, error) {
	const manyPages = 2000
	pages, err := s.engine.logBacklog(ctx)
	return pages > manyPages, err
}

// ForgetErased has the database drop the copies that it keeps of erased rows, as far as it can without holding anybody up.
func (s *Store) ForgetErased(ctx context.Context, ownerID string) error {
	if err := s.DropRemovedFromIndex(ctx, ownerID); err != nil {
		return err
	}
	return s.engine.emptyLog(ctx)
}
