package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// Request is an approval or a question. Its times are Unix milliseconds.
type Request struct {
	// MessageID is the message that asks.
	ID, ChatID, MessageID, AgentID string
	// Agent is the asker's present name or, once it is removed, its name when it asked.
	Agent string
	Seq   int64
	Kind  request.Kind
	// Subject is the question, or what is to be approved. With a ToolCall, it is that call's text.
	Subject, Context     string
	ToolCall             JSON[request.Action]
	Options, Choices     Options
	MustChoose           bool
	CreatedAt, ExpiresAt int64

	Status                          request.Status
	SettledAt                       int64
	Answer, AnsweredBy, AnsweredVia string
	// Choice is the number of the choice that the owner approved with, or 0.
	Choice int
	// Withdrawal is why it was cancelled, if that is known.
	Withdrawal request.Withdrawal
	// OutcomeSeq is the seq of the message that tells the outcome, or 0 if there is none.
	OutcomeSeq int64

	// Private keeps the outcome out of every inbox.
	Private bool
	// Awaited says that a tool call is waiting for the outcome.
	Awaited bool
	// Restored marks an approval that came back with a backup.
	Restored bool
	// RunID names the run of a runner that waits for the outcome. It is empty for any other asker.
	RunID string
}

// Options are a question's options or an approval's choices, stored as JSON.
type Options []string

// Value implements [driver.Valuer].
func (o Options) Value() (driver.Value, error) {
	encoded, err := json.Marshal(o)
	return string(encoded), err
}

// Scan implements [database/sql.Scanner].
func (o *Options) Scan(column any) error {
	*o = nil
	return json.Unmarshal(columnBytes(column), o)
}

const selectRequests = `SELECT r.id, r.chat_id, r.message_id, r.agent_id,
	coalesce((SELECT name FROM ` + keptAgents + ` a WHERE id = r.agent_id), r.agent),
	r.seq, r.kind, r.subject, r.context, r.tool_call, r.options, r.created_at, r.expires_at,
	r.status, r.settled_at, r.answer, r.answered_by, r.answered_via, r.outcome_seq,
	r.private, r.awaited, r.restored, r.choices, r.must_choose, r.choice, r.run_id, r.withdrawal
	FROM ` + keptRequests + ` r WHERE r.owner_id = $1 `

// fields lists where the columns of selectRequests go, line by line.
func (r *Request) fields() []any {
	return []any{&r.ID, &r.ChatID, &r.MessageID, &r.AgentID,
		&r.Agent,
		&r.Seq, &r.Kind, &r.Subject, &r.Context, &r.ToolCall, &r.Options, &r.CreatedAt, &r.ExpiresAt,
		&r.Status, &r.SettledAt, &r.Answer, &r.AnsweredBy, &r.AnsweredVia, &r.OutcomeSeq,
		&r.Private, &r.Awaited, &r.Restored, &r.Choices, &r.MustChoose, &r.Choice, &r.RunID, &r.Withdrawal}
}

// Request returns one of an owner's requests, or [ErrNotFound].
func (r Reader) Request(ctx context.Context, ownerID, id string) (Request, error) {
	return one(ctx, r.q, "read request", (*Request).fields, selectRequests+`AND r.id = $2`, ownerID, id)
}

// RequestsBefore lists an owner's requests below seq, newest first. An empty status means any.
func (r Reader) RequestsBefore(ctx context.Context, ownerID string, status request.Status, seq int64, limit int) ([]Request, error) {
	return all(ctx, r.q, "list requests", (*Request).fields,
		selectRequests+`AND ($2 = '' OR r.status = $2) AND r.seq < $3 ORDER BY r.seq DESC LIMIT $4 + 0`, ownerID, string(status), seq, limit)
}

// RequestsSettledBefore lists an owner's requests that were settled before last, the latest first.
// Of those that were settled at the same moment, the one that was asked last comes first.
func (r Reader) RequestsSettledBefore(ctx context.Context, ownerID string, last Request, limit int) ([]Request, error) {
	const q = selectRequests + `AND r.status <> 'pending' AND (r.settled_at, r.seq) < ($2, $3) ORDER BY r.settled_at DESC, r.seq DESC LIMIT $4 + 0`
	return all(ctx, r.q, "list settled requests", (*Request).fields, q, ownerID, last.SettledAt, last.Seq, limit)
}

// UnreadNews lists the ids of the news in a chat since its owner last read it, oldest first.
// A request that they have answered, on any channel, is no news, wherever it stands in the chat.
func (r Reader) UnreadNews(ctx context.Context, chat Chat, limit int) ([]string, error) {
	const q = `SELECT m.id FROM messages m WHERE m.chat_id = $1 AND m.seq > $2 AND m.role <> 'owner' AND NOT m.quiet
		AND NOT EXISTS (SELECT 1 FROM requests r WHERE r.id = m.request_id AND r.answered_via <> '')
		ORDER BY m.seq LIMIT $3 + 0`
	return all(ctx, r.q, "list unread", scanString, q, chat.ID, chat.ReadSeq, limit)
}

