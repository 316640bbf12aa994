package account

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Me stands for a linked account's own number, which results leave out.
const Me = "me"

// Person returns the recipient that an agent named by number, by UUID or as [Me]. If typed is blank, that is the owner.
func (a *Account) Person(ctx context.Context, typed string) (ask.Recipient, error) {
	typed = strings.TrimSpace(typed)
	if strings.EqualFold(typed, Me) {
		typed = a.link.Address
	}
	return a.Asks().Recipient(ctx, typed)
}

// Show returns how a result names a person: as [Me], or else by number, or else by id.
func (a *Account) Show(person ask.Recipient) string {
	isThisAccount := person.Self || person.Number == a.link.Address
	switch {
	case isThisAccount && a.Label.Has(label.PersonalNumber):
		return Me
	case person.Number != "":
		return person.Number
	}
	return person.Chat
}

// Admit checks that agents may write to a recipient, as they always may to the owner.
// It returns the recipient, with their UUID if the check had to look that up.
func (a *Account) Admit(ctx context.Context, to ask.Recipient) (ask.Recipient, error) {
	if to.Owner {
		return to, nil
	}
	// The filters answer first, so that an agent learns nothing of somebody whom they hide.
	to, err := a.applyFilters(ctx, to)
	if err != nil {
		return ask.Recipient{}, err
	}
	return to, a.refuseBlocked(ctx, mirror.Chat{ID: to.Chat, Number: to.Number})
}

func (a *Account) applyFilters(ctx context.Context, to ask.Recipient) (ask.Recipient, error) {
	if a.filters.limitNothing() {
		return to, nil
	}
	if personID().MatchString(to.Chat) {
		return to, a.filters.CheckWrite(to.Chat)
	}

	// The filters hold UUIDs, so a number alone could be anybody's.
	uuid, err := a.lookUpUUID(ctx, to.Number)
	if err != nil {
		return ask.Recipient{}, err
	}
	// The filters answer first, so that the error does not tell an unknown number from a hidden one.
	if err := a.filters.CheckWrite(uuid); err != nil {
		return ask.Recipient{}, err
	}
	if uuid == "" {
		return ask.Recipient{}, errNoChat
	}
	to.Chat = uuid
	return to, a.mirror.Update(ctx, func(tx mirror.Tx) error { return tx.Learn(mirror.Address{UUID: uuid, Number: to.Number}) })
}

// lookUpUUID asks Signal for a number's UUID. It returns "" if Signal does not tell.
func (a *Account) lookUpUUID(ctx context.Context, number string) (string, error) {
	statuses, err := a.userStatuses(ctx, number)
	if err != nil {
		return "", err
	}
	for _, status := range statuses {
		if id := strings.ToLower(status.UUID); personID().MatchString(id) {
			return id, nil
		}
	}
	return "", nil
}

// Hides reports whether the chat filters hide a request to this person.
func (a *Account) Hides(to ask.Recipient) bool {
	return !to.Owner && a.filters.visible().Hides(to.Chat)
}

// IsOwners reports whether chat is the one in which the owner is asked.
func (a *Account) IsOwners(ctx context.Context, chat mirror.Chat) (bool, error) {
	owner, err := a.Person(ctx, "")
	if err != nil {
		return false, err
	}
	return !chat.Group && chat.ID == owner.Chat, nil
}
