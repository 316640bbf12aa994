package account

import (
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
	// maxChecked is the most numbers that one call of Check takes.
	maxChecked = 3
	// lookupTimeout bounds asking Signal about numbers.
	lookupTimeout = 45 * time.Second
)

// Checked says whether a number is on Signal.
type Checked struct {
	Number   string
	OnSignal bool
	// Chat is the id by which to write to the person. It is empty if their UUID is unknown.
	Chat string
}

// Check asks Signal whether numbers are on it. A person whom the filters hide reads as not on Signal.
func (a *Account) Check(ctx context.Context, typed []string) ([]Checked, error) {
	numbers, err := parseDistinctNumbers(typed)
	if err != nil {
		return nil, err
	}
	statuses, err := a.userStatuses(ctx, numbers...)
	if err != nil {
		return nil, err
	}
	results := make([]Checked, len(numbers))
	for i, number := range numbers {
		at := slices.IndexFunc(statuses, func(s signalcli.UserStatus) bool { return s.Recipient == number || s.Number == number })
		if at < 0 {
			return nil, fault.New(fault.Upstream, "signal-cli said nothing of one of the numbers. Try again.")
		}
		results[i], err = a.applyStatus(ctx, number, statuses[at])
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func parseDistinctNumbers(typed []string) ([]string, error) {
	if len(typed) == 0 || len(typed) > maxChecked {
		return nil, fault.Invalid("numbers takes 1 to %d phone numbers. Check more in further calls.", maxChecked)
	}
	var numbers []string
	for i, entry := range typed {
		number, err := text.ParsePhone(entry)
		if err != nil {
			return nil, fault.Invalid("numbers[%d]: %v.", i, err)
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// userStatuses asks Signal about numbers. That changes nothing, so its failure is never [fault.Uncertain].
func (a *Account) userStatuses(ctx context.Context, numbers ...string) ([]signalcli.UserStatus, error) {
	client, err := a.client()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	statuses, err := client.GetUserStatus(ctx, numbers...)
	if err == nil {
		return statuses, nil
	}
	if failure := a.deliveryJudge().Refusal(err); failure != nil {
		return nil, failure
	}
	if refusal, ok := errors.AsType[*signalcli.RPCError](err); ok {
		return nil, fault.New(fault.Upstream, "signal-cli failed: %.300s. Try again later.", refusal.Message)
	}
	return nil, fault.New(fault.Upstream, "signal-cli gave no answer. Try again later.")
}

// applyStatus turns Signal's answer about a number into what an agent may learn, and remembers a stranger that it found.
func (a *Account) applyStatus(ctx context.Context, number string, status signalcli.UserStatus) (Checked, error) {
	result := Checked{Number: a.Conceal(number)}
	if !status.IsRegistered {
		return result, nil
	}
	id := strings.ToLower(status.UUID)
	if id == "" {
		// Signal may withhold the UUID of somebody whom the filters hide, so the mirror is read unfiltered.
		person, err := a.mirror.Reader(mirror.Filter{}).Person(ctx, number)
		if err != nil {
			return Checked{}, err
		}
		id = person.ID
	}
	if a.filters.visible().Hides(id) {
		return result, nil
	}
	result.OnSignal = true
	if !personID().MatchString(id) {
		return result, nil
	}
	result.Chat = id
	return result, a.rememberIfStranger(ctx, id, number)
}

// checkedKey, followed by a UUID, is the key in the mirror's meta table of a checked stranger's number.
const checkedKey = "checked:"

// rememberIfStranger lets agents write to somebody who has no chat yet, without making them a contact.
func (a *Account) rememberIfStranger(ctx context.Context, id, number string) error {
	_, err := a.Reader().Chat(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return a.mirror.SetMeta(ctx, checkedKey+id, number)
	}
	return err
}

// chatWithCheckedStranger returns an empty chat with somebody whom [Account.Check] found.
// Any other unknown id is refused, since an agent may have made it up.
func (a *Account) chatWithCheckedStranger(ctx context.Context, id string) (mirror.Chat, error) {
	number, err := a.mirror.Meta(ctx, checkedKey+id)
	if err != nil {
		return mirror.Chat{}, err
	}
	if number == "" || a.filters.visible().Hides(id) {
		return mirror.Chat{}, errNoChat
	}
	return mirror.Chat{ID: id, Name: number, Number: number}, nil
}
