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
