package account

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	maxChecked    = 3
	checkPatience = 45 * time.Second
)

// Checked says whether a number is on Signal.
type Checked struct {
	Number   string
	OnSignal bool
	Chat     string
}

// Check asks Signal about numbers. A hidden person reads as not on Signal.
func (a *Account) Check(ctx context.Context, typed []string) ([]Checked, error) {
	if len(typed) == 0 || len(typed) > maxChecked {
		return nil, fault.Invalid("numbers takes 1 to %d phone numbers. Check more in further calls.", maxChecked)
	}
	var numbers []string
	for i, content := range typed {
		number, err := text.ParsePhone(content)
		if err != nil {
			return nil, fault.Invalid("numbers[%d]: %v.", i, err)
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	client, err := a.client()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	statuses, err := client.GetUserStatus(ctx, numbers...)
	if err != nil {
		return nil, a.readFailure(err)
	}
	checked := make([]Checked, len(numbers))
	for i, number := range numbers {
		at := slices.IndexFunc(statuses, func(s signalcli.UserStatus) bool { return s.Recipient == number || s.Number == number })
		if at < 0 {
			return nil, fault.New(fault.Upstream, "signal-cli said nothing of one of the numbers. Try again.")
		}
		checked[i].Number = a.Conceal(number)
		if id := strings.ToLower(statuses[at].UUID); statuses[at].IsRegistered {
			if id == "" {
				// Signal may withhold the UUID of someone whom we know, and hide.
				person, err := a.mirror.Reader(mirror.Filter{}).Person(ctx, number)
				if err != nil {
					return nil, err
				}
				id = person.ID
			}
			checked[i].OnSignal = !a.filters.visible().Hides(id)
			if checked[i].OnSignal && personID().MatchString(id) {
				checked[i].Chat = id
				if err := a.rememberChecked(ctx, id, number); err != nil {
					return nil, err
				}
			}
		}
	}
	return checked, nil
}

// checkedNote and a UUID name the note of a stranger's number.
const checkedNote = "checked:"

// rememberChecked lets a stranger's id be written to, without making them a contact.
func (a *Account) rememberChecked(ctx context.Context, id, number string) error {
	if _, err := a.Reader().Chat(ctx, id); !fault.Is(err, fault.NotFound) {
		return err
	}
	return a.mirror.SetMeta(ctx, checkedNote+id, number)
}

// checkedChat is the empty chat with a stranger whom [Account.Check] found. Any other id may be made up.
func (a *Account) checkedChat(ctx context.Context, id string) (mirror.Chat, error) {
	number, err := a.mirror.Meta(ctx, checkedNote+id)
	if err != nil || number == "" || a.filters.visible().Hides(id) {
		return mirror.Chat{}, cmp.Or[error](err, errNoChat)
	}
	return mirror.Chat{ID: id, Name: number, Number: number}, nil
}

// readFailure is the error of a call that changes nothing, so it is never uncertain.
func (a *Account) readFailure(err error) error {
	if failure := a.delivery().Refusal(err); failure != nil {
		return failure
	}
	if refusal, ok := errors.AsType[*signalcli.RPCError](err); ok {
		return fault.New(fault.Upstream, "signal-cli failed: %.300s. Try again later.", refusal.Message)
	}
	return fault.New(fault.Upstream, "signal-cli gave no answer. Try again later.")
}
