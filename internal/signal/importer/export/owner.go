package export

// An export does not name its own account. But that is never among its contacts,
// and it is the one member of its groups who is not.

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Ownership says whether an export is a given account's. Only the user can tell for those that are neither [Own] nor [Foreign].
type Ownership int

const (
	// Unproven is an export that does not show whose it is, such as one with no group.
	Unproven Ownership = iota
	// Incomplete is one with a damaged or absent line, which may have been that of any member.
	Incomplete
	// ListsNumber is one with the account's number among its contacts. Somebody else may have had that before.
	ListsNumber
	Own
	Foreign
)

// OwnershipOf says whether the export was made by an account, whose uuid is in lower case.
func (d *Directory) OwnershipOf(account mirror.Address) Ownership {
	isContact := map[string]bool{}
	for _, c := range d.Contacts {
		isContact[c.UUID] = true
	}
	// Any member who is no contact may be the maker.
	mayBeMaker := map[string]bool{}
	for _, g := range d.Groups {
		for _, member := range g.Members {
			if !isContact[member.UUID] {
				mayBeMaker[member.UUID] = true
			}
		}
	}
	showsMaker := len(mayBeMaker) == 1 && !d.lacksLines
	hasNumber := func(c mirror.PastContact) bool { return c.Number != "" && c.Number == account.Number }
	switch {
	case isContact[account.UUID], showsMaker && !mayBeMaker[account.UUID]:
		return Foreign
	case slices.ContainsFunc(d.Contacts, hasNumber):
		return ListsNumber
	case showsMaker:
		return Own
	case d.lacksLines:
		return Incomplete
	}
	return Unproven
}
