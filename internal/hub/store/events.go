package store

import "context"

// These are the kinds of [Event]. Each says what its SubjectID is the id of; a
// profile has that of its owner, and a read mark that of its chat. For a receipt, see [Event.Receipt].
const (
	EventMessage = "message"
	EventRequest = "request"
	EventAgent   = "agent"
	EventChat    = "chat"
	EventReceipt = "receipt"
	EventProfile = "profile"
	EventRead    = "read"
)

// Event says that something of an owner's was added, changed or removed.
type Event struct {
	Seq             int64
	Kind, SubjectID string
}

// EventsAfter lists an owner's events above seq, oldest first.
func (r Reader) EventsAfter(ctx context.Context, ownerID string, seq int64, limit int) ([]Event, error) {
	return all(ctx, r.q, "list events", func(e *Event) []any { return []any{&e.Seq, &e.Kind, &e.SubjectID} },
		`SELECT seq, kind, subject_id FROM events WHERE owner_id = $1 AND seq > $2 ORDER BY seq LIMIT $3 + 0`, ownerID, seq, limit)
}

// AddProfileEvent adds an event that says that the owner's name, instructions, presence, bridges or sign-ins changed.
func (tx *Tx) AddProfileEvent(ctx context.Context) error {
	_, err := tx.addEvent(ctx, EventProfile, tx.ownerID)
	return err
}

// addEvent stores an event and returns its seq. Nothing else draws from the
// owner's sequence, so every change that has a seq reaches the event stream.
func (tx *Tx) addEvent(ctx context.Context, kind, subjectID string) (int64, error) {
	tx.seq++
	return tx.seq, tx.exec(ctx, "add event", `INSERT INTO events (owner_id, seq, kind, subject_id) VALUES ($1, $2, $3, $4)`,
		tx.ownerID, tx.seq, kind, subjectID)
}
