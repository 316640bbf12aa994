package signalclitest

import (
	"cmp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Person is a fictional Signal user. One who hides their number has none.
type Person struct{ Name, Number, UUID string }

// The people of the recordings. Robin owns the account.
var (
	Robin = Person{Name: "Robin Okafor", Number: "+15555550100", UUID: "7c1e4a52-9b0d-4f63-8a17-2d5e6f300100"}
	Alice = Person{Name: "Alice Marsh", Number: "+15555550101", UUID: "a11ce0b4-52c7-4e19-9d3a-6b8f1c240101"}
	Bo    = Person{Name: "Bo Lindqvist", Number: "+15555550102", UUID: "b0d94e77-1a36-4c58-b2e0-93f7a5c10102"}
	Chen  = Person{Name: "陈 美玲", Number: "+15555550103", UUID: "c4e20f18-7d95-4b3a-a6c1-08e2d9b70103"}
	Dee   = Person{Name: "Dee", UUID: "dee57a90-3c41-4d82-8f6b-e1a4c7290104"}
	Eve   = Person{Name: "Eve Tanaka", Number: "+15555550105", UUID: "e7e3b6c5-08fa-4917-95d4-4c2b7e810105"}
)

// TrailCrew is the group of the recordings.
var TrailCrew = Group("rR++W21c0cU7NPaBpirAzzsl1c94sfspptpFMJ0t9+w=", "Trail Crew 🥾", Alice, Bo, Chen, Dee, Robin)

// Group returns a group that we are in, whose first member is its admin.
func Group(id, name string, members ...Person) signalcli.Group {
	const everyone = "EVERY_MEMBER"
	group := signalcli.Group{
		ID: id, Name: name, IsMember: true,
		PermissionSendMessage: everyone, PermissionAddMember: everyone, PermissionEditDetails: everyone,
	}
	for i, p := range members {
		group.Members = append(group.Members, signalcli.Member{Number: p.Number, UUID: p.UUID, IsAdmin: i == 0})
		if i == 0 {
			group.Admins = []signalcli.Member{{Number: p.Number, UUID: p.UUID}}
		}
	}
	return group
}

// Stranger returns p as someone known only by their profile.
func (p Person) Stranger() signalcli.Contact {
	given, family, _ := strings.Cut(p.Name, " ")
	return signalcli.Contact{Number: p.Number, UUID: p.UUID, Profile: &signalcli.Profile{GivenName: given, FamilyName: family}}
}

// Contact returns p as someone in the address book.
func (p Person) Contact() signalcli.Contact {
	contact := p.Stranger()
	contact.Name = p.Name
	contact.GivenName = contact.Profile.GivenName
	contact.FamilyName = contact.Profile.FamilyName
	contact.ProfileSharing = true
	return contact
}

// id is how signal-cli names p where it has one field for that.
func (p Person) id() string { return cmp.Or(p.Number, p.UUID) }
