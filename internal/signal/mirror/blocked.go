package mirror

import "context"

// IsBlocked reports whether the user has blocked the person with this uuid or number, as of the last list of contacts.
func (m *Mirror) IsBlocked(ctx context.Context, address string) (bool, error) {
	return value[bool](ctx, m.db, `SELECT EXISTS (SELECT 1 FROM people
		WHERE blocked AND id = coalesce((SELECT person FROM aliases WHERE alias = $1), $1))`, address)
}
