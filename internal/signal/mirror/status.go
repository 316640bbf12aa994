package mirror

import (
	"context"
	"encoding/json"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Receiver is the state that the account's receiver has stored, for other processes to read.
type Receiver struct {
	// State is starting, running, stopped, failed or unlinked; empty if it never ran.
	State        string `json:"state,omitempty"`
	Error        string `json:"error,omitempty"`
	StartedAt    int64  `json:"started_at,omitempty"`
	SubscribedAt int64  `json:"subscribed_at,omitempty"`
	// Receiving is set while the stream of messages is up.
	Receiving bool `json:"receiving,omitempty"`
	// DisconnectedSince is when our own signal-cli lost the connection on which it receives, or 0. Receiving stays set meanwhile.
	DisconnectedSince int64 `json:"disconnected_since,omitempty"`
	// NextStep mends the Error, where that is known. It completes "You can".
	NextStep string `json:"next_step,omitempty"`
	// Gap is the latest stretch in which messages may have been missed.
	Gap *Gap `json:"gap,omitempty"`
}

// Gap is a stretch of time, and why messages may be missing from it. To is 0 while it lasts.
type Gap struct {
	From   int64  `json:"from"`
	To     int64  `json:"to,omitempty"`
	Reason string `json:"reason"`
}

// Status is the state of receiving.
type Status struct {
	Receiver
	Reach
	SendLimit SendLimit

	LastReceivedAt, RefreshedAt int64
	// Stale is set if contacts or groups changed after the last Refresh.
	Stale bool
	// SetAside counts the lines that we could not read in the last two weeks,
	// and Exceptions the envelopes that signal-cli could not.
	SetAside, Exceptions int
	// Untrusted lists those whose messages are held back until `wigwag trust`.
	Untrusted []Person
}

// Status returns the state of receiving.
func (m *Mirror) Status(ctx context.Context) (Status, error) {
	receiver, err := readReceiver(ctx, m.db)
	if err != nil {
		return Status{}, err
	}
	since := m.now() - problemsKept.Milliseconds()
	fields := func(s *Status) []any {
		return []any{&s.LastReceivedAt, &s.RefreshedAt, &s.Stale, &s.SetAside, &s.Exceptions}
	}
	rows, err := all(ctx, m.db, fields, `SELECT
			coalesce((SELECT value FROM meta WHERE key = $1), 0),
			coalesce((SELECT value FROM meta WHERE key = $2), 0),
			coalesce((SELECT value FROM meta WHERE key = $3), 0),
			count(*) FILTER (WHERE exception = ''),
			count(*) FILTER (WHERE exception <> '')
		FROM problems WHERE received > $4`, keyLastReceived, keyRefreshed, keyStale, since)
	if err != nil {
		return Status{Receiver: receiver}, err
	}
	status := rows[0] // A query with count always gives one row.
	status.Receiver = receiver
	status.Reach, err = m.Reach(ctx)
	if err != nil {
		return status, err
	}
	status.SendLimit, err = readSendLimit(ctx, m.db, m.now())
	if err != nil {
		return status, err
	}
	status.Untrusted, err = m.untrustedSenders(ctx, since)
	return status, err
}

// untrustedSenders lists those whose message was held back after since, and who have not been heard from again.
// Once they are trusted, by whatever means, that message arrives and takes them off the list.
func (m *Mirror) untrustedSenders(ctx context.Context, since int64) ([]Person, error) {
	ids, err := all(ctx, m.db, column[string], `SELECT DISTINCT sender FROM problems JOIN people ON id = sender
		WHERE exception = $1 AND received > $2 AND heard_at < ts ORDER BY sender`, signalcli.UntrustedIdentity, since)
	if err != nil {
		return nil, err
	}
	return m.Reader(Filter{}).people(ctx, ids)
}

func readReceiver(ctx context.Context, q querier) (Receiver, error) {
	stored, err := meta(ctx, q, keyReceiver)
	if err != nil {
		return Receiver{}, err
	}
	if stored == "" {
		return Receiver{}, nil // No receiver has run.
	}
	var receiver Receiver
	err = json.Unmarshal([]byte(stored), &receiver)
	return receiver, err
}

// UpdateReceiver changes the receiver's status.
func (m *Mirror) UpdateReceiver(ctx context.Context, change func(*Receiver)) error {
	return m.write(ctx, func(b *batch) error {
		receiver, err := readReceiver(ctx, b.tx)
		if err != nil {
			return err
		}
		change(&receiver)
		return b.setMeta(keyReceiver, jsonOf(receiver))
	})
}
