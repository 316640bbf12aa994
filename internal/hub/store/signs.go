package store

import "context"

// Signs are the little of an [Agent] that tells whether it is there. An open event stream reads those of all agents often.
type Signs struct {
	// Member has only the id, and the ways in which the agent can be reached. A wake link whose last call failed is none.
	Member
	// HasKey is false while the key is turned off.
	HasKey, KeyUsed   bool
	HasRunner, Asking bool
	LastSeenAt        int64
	CheckEverySeconds int
}

// Signs returns what [Reader.SignsOfAgents] lists for the agent.
func (a Agent) Signs() Signs {
	return Signs{
		Member: Member{ID: a.ID, Wakeable: a.Wake.works(), Mailable: a.Mail.Address != ""},
		HasKey: a.KeyDigest != "" && !a.KeyIsOff(), KeyUsed: a.KeyUsed,
		HasRunner: a.Workplace.V != nil, Asking: a.Asking,
		LastSeenAt: a.LastSeenAt, CheckEverySeconds: a.CheckEverySeconds,
	}
}

func (w WakeLink) works() bool { return w.URL != "" && (w.LastAt == 0 || w.LastOK) }

// SignsOfAgents lists the signs of an owner's agents, in no order.
func (r Reader) SignsOfAgents(ctx context.Context, ownerID string) ([]Signs, error) {
	const q = `SELECT id, wake_url <> '' AND (last_wake_at = 0 OR last_wake_ok), mail_address <> '',
		coalesce(key_digest NOT` + isOff + `, FALSE), key_used,
		workplace <> '', id IN (SELECT agent_id FROM requests WHERE owner_id = $1 AND status = 'pending'),
		last_seen_at, check_every_seconds FROM ` + keptAgents + ` a WHERE owner_id = $1`
	fields := func(s *Signs) []any {
		return []any{&s.ID, &s.Wakeable, &s.Mailable,
			&s.HasKey, &s.KeyUsed,
			&s.HasRunner, &s.Asking,
			&s.LastSeenAt, &s.CheckEverySeconds}
	}
	return all(ctx, r.q, "list signs of agents", fields, q, ownerID)
}
