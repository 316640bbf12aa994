package mirror

import "context"

// Refresh stores signal-cli's contacts and groups, and clears [Status.Stale].
// Those not listed stay as they are, and malformed ones are passed over.
func (m *Mirror) Refresh(ctx context.Context, contacts []Contact, groups []Group) error {
	return m.write(ctx, func(b *batch) error {
		if err := b.saveLists(contacts, groups); err != nil {
			return err
		}
		if err := b.setMetaNumber(keyStale, 0); err != nil {
			return err
		}
		return b.setMetaNumber(keyRefreshed, b.now)
	})
}

// RefreshPart is [Mirror.Refresh] while one of the lists is missing, so the mirror does not count as refreshed.
func (m *Mirror) RefreshPart(ctx context.Context, contacts []Contact, groups []Group) error {
	return m.write(ctx, func(b *batch) error { return b.saveLists(contacts, groups) })
}

func (b *batch) saveLists(contacts []Contact, groups []Group) error {
	for _, contact := range contacts {
		if err := b.saveContact(contact); err != nil {
			return err
		}
	}
	for _, group := range groups {
		if err := b.saveGroup(group); err != nil {
			return err
		}
		if err := b.setGroupBlocked(group.ID, group.Blocked); err != nil {
			return err
		}
	}
	return nil
}

// saveContact also makes the chat with the contact, so that they can be written to.
func (b *batch) saveContact(c Contact) error {
	address := addressOf(c.ID)
	if c.Number != "" {
		address.Number = c.Number
	}
	if !address.valid() {
		return nil
	}
	id, err := b.resolve(address, b.now)
	if err != nil {
		return err
	}
	return b.execAll([]string{
		`UPDATE people SET contact = 1, name = $2, profile_name = $3, username = $4, blocked = $5 WHERE id = $1`,
		`INSERT INTO chats (id, timer) VALUES ($1, $6) ON CONFLICT DO UPDATE SET timer = excluded.timer`,
	}, id, c.Name, c.ProfileName, c.Username, c.Blocked, clampTimer(int64(c.TimerSeconds)))
}

// saveGroup replaces what is known of a group, but keeps its name if the listing has none.
func (b *batch) saveGroup(g Group) error {
	if !groupForm().MatchString(g.ID) {
		return nil
	}
	var members []string
	for _, member := range g.Members {
		if !member.valid() {
			continue
		}
		id, err := b.resolve(member, b.now)
		if err != nil {
			return err
		}
		members = append(members, id)
	}
	return b.exec(`INSERT INTO chats (id, name, members, has_left, timer) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT DO UPDATE SET name = iif($2 = '', name, $2), members = $3, has_left = $4, timer = $5`,
		g.ID, g.Name, jsonList(members), g.Left, clampTimer(int64(g.TimerSeconds)))
}
