package receiver

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	refreshEvery = 30 * time.Minute
	// listTimeout is long because signal-cli first fetches every profile and group that is out of date.
	listTimeout = 10 * time.Minute
)

// keepRefreshed copies signal-cli's contacts and groups into the mirror until ctx ends: at once, every half hour,
// and whenever a message shows that they have changed. Each list has its own task, so that neither waits for the other.
func (r *receiver) keepRefreshed(ctx context.Context, client *signalcli.Client) {
	lists := &directoryLists{mirror: r.mirror}
	stopGroups := startBackground(ctx, func(ctx context.Context) {
		r.repeatTask(ctx, "refresh groups", r.groupsWanted, func() (time.Duration, error) {
			return refreshEvery, lists.refreshGroups(ctx, client)
		})
	})
	defer stopGroups()
	r.repeatTask(ctx, "refresh contacts", r.contactsWanted, func() (time.Duration, error) {
		return refreshEvery, lists.refreshContacts(ctx, client)
	})
}

// directoryLists stores each list as it comes. The mirror counts as refreshed only when it has both.
type directoryLists struct {
	mirror *mirror.Mirror

	mu sync.Mutex
	// These say that the latest try of that list succeeded.
	hasContacts, hasGroups bool
}

func (d *directoryLists) refreshContacts(ctx context.Context, client *signalcli.Client) error {
	listing, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	contacts, err := client.ListContacts(listing)

	d.mu.Lock()
	defer d.mu.Unlock()
	d.hasContacts = err == nil
	if err != nil {
		return err
	}
	return d.store(ctx, mirrorContacts(contacts), nil)
}

func (d *directoryLists) refreshGroups(ctx context.Context, client *signalcli.Client) error {
	listing, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	groups, err := client.ListGroups(listing)

	d.mu.Lock()
	defer d.mu.Unlock()
	d.hasGroups = err == nil
	if err != nil {
		return err
	}
	return d.store(ctx, nil, mirrorGroups(groups))
}

func (d *directoryLists) store(ctx context.Context, contacts []mirror.Contact, groups []mirror.Group) error {
	if d.hasContacts && d.hasGroups {
		return d.mirror.Refresh(ctx, contacts, groups)
	}
	return d.mirror.RefreshPart(ctx, contacts, groups)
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
			Blocked:      entry.IsBlocked,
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