// PendingRequests lists those of an owner whose deadline is at or before by, soonest first.
func (r Reader) PendingRequests(ctx context.Context, ownerID string, by int64) ([]Request, error) {
	return all(ctx, r.q, "list pending requests", (*Request).fields,
		selectRequests+`AND r.status = 'pending' AND r.expires_at <= $2 ORDER BY r.expires_at`, ownerID, by)
}

// PendingRequestsOf lists what one agent has open in one chat.
func (r Reader) PendingRequestsOf(ctx context.Context, ownerID, chatID, agentID string) ([]Request, error) {
	return all(ctx, r.q, "list pending requests", (*Request).fields,
		selectRequests+`AND r.status = 'pending' AND r.chat_id = $2 AND r.agent_id = $3`, ownerID, chatID, agentID)
}

// PendingRequestsOfAgent lists what one agent has open in all its chats.
func (r Reader) PendingRequestsOfAgent(ctx context.Context, ownerID, agentID string) ([]Request, error) {
	return all(ctx, r.q, "list pending requests", (*Request).fields, selectRequests+`AND r.status = 'pending' AND r.agent_id = $2`, ownerID, agentID)
}

// CountPendingIn counts the pending requests of one chat.
func (r Reader) CountPendingIn(ctx context.Context, chatID string) (int64, error) {
	return one(ctx, r.q, "count pending requests", scanInt, `SELECT count(*) FROM requests WHERE chat_id = $1 AND status = 'pending'`, chatID)
}

// Deadline is when the first of an owner's pending requests expires.
type Deadline struct {
	OwnerID string
	At      int64
}

// Deadlines lists the [Deadline] of every owner who has a pending request.
func (r Reader) Deadlines(ctx context.Context) ([]Deadline, error) {
	return all(ctx, r.q, "list deadlines", func(d *Deadline) []any { return []any{&d.OwnerID, &d.At} },
		`SELECT owner_id, min(expires_at) FROM requests WHERE status = 'pending' GROUP BY owner_id`)
}

// AddRequest stores a pending request.
func (tx *Tx) AddRequest(ctx context.Context, asked Request) error {
	seq, err := tx.addEvent(ctx, EventRequest, asked.ID)
	if err != nil {
		return err
	}
	tx.Announce(TopicExpiry)
	const q = `INSERT INTO requests (id, owner_id, seq, chat_id, message_id, agent_id, agent, kind, subject, context, tool_call, options,
		created_at, expires_at, private, awaited, choices, must_choose, run_id, status)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, 'pending')`
	return tx.exec(ctx, "add request", q, asked.ID, tx.ownerID, seq, asked.ChatID, asked.MessageID, asked.AgentID, asked.Agent,
		string(asked.Kind), asked.Subject, asked.Context, asked.ToolCall, asked.Options, asked.CreatedAt, asked.ExpiresAt, asked.Private, asked.Awaited,
		asked.Choices, asked.MustChoose, asked.RunID)
}

// MarkAwaited records that a call is open for the outcome of the agent's request.
func (tx *Tx) MarkAwaited(ctx context.Context, agentID, requestID string) error {
	tx.Announce(agentID)
	return tx.exec(ctx, "mark awaited", `UPDATE requests SET awaited = TRUE WHERE id = $1 AND agent_id = $2`, requestID, agentID)
}

// ClearAwaited undoes [Tx.MarkAwaited].
func (tx *Tx) ClearAwaited(ctx context.Context, agentID, requestID string) error {
	tx.Announce(agentID)
	return tx.exec(ctx, "clear awaited", `UPDATE requests SET awaited = FALSE WHERE id = $1 AND agent_id = $2`, requestID, agentID)
}

// SettleRequest stores a request's outcome. It fails unless the stored request is pending.
func (tx *Tx) SettleRequest(ctx context.Context, asked Request) error {
	if _, err := tx.addEvent(ctx, EventRequest, asked.ID); err != nil {
		return err
	}
	tx.Announce(asked.AgentID)
	const q = `UPDATE requests SET status = $3, settled_at = $4, answer = $5, answered_by = $6, answered_via = $7, outcome_seq = $8, choice = $9,
		withdrawal = $10 WHERE id = $1 AND owner_id = $2 AND status = 'pending' RETURNING id`
	_, err := one(ctx, tx.db, "settle request", scanString, q,
		asked.ID, tx.ownerID, string(asked.Status), asked.SettledAt, asked.Answer, asked.AnsweredBy, asked.AnsweredVia, asked.OutcomeSeq, asked.Choice,
		string(asked.Withdrawal))
	return err
}
