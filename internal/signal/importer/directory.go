package importer

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// copyContactsAndGroups copies the contacts and groups of signal-tools. They give the chats their names until signal-cli has listed its own.
func (s source) copyContactsAndGroups(ctx context.Context, m *mirror.Mirror) error {
	const contactsQuery = `SELECT uuid, coalesce(c.number, chats.number, ''), coalesce(c.name, ''), coalesce(profile_name, ''),
		coalesce(username, ''), coalesce(blocked, 0) != 0, coalesce(chats.expires_in, 0)
		FROM contacts c LEFT JOIN chats ON chats.id = c.uuid`
	contacts, err := db.AllRows(ctx, s.db, func(c *mirror.Contact) []any {
		return []any{&c.ID, &c.Number, &c.Name, &c.ProfileName, &c.Username, &c.Blocked, &c.TimerSeconds}
	}, contactsQuery)
	if err != nil {
		return err
	}
	groups, err := s.groups(ctx)
	if err != nil {
		return err
	}
	return m.Refresh(ctx, contacts, groups)
}

func (s source) groups(ctx context.Context) ([]mirror.Group, error) {
	const query = `SELECT id, coalesce(name, ''), members, coalesce(member, 1) = 0, coalesce(expires_in, 0) FROM chats WHERE id GLOB 'group:*'`
	type groupRow struct {
		group       mirror.Group
		membersJSON []byte
	}
	rows, err := db.AllRows(ctx, s.db, func(r *groupRow) []any {
		return []any{&r.group.ID, &r.group.Name, &r.membersJSON, &r.group.Left, &r.group.TimerSeconds}
	}, query)
	if err != nil {
		return nil, err
	}
	var groups []mirror.Group
	for _, row := range rows {
		for _, uuid := range decode[[]string](row.membersJSON) {
			row.group.Members = append(row.group.Members, mirror.Address{UUID: uuid})
		}
		groups = append(groups, row.group)
	}
	return groups, nil
}
