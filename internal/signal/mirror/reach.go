package mirror

// This file keeps what every process of an account has seen of the way to Signal's server.

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// keyReach is the key, in the table meta, of a [storedReach] as JSON.
	keyReach = "reach"
	// reachedEvery is how often a success is stored while all is well, so that a burst of sends costs no further writes.
	reachedEvery = 5 * time.Second
)

// Reach says whether Signal's server can be reached. Times are in Unix milliseconds.
type Reach struct {
	// UnreachableSince is when the current outage was first seen, or 0. Any success ends an outage, and so does a received message.
	UnreachableSince int64 `json:"unreachable_since,omitempty"`
	// Lockout is set if the outage is the server's refusal of every call, and not a fault of the network.
	Lockout signalcli.Lockout `json:"lockout,omitempty"`
	// ReachedAt is when the server last answered a call, to within a few seconds.
	ReachedAt int64 `json:"reached_at,omitempty"`
	// BackAt is when a call ended the last outage. It is 0 once a message has come, which shows that receiving is back too.
	BackAt int64 `json:"back_at,omitempty"`
}

type storedReach struct {
	Reach
	// LastReceivedAt is the mirror's at the time of storing. If that differs now, a message has come since.
	LastReceivedAt int64 `json:"last_received_at,omitempty"`
}

// Reach is the same as that of [Mirror.Status], and cheaper to read.
func (m *Mirror) Reach(ctx context.Context) (Reach, error) {
	stored, err := readReach(ctx, m.db)
	return stored.Reach, err
}

func readReach(ctx context.Context, q querier) (storedReach, error) {
	encoded, err := meta(ctx, q, keyReach)
	if err != nil {
		return storedReach{}, err
	}
	var stored storedReach
	if encoded != "" {
		if err := json.Unmarshal([]byte(encoded), &stored); err != nil {
			return storedReach{}, err
		}
	}
	lastReceivedAt, err := metaNumber(ctx, q, keyLastReceived)
	if err != nil {
		return storedReach{}, err
	}
	if lastReceivedAt != stored.LastReceivedAt {
		return storedReach{Reach: Reach{ReachedAt: stored.ReachedAt}, LastReceivedAt: lastReceivedAt}, nil
	}
	return stored, nil
}

// NoteCall stores what a call has just shown. It is a [signalcli.Observer].
func (m *Mirror) NoteCall(ctx context.Context, seen signalcli.Observation) error {
	return errors.Join(m.noteReach(ctx, seen), m.noteSendLimit(ctx, seen))
}

// NoteReach stores what signal-cli's log or its start has just shown.
func (m *Mirror) NoteReach(ctx context.Context, seen signalcli.Reach) error {
	return m.noteReach(ctx, signalcli.Observation{Reach: seen})
}

// noteReach wakes every [Mirror.Watch] when an outage begins or ends.
func (m *Mirror) noteReach(ctx context.Context, seen signalcli.Observation) error {
	known, err := m.Reach(ctx)
	if err != nil {
		return err
	}
	next := known.after(seen, m.now())
	if next == known {
		return nil
	}
	write := m.writeQuietly
	if next.UnreachableSince != known.UnreachableSince {
		write = m.write
	}
	return write(ctx, func(b *batch) error {
		stored, err := readReach(ctx, b.tx) // Another process may have written meanwhile.
		if err != nil {
			return err
		}
		stored.Reach = stored.after(seen, b.now)
		return b.setMeta(keyReach, jsonOf(stored))
	})
}

// after returns what is known once something was seen at a time.
func (r Reach) after(seen signalcli.Observation, now int64) Reach {
	inOutage := r.UnreachableSince != 0
	sinceReached := time.Duration(now-r.ReachedAt) * time.Millisecond
	switch {
	case seen.Reach == signalcli.Unreachable && !inOutage:
		r.UnreachableSince = now
	case seen.Reach == signalcli.Reached && inOutage:
		r = Reach{ReachedAt: now, BackAt: now}
	case seen.Reach == signalcli.Reached && sinceReached.Abs() >= reachedEvery: // It is negative after the clock was set back.
		r.ReachedAt = now
	}
	if seen.Lockout != "" || seen.IsProbe {
		r.Lockout = seen.Lockout
	}
	return r
}
