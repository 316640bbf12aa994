package store

import "context"

// This file holds the queries that only a runner's agent needs.

// SeenAt returns the message at seq in the agent's inbox.
func (r Reader) SeenAt(ctx context.Context, agent KeyHolder, seq int64) (Seen, error) {
	return one(ctx, r.q, "read from inbox", (*Seen).fields, selectFromInbox+`AND i.seq = $3`, agent.ID, agent.OwnerID, seq)
}

// ClearMessage clears one message in the agent's inbox. It returns its seq, or nothing if it did not wait there.
func (tx *Tx) ClearMessage(ctx context.Context, agentID, messageID string) ([]int64, error) {
	const q = `UPDATE inbox SET shown = TRUE, cleared = TRUE WHERE agent_id = $1 AND NOT cleared
		AND seq = (SELECT seq FROM messages WHERE id = $2 AND owner_id = $3) AND ` + inboxRowIsKept
	return tx.endWaits(ctx, "clear message", q, agentID, messageID, tx.ownerID)
}

// OwnerLastAddressed returns when the owner last wrote to the agent or answered
// a request of its. It looks only at the latest of each, and gives 0 if it finds none there.
func (r Reader) OwnerLastAddressed(ctx context.Context, agent KeyHolder) (int64, error) {
	const q = `SELECT coalesce(max(at), 0) FROM (
		SELECT m.sent_at AS at FROM (SELECT seq FROM (SELECT seq, expects_reply FROM ` + keptInbox + ` w WHERE agent_id = $1 ORDER BY seq DESC LIMIT 1000) AS latest
				WHERE expects_reply ORDER BY seq DESC LIMIT 100) AS i
			CROSS JOIN messages m WHERE m.owner_id = $2 AND m.seq = i.seq AND m.role = 'owner'
		UNION ALL
		SELECT settled_at FROM (SELECT agent_id, settled_at, answered_via, status FROM ` + keptRequests + ` r WHERE owner_id = $2 ORDER BY seq DESC LIMIT 1000) AS r
			WHERE agent_id = $1 AND answered_via <> '' AND status <> 'cancelled'
	) AS times`
	return one(ctx, r.q, "find the owner's last word", scanInt, q, agent.ID, agent.OwnerID)
}

// PendingRequestsOfRuns lists what an agent's runs have open.
func (r Reader) PendingRequestsOfRuns(ctx context.Context, ownerID, agentID string) ([]Request, error) {
	return all(ctx, r.q, "list a runner's requests", (*Request).fields,
		selectRequests+`AND r.status = 'pending' AND r.agent_id = $2 AND r.run_id <> ''`, ownerID, agentID)
}

// AgentKey names an agent among those of all owners.
type AgentKey struct{ OwnerID, AgentID string }

// AskingRunners lists the agents whose runs have a request open.
func (r Reader) AskingRunners(ctx context.Context) ([]AgentKey, error) {
	return all(ctx, r.q, "list asking runners", func(a *AgentKey) []any { return []any{&a.OwnerID, &a.AgentID} },
		`SELECT DISTINCT owner_id, agent_id FROM requests WHERE status = 'pending' AND run_id <> ''`)
}
