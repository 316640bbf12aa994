package mirror

import (
	"context"
	"database/sql"
)

// Tx is a write under way, for a package that keeps tables of its own in the mirror's file.
type Tx struct{ b *batch }

// Update commits what fn does, and then wakes every [Mirror.Watch]. It may call fn more than once.
func (m *Mirror) Update(ctx context.Context, fn func(Tx) error) error {
	return m.write(ctx, func(b *batch) error { return fn(Tx{b}) })
}

// QueryContext reads what has been committed.
func (m *Mirror) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return m.db.QueryContext(ctx, query, args...)
}

// QueryContext reads, and sees this write's changes.
func (tx Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return tx.b.tx.QueryContext(ctx, query, args...)
}

// Context is that of the write.
func (tx Tx) Context() context.Context { return tx.b.ctx }

// Now is the time of the write, in Unix milliseconds.
func (tx Tx) Now() int64 { return tx.b.now }

// Self is the account's uuid, or "" before [Mirror.Claim].
func (tx Tx) Self() string { return tx.b.self }

// Exec runs a statement.
func (tx Tx) Exec(query string, args ...any) error { return tx.b.exec(query, args...) }

// Erase runs a statement that may remove text, which the scrub then clears from free space.
func (tx Tx) Erase(query string, args ...any) error { return tx.b.erase(query, args...) }

// Learn records that the parts of an address belong to one person. It skips a malformed address.
func (tx Tx) Learn(a Address) error {
	if !a.valid() {
		return nil
	}
	_, err := tx.b.resolve(a, tx.b.now)
	return err
}

// Apply stores an event in the mirror. It skips one that cannot be stored.
func (tx Tx) Apply(e Event) error {
	if tx.b.self == "" {
		return nil
	}
	if err := tx.b.apply(e); !isMalformed(err) {
		return err
	}
	return nil
}
