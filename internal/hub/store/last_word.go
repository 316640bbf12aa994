package store

// This file finds the owner's last word to an agent, from which the agent's limits count afresh.

import (
	"context"
	"math"
)

// OwnerLastAddressed returns when the owner last wrote to the agent or answered a request
// of its. It looks only at the latest of each, and gives 0 if it finds none there. It may
// miss a message that was sent before since.
func (r Reader) OwnerLastAddressed(ctx context.Context, agent KeyHolder, since int64) (int64, error) {
	tooOldSeq, err := r.inboxSeqSentBefore(ctx, agent, since)
	if err != nil {
		return 0, err
	}
	const q = `SELECT coalesce(max(at), 0) FROM (
		SELECT m.sent_at AS at FROM (SELECT seq FROM ` + keptInbox + ` w WHERE agent_id = $1 AND seq > $3 AND expects_reply ORDER BY seq DESC LIMIT 100) AS i
			CROSS JOIN messages m WHERE m.owner_id = $2 AND m.seq = i.seq AND m.role = 'owner'
		UNION ALL
		SELECT settled_at FROM (SELECT agent_id, settled_at, answered_via, status FROM ` + keptRequests + ` r WHERE owner_id = $2 ORDER BY seq DESC LIMIT 1000) AS r
			WHERE agent_id = $1 AND answered_via <> '' AND status <> 'cancelled'
	) AS times`
	return one(ctx, r.q, "find the owner's last word", scanInt, q, agent.ID, agent.OwnerID, tooOldSeq)
}

// inboxSeqSentBefore returns the seq of a message in the agent's inbox that was sent shortly
// before a time, or 0 if the inbox starts about then. No index has the times, so it goes
// back from the newest row, and looks at every 500th.
func (r Reader) inboxSeqSentBefore(ctx context.Context, agent KeyHolder, before int64) (int64, error) {
	const stepBack = `SELECT seq, sent_at FROM messages WHERE owner_id = $2
		AND seq = (SELECT seq FROM ` + keptInbox + ` w WHERE agent_id = $1 AND seq < $3 ORDER BY seq DESC LIMIT 1 OFFSET 499)`
	fields := func(m *Message) []any { return []any{&m.Seq, &m.SentAt} }
	seq := int64(math.MaxInt64)
	for {
		message, err := one(ctx, r.q, "go back through inbox", fields, stepBack, agent.ID, agent.OwnerID, seq)
		if err != nil {
			return 0, IgnoreNotFound(err)
		}
		if message.SentAt < before {
			return message.Seq, nil
		}
		seq = message.Seq
	}
}
