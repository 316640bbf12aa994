package export

// An export does not name its own account. But that is never among its contacts,
// and it is the one member of its groups who is not.

// Ownership says whether an export is a given account's.
type Ownership int

const (
	// Unproven is an export that does not show whose it is, such as one with no group.
	Unproven Ownership = iota
	Own
	Foreign
)

// OwnershipOf says whether the export was made by the account with this uuid, which is in lower case.
func (d *Directory) OwnershipOf(uuid string) Ownership {
	isContact := map[string]bool{}
	for _, c := range d.Contacts {
		isContact[c.UUID] = true
	}
	if isContact[uuid] {
		return Foreign
	}
	// A damaged line can leave another member without a contact, so the groups of each are counted.
	groupsOf := map[string]int{}
	for _, g := range d.Groups {
		for _, member := range g.Members {
			if !isContact[member.UUID] {
				groupsOf[member.UUID]++
			}
		}
	}
	ownGroups := groupsOf[uuid]
	delete(groupsOf, uuid)
	mostOfAnother := 0
	for _, count := range groupsOf {
		mostOfAnother = max(mostOfAnother, count)
	}
	switch {
	case ownGroups > mostOfAnother:
		return Own
	case ownGroups == 0 && len(groupsOf) == 1 && !d.lacksLines:
		return Foreign
	}
	return Unproven
}
