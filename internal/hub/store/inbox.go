package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// An agent's inbox has one row for each message that was delivered to it. The
// row is "shown" once the agent has fetched the message, and "cleared" once it
// has replied or marked the chat read. A message "waits" until it is cleared.
// Cleared rows stay, so that a cursor over the inbox skips nothing.

// Seen is a message as one agent sees it.
type Seen struct {
	Message
	ChatName, ChatKind string
	// ExpectsReply and Unshown are false unless it waits in the agent's inbox.
	ExpectsReply, Unshown bool
	// Outcome is set where the message settles this agent's request.
	Outcome request.Status
	// Awaited marks an outcome that a call which waits for the request is about to
	// return, so other readers of the inbox leave it to that call.
	Awaited bool
	// Restored marks an approval that came back with a backup, whoever had asked for it.
	Restored bool
}

// Every query for a [Seen] takes the agent as $1. One that starts from the inbox takes the owner as $2.
const (
	// seenColumns has the fields of a Seen in their order. m is the message, and i its inbox row, if any.
	seenColumns = `SELECT ` + messageColumns + `,
		(SELECT name FROM chats WHERE id = m.chat_id), (SELECT kind FROM chats WHERE id = m.chat_id),
		coalesce(i.expects_reply AND NOT i.cleared, FALSE), coalesce(NOT i.shown AND NOT i.cleared, FALSE),
		coalesce((SELECT CASE WHEN restored THEN 'expired' ELSE status END FROM requests WHERE id = m.request_id AND agent_id = $1 AND outcome_seq = m.seq), ''),
		coalesce((SELECT awaited AND NOT i.cleared FROM requests WHERE id = m.request_id AND agent_id = $1 AND outcome_seq = m.seq), FALSE),
		EXISTS (SELECT 1 FROM requests WHERE id = m.request_id AND outcome_seq = m.seq AND restored) `
	// CROSS JOIN makes SQLite start from the inbox, which is the small side.
	selectFromInbox = seenColumns + `FROM ` + keptInbox + ` i CROSS JOIN messages m
		WHERE i.agent_id = $1 AND m.owner_id = $2 AND m.seq = i.seq `
	selectFromHistory = seenColumns + `FROM ` + keptMessages + ` m LEFT JOIN ` + keptInbox + ` i ON i.agent_id = $1 AND i.seq = m.seq `
	// notPrivate hides a private request's outcome, which is in no inbox, from history too.
	// It also hides asides.
	notPrivate = ` AND NOT m.aside AND NOT EXISTS (SELECT 1 FROM requests WHERE id = m.request_id AND private AND outcome_seq = m.seq) `
)

func (s *Seen) fields() []any {
	return append(s.Message.fields(), &s.ChatName, &s.ChatKind, &s.ExpectsReply, &s.Unshown, &s.Outcome, &s.Awaited, &s.Restored)
}

// Arrived lists what reached the agent above seq, cleared or not, oldest first.
func (r Reader) Arrived(ctx context.Context, agent KeyHolder, seq int64, limit int) ([]Seen, error) {
	return all(ctx, r.q, "list arrivals", (*Seen).fields, selectFromInbox+`AND i.seq > $3 ORDER BY i.seq LIMIT $4 + 0`, agent.ID, agent.OwnerID, seq, limit)
}

// History lists a chat's messages below seq, newest first.
func (r Reader) History(ctx context.Context, agent KeyHolder, chatID string, seq int64, limit int) ([]Seen, error) {
	return all(ctx, r.q, "read history", (*Seen).fields,
		selectFromHistory+`WHERE m.chat_id = $2 AND m.seq < $3`+notPrivate+`ORDER BY m.seq DESC LIMIT $4 + 0`, agent.ID, chatID, seq, limit)
}

// MessageForAgents is [Reader.Message], and does not find one that is for the owner alone.
func (r Reader) MessageForAgents(ctx context.Context, ownerID, id string) (Message, error) {
	return one(ctx, r.q, "read message", (*Message).fields, selectMessages+`WHERE m.id = $1 AND m.owner_id = $2`+notPrivate, id, ownerID)
}

// Tally is a count of inbox rows, and the inbox's highest seq at that moment.
type Tally struct {
	Count int
	Head  int64
}

