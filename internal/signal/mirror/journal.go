package mirror

// The journal has an entry for each write to Signal, made before the write leaves.
// signal-cli has no idempotency key, so this is what keeps a repeated call from sending twice.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// journalKept is how long an idempotency key is remembered.
const journalKept = 30 * 24 * time.Hour

// Intent is a write about to leave.
type Intent struct {
	// Key is the caller's idempotency key, if any.
	Key string
	// Digest is a hash of all that makes the write what it is.
	Digest string
	// Spend, unless nil, uses up the write's approval in the commit that journals it. Its error stops the write.
	Spend func(Tx) error
}

// Entry is a write's place in the journal.
type Entry struct {
	ID int64
	// Repeat says that the key was used before, so nothing may be sent.
	Repeat bool
	// Outcome is what the first use gave to Finish, or nil if none was recorded.
	Outcome []byte
}

// Begin journals a write before it leaves. If its key was used before, it returns that
// entry as a repeat or, if that was for a different write, a [fault.InvalidArgument].
func (m *Mirror) Begin(ctx context.Context, intent Intent) (Entry, error) {
	var entry Entry
	err := m.write(ctx, func(b *batch) (err error) {
		entry, err = findEntry(ctx, b.tx, intent)
		if err != nil {
			return err
		}
		if entry.Repeat {
			return nil
		}
		entry.ID, err = value[int64](ctx, b.tx, `INSERT INTO writes (key, digest, began) VALUES (nullif($1, ''), $2, $3) RETURNING id`,
			intent.Key, intent.Digest, b.now)
		if err != nil {
			return err
		}
		if intent.Spend == nil {
			return nil
		}
		return intent.Spend(Tx{b})
	})
	return entry, err
}

// Journalled returns what [Mirror.Begin] would for a repeat, and otherwise the zero entry. It journals nothing.
func (m *Mirror) Journalled(ctx context.Context, intent Intent) (Entry, error) {
	return findEntry(ctx, m.db, intent)
}

// findEntry returns the entry of an earlier write with the intent's key, or the zero entry.
func findEntry(ctx context.Context, q querier, intent Intent) (Entry, error) {
	type earlierWrite struct {
		id      int64
		outcome []byte
		digest  string
	}
	fields := func(w *earlierWrite) []any { return []any{&w.id, &w.outcome, &w.digest} }
	found, err := all(ctx, q, fields, `SELECT id, outcome, digest FROM writes WHERE key = $1`, intent.Key)
	if err != nil {
		return Entry{}, err
	}
	if len(found) == 0 {
		return Entry{}, nil
	}
	earlier := found[0]
	if earlier.digest != intent.Digest {
		return Entry{}, fault.Invalid("That idempotency_key was used for a different write, so nothing was sent. Use a new key for each new write.")
	}
	return Entry{ID: earlier.id, Repeat: true, Outcome: earlier.outcome}, nil
}

// Finish records a write's outcome, which must hold no message text, and mirrors
// what was accepted. If only the mirroring fails, the outcome is still recorded.
// It ignores the cancellation of ctx, since the write has left.
func (m *Mirror) Finish(ctx context.Context, id int64, outcome []byte, accepted ...Event) error {
	ctx = context.WithoutCancel(ctx)
	record := func(b *batch) error {
		return b.exec(`UPDATE writes SET outcome = $2 WHERE id = $1 AND outcome IS NULL`, id, outcome)
	}
	err := m.write(ctx, func(b *batch) error {
		if err := b.applyAll(accepted); err != nil {
			return err
		}
		return record(b)
	})
	if err == nil {
		return nil
	}
	if len(accepted) == 0 {
		return err // The recording itself failed.
	}
	return errors.Join(err, m.write(ctx, record))
}

// Abandon forgets a write that surely reached nobody, so that its key can be used again.
func (m *Mirror) Abandon(ctx context.Context, id int64) error {
	return m.write(context.WithoutCancel(ctx), func(b *batch) error {
		return b.exec(`DELETE FROM writes WHERE id = $1 AND outcome IS NULL`, id)
	})
}
