package store

import (
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Agent is one owner's agent. KeyDigest is empty while it is disabled.
type Agent struct {
	// ChatID is its one-on-one with its owner.
	ID, OwnerID, ChatID string
	// These are what the owner wrote about it.
	Name, Platform, Description, Instructions string

	KeyDigest string
	// KeyUsed says that it has called with its present key.
	KeyUsed    bool
	LastSeenAt int64
	// Method and CheckEverySeconds are how it reported that it notices messages.
	Method            string
	CheckEverySeconds int

	// Workplace, RunID and RunnerID are set by a runner.
	Workplace       JSON[work.Workplace]
	RunID, RunnerID string
	// InheritedSeq is the last that a different runner may have acted on.
	InheritedSeq int64
	// Asking says that it has a pending request. It is read, and never saved.
	Asking bool
	// NeedsConnector says that nobody was told its key. HasConnectors is read, and never saved.
	NeedsConnector, HasConnectors bool

	Wake WakeLink
	Mail MailLink
}

// WakeLink is where an agent is called, and how that last went.
type WakeLink struct {
	// Key is sent to URL as a bearer token, and Secret signs each call.
	URL, Key, Secret string
	LastAt           int64
	LastOK           bool
	LastDetail       string
}

const selectAgents = `SELECT id, owner_id, chat_id, name, platform, description, instructions,
	coalesce(key_digest, ''), key_used, last_seen_at, method, check_every_seconds,
	wake_url, wake_key, wake_secret, last_wake_at, last_wake_ok, last_wake_detail,
	mail_address, mail_sent_seq, last_mail_at, last_mail_ok, last_mail_detail, mail_refused_at, mail_refusal, mail_told_at, mail_told,
	workplace, run_id, runner_id, inherited_seq, EXISTS (SELECT 1 FROM requests WHERE agent_id = agents.id AND status = 'pending'),
	needs_connector, EXISTS (SELECT 1 FROM connectors WHERE agent_id = agents.id),
	coalesce((SELECT value FROM settings WHERE settings.name = '` + MailboxFaultSetting + `'), '') FROM ` + keptAgents + ` agents `

func (a *Agent) fields() []any {
	return []any{&a.ID, &a.OwnerID, &a.ChatID, &a.Name, &a.Platform, &a.Description, &a.Instructions,
		&a.KeyDigest, &a.KeyUsed, &a.LastSeenAt, &a.Method, &a.CheckEverySeconds,
		&a.Wake.URL, &a.Wake.Key, &a.Wake.Secret, &a.Wake.LastAt, &a.Wake.LastOK, &a.Wake.LastDetail,
		&a.Mail.Address, &a.Mail.SentSeq, &a.Mail.LastAt, &a.Mail.LastOK, &a.Mail.LastDetail, &a.Mail.RefusedAt, &a.Mail.Refusal, &a.Mail.ToldAt, &a.Mail.Told,
		&a.Workplace, &a.RunID, &a.RunnerID, &a.InheritedSeq, &a.Asking,
		&a.NeedsConnector, &a.HasConnectors,
		&a.Mail.MailboxFault}
}

func (r Reader) Agent(ctx context.Context, ownerID, id string) (Agent, error) {
	return one(ctx, r.q, "read agent", (*Agent).fields, selectAgents+`WHERE id = $1 AND owner_id = $2`, id, ownerID)
}

func (r Reader) AgentByName(ctx context.Context, ownerID, name string) (Agent, error) {
	return one(ctx, r.q, "find agent", (*Agent).fields, selectAgents+`WHERE owner_id = $1 AND name_key = $2`, ownerID, text.FoldName(name))
}

// Agents lists an owner's agents, oldest first.
func (r Reader) Agents(ctx context.Context, ownerID string) ([]Agent, error) {
	return all(ctx, r.q, "list agents", (*Agent).fields, selectAgents+`WHERE owner_id = $1 ORDER BY seq`, ownerID)
}

func (r Reader) CountAgents(ctx context.Context, ownerID string) (int64, error) {
	return one(ctx, r.q, "count agents", scanInt, `SELECT count(*) FROM `+keptAgents+` a WHERE owner_id = $1`, ownerID)
}

// KeyHolder is the part of an [Agent] that is read to sign in each of its calls.
type KeyHolder struct {
	ID, OwnerID, ChatID, Name string
	KeyUsed                   bool
	RunID                     string
	InheritedSeq              int64
}

// KeyHolder finds the agent whose key has this digest.
func (r Reader) KeyHolder(ctx context.Context, keyDigest string) (KeyHolder, error) {
	const q = `SELECT id, owner_id, chat_id, name, key_used, run_id, inherited_seq FROM agents WHERE key_digest = $1`
	fields := func(k *KeyHolder) []any {
		return []any{&k.ID, &k.OwnerID, &k.ChatID, &k.Name, &k.KeyUsed, &k.RunID, &k.InheritedSeq}
	}
	return one(ctx, r.q, "find key", fields, q, keyDigest)
}

// SaveAgent adds or changes an agent.
func (tx *Tx) SaveAgent(ctx context.Context, agent Agent) error {
	if err := tx.trackAgentSecrets(ctx, agent); err != nil {
		return err
	}
	seq, err := tx.addEvent(ctx, EventAgent, agent.ID)
	if err != nil {
		return err
	}
	tx.Announce(agent.ID)
	const q = `INSERT INTO agents (id, owner_id, seq, chat_id, name, name_key, platform, description, instructions,
			key_digest, key_used, last_seen_at, method, check_every_seconds,
			wake_url, wake_key, wake_secret, last_wake_at, last_wake_ok, last_wake_detail,
			mail_address, mail_sent_seq, last_mail_at, last_mail_ok, last_mail_detail, mail_refused_at, mail_refusal, mail_told_at, mail_told,
			workplace, run_id, runner_id, inherited_seq, needs_connector)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, nullif($10, ''), $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
			$21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32, $33, $34)
		ON CONFLICT (id) DO UPDATE SET name = $5, name_key = $6, platform = $7, description = $8, instructions = $9,
			key_digest = nullif($10, ''), key_used = $11, last_seen_at = $12, method = $13, check_every_seconds = $14,
			wake_url = $15, wake_key = $16, wake_secret = $17, last_wake_at = $18, last_wake_ok = $19, last_wake_detail = $20,
			mail_address = $21, mail_sent_seq = $22, last_mail_at = $23, last_mail_ok = $24, last_mail_detail = $25,
			mail_refused_at = $26, mail_refusal = $27, mail_told_at = $28, mail_told = $29,
			workplace = $30, run_id = $31, runner_id = $32, inherited_seq = $33, needs_connector = $34`
	return tx.exec(ctx, "save agent", q,
		agent.ID, tx.ownerID, seq, agent.ChatID, agent.Name, text.FoldName(agent.Name), agent.Platform, agent.Description, agent.Instructions,
		agent.KeyDigest, agent.KeyUsed, agent.LastSeenAt, agent.Method, agent.CheckEverySeconds,
		agent.Wake.URL, agent.Wake.Key, agent.Wake.Secret, agent.Wake.LastAt, agent.Wake.LastOK, agent.Wake.LastDetail,
		agent.Mail.Address, agent.Mail.SentSeq, agent.Mail.LastAt, agent.Mail.LastOK, agent.Mail.LastDetail,
		agent.Mail.RefusedAt, agent.Mail.Refusal, agent.Mail.ToldAt, agent.Mail.Told,
		agent.Workplace, agent.RunID, agent.RunnerID, agent.InheritedSeq, agent.NeedsConnector)
}

// DeleteAgent ends an agent's secrets, frees its name, and hides it until [Tx.EraseSome] has erased it. Take it out of its chats first.
func (tx *Tx) DeleteAgent(ctx context.Context, id string) error {
	if _, err := tx.addEvent(ctx, EventAgent, id); err != nil {
		return err
	}
	tx.Announce(id)
	tx.Announce(TopicErasure)
	secrets, err := one(ctx, tx.db, "read agent", (*agentSecrets).fields,
		`SELECT `+agentSecretColumns+` FROM agents WHERE id = $1 AND owner_id = $2`, id, tx.ownerID)
	if err != nil {
		return err
	}
	tx.trackRevoked(secrets.keyDigest, secrets.wakeDigest())
	hide := []string{
		`DELETE FROM held_mails WHERE agent_id = $1`,
		// No name has a line break, so this key is in nobody's way.
		"UPDATE agents SET deleted = TRUE, name = '', name_key = '\n' || id, description = '', instructions = '', workplace = '' WHERE id = $1",
	}
	for _, statement := range slices.Concat(endKey, endWakeLink, hide) {
		if err := tx.exec(ctx, "delete agent", statement, id); err != nil {
			return err
		}
	}
	return nil
}

// TouchAgent stores when an agent was last seen. That time never moves back.
func (tx *Tx) TouchAgent(ctx context.Context, id string, at int64) error {
	return tx.exec(ctx, "touch agent", `UPDATE agents SET last_seen_at = $2 WHERE id = $1 AND last_seen_at < $2`, id, at)
}