const inboxHead = `(SELECT coalesce(max(seq), 0) FROM inbox WHERE agent_id = $1)`

func (t *Tally) fields() []any { return []any{&t.Count, &t.Head} }

// InboxHead returns the highest seq that reached the agent.
func (r Reader) InboxHead(ctx context.Context, agentID string) (int64, error) {
	return one(ctx, r.q, "read inbox head", scanInt, `SELECT `+inboxHead, agentID)
}

// CountArrived counts what reached the agent above seq, cleared or not.
func (r Reader) CountArrived(ctx context.Context, agentID string, seq int64) (Tally, error) {
	return one(ctx, r.q, "count arrivals", (*Tally).fields,
		`SELECT count(*), `+inboxHead+` FROM `+keptInbox+` w WHERE agent_id = $1 AND seq > $2`, agentID, seq)
}

// PostedOrShownSince reports whether, after seq, the agent has posted in the chat or been
// shown somebody's message there, as one that waits or as a request's result.
func (r Reader) PostedOrShownSince(ctx context.Context, agentID, chatID string, seq int64) (bool, error) {
	// An inbox row is missing for the agent's own messages, for the outcomes that a call gave it, and for what was kept from it.
	const q = `SELECT 1 FROM messages m LEFT JOIN ` + keptInbox + ` i ON i.agent_id = $1 AND i.seq = m.seq
		WHERE m.chat_id = $2 AND m.seq > $3 AND m.role <> 'hub'
		AND coalesce(i.shown, m.agent_id = $1 OR EXISTS (SELECT 1 FROM requests WHERE id = m.request_id AND agent_id = $1)) LIMIT 1`
	return exists(ctx, r.q, "look for later messages", q, agentID, chatID, seq)
}

// WasAsked reports whether the message at seq expected the agent's reply.
func (r Reader) WasAsked(ctx context.Context, agentID string, seq int64) (bool, error) {
	return exists(ctx, r.q, "look in inbox", `SELECT 1 FROM `+keptInbox+` w WHERE agent_id = $1 AND seq = $2 AND expects_reply`, agentID, seq)
}

// InInbox reports whether the message at seq has a row in the agent's inbox.
func (r Reader) InInbox(ctx context.Context, agentID string, seq int64) (bool, error) {
	return exists(ctx, r.q, "look in inbox", `SELECT 1 FROM `+keptInbox+` w WHERE agent_id = $1 AND seq = $2`, agentID, seq)
}

// StillWaits reports whether the message at seq is in the agent's inbox, and not cleared.
func (r Reader) StillWaits(ctx context.Context, agentID string, seq int64) (bool, error) {
	return exists(ctx, r.q, "look in inbox", `SELECT 1 FROM `+keptInbox+` w WHERE agent_id = $1 AND seq = $2 AND NOT cleared`, agentID, seq)
}

// Deliver puts a message in the agent's inbox.
func (tx *Tx) Deliver(ctx context.Context, agentID string, message Message, expectsReply bool) error {
	tx.Announce(agentID)
	return tx.exec(ctx, "deliver", `INSERT INTO inbox (agent_id, seq, chat_id, expects_reply) VALUES ($1, $2, $3, $4)`,
		agentID, message.Seq, message.ChatID, expectsReply)
}

func (tx *Tx) MarkShown(ctx context.Context, agentID string, seq int64) error {
	return tx.exec(ctx, "mark shown", `UPDATE inbox SET shown = TRUE WHERE agent_id = $1 AND seq = $2`, agentID, seq)
}

// ClearShown clears what the agent has been shown in a chat, and returns the seq of each.
func (tx *Tx) ClearShown(ctx context.Context, agentID, chatID string) ([]int64, error) {
	return tx.endWaits(ctx, "clear inbox",
		`UPDATE inbox SET cleared = TRUE WHERE agent_id = $1 AND chat_id = $2 AND shown = TRUE AND NOT cleared AND `+inboxRowIsKept, agentID, chatID)
}

// DropFromInbox deletes a message's inbox row. Unlike a cleared row, it is then hidden from cursors too.
func (tx *Tx) DropFromInbox(ctx context.Context, agentID string, seq int64) error {
	return tx.deleteFromInboxes(ctx, `agent_id = $1 AND seq = $2`, agentID, seq)
}
