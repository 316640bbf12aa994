package receiver

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const refreshEvery = 30 * time.Minute

// keepRefreshed copies signal-cli's contacts and groups into the mirror until ctx ends:
// at once, every half hour, and whenever a message shows that they have changed.
func (r *receiver) keepRefreshed(ctx context.Context, client *signalcli.Client) {
	r.repeatTask(ctx, "refresh contacts and groups", r.refreshWanted, func() (time.Duration, error) {
		contacts, err := client.ListContacts(ctx)
		if err != nil {
			return 0, err
		}
		groups, err := client.ListGroups(ctx)
		if err != nil {
			return 0, err
		}
		return refreshEvery, r.mirror.Refresh(ctx, mirrorContacts(contacts), mirrorGroups(groups))
	})
}

// mirrorContacts leaves out anybody with neither a UUID nor a number.
func mirrorContacts(listed []signalcli.Contact) []mirror.Contact {
	var contacts []mirror.Contact
	for _, entry := range listed {
		id := cmp.Or(strings.ToLower(entry.UUID), entry.Number)
		if id == "" {
			continue
		}
		contact := mirror.Contact{
			ID:           id,
			Number:       entry.Number,
			Username:     entry.Username,
			Name:         savedName(entry),
			Blocked:      entry.IsBlocked,
			TimerSeconds: int(entry.MessageExpirationTime),
		}
		if entry.Profile != nil {
			contact.ProfileName = fullName(entry.Profile.GivenName, entry.Profile.FamilyName)
		}
		contacts = append(contacts, contact)
	}
	return contacts
}

// savedName is the name that the user gave a contact: the one in their address book, or else a nickname.
func savedName(contact signalcli.Contact) string {
	return cmp.Or(
		contact.Name,
		fullName(contact.GivenName, contact.FamilyName),
		fullName(contact.NickGivenName, contact.NickFamilyName),
		contact.NickName,
	)
}

func mirrorGroups(listed []signalcli.Group) []mirror.Group {
	var groups []mirror.Group
	for _, entry := range listed {
		group := mirror.Group{
			ID:           mirror.GroupPrefix + entry.ID,
			Name:         entry.Name,
			Left:         !entry.IsMember,
			TimerSeconds: int(entry.MessageExpirationTime),
		}
		for _, member := range entry.Members {
			if member.UUID != "" || member.Number != "" {
				group.Members = append(group.Members, mirror.Address{UUID: member.UUID, Number: member.Number})
			}
		}
		groups = append(groups, group)
	}
	return groups
}

func fullName(given, family string) string { return strings.TrimSpace(given + " " + family) }
