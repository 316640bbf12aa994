package store

import "time"

// Away is the owner's latest /away or /back.
type Away struct {
	On bool
	// At is when they said it, by our clock. It grows with every change, and is 0 if they never said either.
	At int64
}

// Away returns what the owner last said.
func (r Reader) Away() (Away, error) {
	return first(r, func(a *Away) []any { return []any{&a.On, &a.At} }, `SELECT away, at FROM ask_away`)
}

// SetAway stores an /away or a /back with the Signal timestamp sent. It replaces the stored one if it was
// sent later. It also does if it arrived more than reorderWindow later, since devices' clocks may differ.
func (tx Tx) SetAway(away Away, sent int64, reorderWindow time.Duration) error {
	return tx.exec(`INSERT INTO ask_away VALUES (1, $1, $2, $3)
		ON CONFLICT DO UPDATE SET away = $1, at = max($2, at + 1), ts = $3 WHERE $3 > ts OR $2 > at + $4`,
		away.On, away.At, sent, reorderWindow.Milliseconds())
}
