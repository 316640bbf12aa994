package mirror

// The contacts and groups of an export only fill gaps. What signal-cli has listed, or an envelope has said, stays.

import "context"

// longAgo is when an export's numbers count as known. That outranks a number
// that came with no uuid, and never takes one from its present owner.
const longAgo = 1

// PastContact is a person in an export.
type PastContact struct {
	Address
	// Name is the one that the user gave.
	Name, ProfileName, Username string
	Blocked                     bool
	TimerSeconds                int
}

// ImportDirectory stores, in one commit, what the mirror lacks of these contacts and groups. It passes over malformed ones.
func (m *Mirror) ImportDirectory(ctx context.Context, contacts []PastContact, groups []Group) error {
	return m.writeQuietly(ctx, func(b *batch) error {
		for _, contact := range contacts {
			if err := b.fillInContact(contact); err != nil {
				return err
			}
		}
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
		// The name that their messages came with is newer, and the export's number or username would be shown in its place.
		`UPDATE people SET profile_name = sender_name WHERE id = $1 AND profile_name = '' AND NOT contact`,
		// A refresh that knows no name for them empties the first two, and leaves the third.
		`UPDATE people SET name = $2, profile_name = $3, sender_name = iif($2 = '', $3, $2)
			WHERE id = $1 AND name = '' AND profile_name = '' AND sender_name = ''`,
		`UPDATE people SET contact = 1, username = $4, blocked = $5 WHERE id = $1 AND NOT contact`,
		`INSERT INTO chats (id, timer) VALUES ($1, $6) ON CONFLICT DO NOTHING`,
	}, id, c.Name, c.ProfileName, c.Username, c.Blocked, clampTimer(int64(c.TimerSeconds)))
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
