package mirror

import "context"

// keyBlockedGroup, followed by a chat id, is a key in the table meta for as long as that group is blocked.
const keyBlockedGroup = "blocked:"

// IsBlocked reports whether the user has blocked the person with this uuid or number,
// or the group with this chat id, as of the last lists of contacts and groups.
func (m *Mirror) IsBlocked(ctx context.Context, address string) (bool, error) {
	if isGroup(address) {
		return value[bool](ctx, m.db, `SELECT 1 FROM meta WHERE key = $1`, keyBlockedGroup+address)
	}
	return value[bool](ctx, m.db, `SELECT EXISTS (SELECT 1 FROM people
		WHERE blocked AND id = coalesce((SELECT person FROM aliases WHERE alias = $1), $1))`, address)
}

func (b *batch) setGroupBlocked(chat string, blocked bool) error {
	if blocked {
		return b.setMetaNumber(keyBlockedGroup+chat, 1)
	}
	return b.exec(`DELETE FROM meta WHERE key = $1`, keyBlockedGroup+chat)
}
