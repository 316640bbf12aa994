package importer

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// copyDirectory brings over contacts and groups, which name the chats until signal-cli lists its own.
func (s source) copyDirectory(ctx context.Context, m *mirror.Mirror) error {
	const contactsQuery = `SELECT uuid, coalesce(c.number, chats.number, ''), coalesce(c.name, ''), coalesce(profile_name, ''),
		coalesce(username, ''), coalesce(blocked, 0) != 0, coalesce(chats.expires_in, 0)
		FROM contacts c LEFT JOIN chats ON chats.id = c.uuid`
	var contacts []mirror.Contact
	var c mirror.Contact
	err := s.each(ctx, contactsQuery, nil, []any{&c.ID, &c.Number, &c.Name, &c.ProfileName, &c.Username, &c.Blocked, &c.TimerSeconds}, func() error {
		contacts = append(contacts, c)
		return nil
	})
	if err != nil {
		return err
	}

	const groupsQuery = `SELECT id, coalesce(name, ''), members, coalesce(member, 1) = 0, coalesce(expires_in, 0) FROM chats WHERE id GLOB 'group:*'`
	var groups []mirror.Group
	var g mirror.Group
	var members []byte
	err = s.each(ctx, groupsQuery, nil, []any{&g.ID, &g.Name, &members, &g.Left, &g.TimerSeconds}, func() error {
		g.Members = nil
		for _, uuid := range decode[[]string](members) {
			g.Members = append(g.Members, mirror.Address{UUID: uuid})
		}
		groups = append(groups, g)
		return nil
	})
	if err != nil {
		return err
	}
	return m.Refresh(ctx, contacts, groups)
}
