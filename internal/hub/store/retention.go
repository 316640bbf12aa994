package store

import (
	"context"
	"fmt"
	"math"
)

// Batch is a run of messages that one commit can remove: its last seq, and
// when the oldest was sent. It is zero if there are none.
type Batch struct{ LastSeq, OldestAt int64 }

// A [Batch] ends when it reaches one of these.
const (
	batchMessages  = 100
	batchBytes     = 256 << 10
	batchInboxRows = shortRowsAtOnce
)

// BatchAfter describes the owner's next messages above seq.
func (r Reader) BatchAfter(ctx context.Context, ownerID string, seq int64) (Batch, error) {
	return r.nextBatch(ctx, "owner_id", ownerID, seq)
}

// nextBatch describes the next messages above seq that have id in column.
func (r Reader) nextBatch(ctx context.Context, column, id string, seq int64) (Batch, error) {
	type load struct{ seq, sentAt, bytes, inboxRows int64 }
	q := fmt.Sprintf(`SELECT seq, sent_at, octet_length(text) + octet_length(record), (SELECT count(*) FROM members WHERE chat_id = m.chat_id)
		FROM messages m WHERE %s = $1 AND seq > $2 ORDER BY seq LIMIT %d`, column, batchMessages)
	messages, err := all(ctx, r.q, "find the next messages", func(l *load) []any { return []any{&l.seq, &l.sentAt, &l.bytes, &l.inboxRows} }, q, id, seq)
	if err != nil {
		return Batch{}, err
	}
	if len(messages) == 0 {
		return Batch{}, nil
	}
	batch := Batch{OldestAt: math.MaxInt64}
	var bytes, inboxRows int64
	for _, message := range messages {
		batch = Batch{LastSeq: message.seq, OldestAt: min(batch.OldestAt, message.sentAt)}
		bytes += message.bytes
		inboxRows += message.inboxRows
		if bytes >= batchBytes || inboxRows >= batchInboxRows {
			break
		}
	}
	return batch, nil
}

// Outdated is a message that is older than the hub keeps messages for.
type Outdated struct {
	ID, ChatID string
	Seq        int64
	// RequestID and RequestSeq are those of the request that it asks, if any.
	RequestID  string
	RequestSeq int64
	// Owed says that it must stay: an agent or a bridge has yet to get it, or an
	// agent has yet to reply to it or to get the outcome of its request.
	Owed bool
}

// Outdated lists the messages with after < seq <= upTo that were sent before
// cutoff. It leaves out those whose request was still pending at cutoff. A
// bridge that has not run since bridgeSince is owed nothing.
func (r Reader) Outdated(ctx context.Context, ownerID string, after, upTo, cutoff, bridgeSince int64) ([]Outdated, error) {
	const q = `SELECT m.id, m.chat_id, m.seq, coalesce(r.id, ''), coalesce(r.seq, 0),
			EXISTS (SELECT 1 FROM members b CROSS JOIN ` + keptInbox + ` i WHERE b.chat_id = m.chat_id AND i.agent_id = b.agent_id
				AND i.seq IN (m.seq, r.outcome_seq) AND NOT i.cleared AND (i.expects_reply OR NOT i.shown))
			OR (m.role <> 'owner' AND NOT m.quiet AND EXISTS (SELECT 1 FROM bridges WHERE owner_id = $1 AND seq < m.seq AND leased_until > $5))
		FROM ` + keptMessages + ` m LEFT JOIN requests r ON r.id = m.request_id AND r.message_id = m.id
		WHERE m.owner_id = $1 AND m.seq > $2 AND m.seq <= $3 AND m.sent_at < $4
			AND (r.id IS NULL OR r.status <> 'pending' AND r.settled_at < $4)
		ORDER BY m.seq`
	return all(ctx, r.q, "list old messages", func(m *Outdated) []any {
		return []any{&m.ID, &m.ChatID, &m.Seq, &m.RequestID, &m.RequestSeq, &m.Owed}
	}, q, ownerID, after, upTo, cutoff, bridgeSince)
}

// RemoveMessages deletes messages with their inbox rows and requests. It keeps a
// [Place] for each, and adds one event for each chat that lost any.
func (tx *Tx) RemoveMessages(ctx context.Context, messages []Outdated, now int64) error {
	hasEvent := map[string]bool{}
	for _, message := range messages {
		if err := tx.removeMessage(ctx, message, now); err != nil {
			return err
		}
		if !hasEvent[message.ChatID] {
			if _, err := tx.addEvent(ctx, EventChat, message.ChatID); err != nil {
				return err
			}
			hasEvent[message.ChatID] = true
		}
	}
	return nil
}

func (tx *Tx) removeMessage(ctx context.Context, message Outdated, now int64) error {
	remove := func(table, id string, seq int64) error {
		if err := tx.exec(ctx, "remove from "+table, `DELETE FROM `+table+` WHERE id = $1`, id); err != nil {
			return err
		}
		return tx.exec(ctx, "keep place", `INSERT INTO places (id, owner_id, chat_id, seq, removed_at) VALUES ($1, $2, $3, $4, $5)`,
			id, tx.ownerID, message.ChatID, seq, now)
	}
	if message.RequestID != "" {
		// The outcome's message may go in a later commit. Until then, it must stay hidden without its request.
		const hideOutcome = `UPDATE messages SET aside = TRUE WHERE owner_id = $1 AND seq = (SELECT outcome_seq FROM requests WHERE id = $2 AND private)`
		if err := tx.exec(ctx, "hide a private outcome", hideOutcome, tx.ownerID, message.RequestID); err != nil {
			return err
		}
		if err := remove("requests", message.RequestID, message.RequestSeq); err != nil {
			return err
		}
	}
	if err := remove("messages", message.ID, message.Seq); err != nil {
		return err
	}
	return tx.deleteFromInboxes(ctx, `seq = $1 AND agent_id IN (SELECT agent_id FROM members WHERE chat_id = $2)`, message.Seq, message.ChatID)
}

// Place is the chat and seq of a message or a request. It is kept for a while
// after retention removes one, so that a caller can still page from its id.
type Place struct {
	ChatID string
	Seq    int64
}

// PlaceOfRemoved finds what [Tx.RemoveMessages] kept.
func (r Reader) PlaceOfRemoved(ctx context.Context, ownerID, id string) (Place, error) {
	return one(ctx, r.q, "find removed", func(p *Place) []any { return []any{&p.ChatID, &p.Seq} },
		`SELECT chat_id, seq FROM places WHERE id = $1 AND owner_id = $2`, id, ownerID)
}
