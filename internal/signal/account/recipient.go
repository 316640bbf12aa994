package account

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Me stands for a linked account's own number, which results leave out.
const Me = "me"

// Person reads a number, a UUID or [Me]. Empty text is the owner.
func (a *Account) Person(ctx context.Context, text string) (ask.Recipient, error) {
	if text = strings.TrimSpace(text); strings.EqualFold(text, Me) {
		text = a.link.Number
	}
	return a.Asks().Recipient(ctx, text)
}

// Show names a person in a result.
func (a *Account) Show(person ask.Recipient) string {
	switch {
	case a.Label.Has(label.PersonalNumber) && (person.Self || person.Number == a.link.Number):
		return Me
	case person.Number != "":
		return person.Number
	}
	return person.Chat
}

// Admit returns a recipient whom the chat filters let agents write to. The owner always is one.
func (a *Account) Admit(ctx context.Context, to ask.Recipient) (_ ask.Recipient, err error) {
	if f := a.filters; to.Owner || len(f.Exclude)+len(f.Only)+len(f.Send) == 0 {
		return to, nil
	}
	if personID().MatchString(to.Chat) {
		return to, a.filters.CheckWrite(to.Chat)
	}
	// The filters hold UUIDs, so a number alone could be anybody's.
	if to.Chat, err = a.lookUp(ctx, to.Number); err != nil {
		return to, err
	}
	if err := a.filters.CheckWrite(to.Chat); err != nil || to.Chat == "" {
		return to, cmp.Or[error](err, errNoChat)
	}
	return to, a.mirror.Update(ctx, func(tx mirror.Tx) error { return tx.Learn(mirror.Address{UUID: to.Chat, Number: to.Number}) })
}

// lookUp asks Signal for a number's UUID, which is empty if it will not tell.
func (a *Account) lookUp(ctx context.Context, number string) (string, error) {
	client, err := a.client()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	statuses, err := client.GetUserStatus(ctx, number)
	if err != nil {
		return "", a.readFailure(err)
	}
	if at := slices.IndexFunc(statuses, func(s signalcli.UserStatus) bool { return personID().MatchString(strings.ToLower(s.UUID)) }); at >= 0 {
		return strings.ToLower(statuses[at].UUID), nil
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
	return err == nil && !chat.Group && chat.ID == owner.Chat, err
}
