package mirror

// The contacts and groups of an export only fill gaps. What signal-cli has listed, or an envelope has said, stays.

import "context"

// longAgo is when an export's numbers count as known. That outranks a number
// that came with no uuid, and never takes one from its present owner.
const longAgo = 1

// PastContact is a person in an export.
type PastContact struct {
	Address
	// Name is the one that the user gave, or else that of their profile.
	Name, Username string
	Blocked        bool
	// Hidden says that the user has removed them from the list of contacts.
	Hidden       bool
	TimerSeconds int
}

// ImportContacts stores, in one commit, what the mirror lacks of the first of these contacts, and returns how many
// it dealt with. That is at least one, and all unless they take long. It passes over malformed ones.
func (m *Mirror) ImportContacts(ctx context.Context, contacts []PastContact) (done int, err error) {
	err = m.writeQuietly(ctx, func(b *batch) error {
		for i, contact := range contacts {
			if err := b.fillInContact(contact); err != nil {
				return err
			}
			done = i + 1
			if m.isOverdue(b) {
				break
			}
		}
		return nil
	})
	return done, err
}

// ImportGroups stores, in one commit, what the mirror lacks of these groups. It passes over malformed ones.
func (m *Mirror) ImportGroups(ctx context.Context, groups []Group) error {
	return m.writeQuietly(ctx, func(b *batch) error {
		for _, group := range groups {
			if err := b.fillInGroup(group); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch) fillInContact(c PastContact) error {
	if !c.valid() {
		return nil
	}
	id, err := b.resolve(c.Address, longAgo)
	if err != nil {
		return err
	}
	return b.execAll([]string{
		`UPDATE people SET export_name = $2 WHERE id = $1 AND $2 <> ''`,
		`UPDATE people SET contact = NOT $3, username = $4, blocked = $5 WHERE id = $1 AND NOT contact`,
		`INSERT INTO chats (id, timer) VALUES ($1, $6) ON CONFLICT DO NOTHING`,
	}, id, c.Name, c.Hidden, c.Username, c.Blocked, clampTimer(int64(c.TimerSeconds)))
}

func (b *batch) fillInGroup(g Group) error {
	if !groupForm().MatchString(g.ID) {
		return nil
	}
	var members []string
	for _, member := range g.Members {
		if member.valid() {
			members = append(members, member.id())
		}
	}
	// A group that the mirror has heard of gets its members from a refresh.
	return b.exec(`INSERT INTO chats (id, name, members, has_left, timer) VALUES ($1, $2, nullif($3, '[]'), $4, $5)
		ON CONFLICT DO UPDATE SET name = $2 WHERE name = ''`,
		g.ID, g.Name, jsonList(members), g.Left, clampTimer(int64(g.TimerSeconds)))
}
