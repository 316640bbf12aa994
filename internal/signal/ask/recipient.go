package ask

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Recipient is a person to write to. The zero value is the owner.
type Recipient struct {
	// Chat is the id that chat filters compare. It is the number until Signal has told the uuid.
	Chat string
	// Number is empty if unknown.
	Number string
	// Owner says that the person is the owner, and Self that they are the account itself.
	Owner, Self bool
}

// Recipient looks up a number as people type it, or a uuid. An empty address is the owner.
// The caller decides whether agents may write to anybody else.
func (s *Service) Recipient(ctx context.Context, address string) (Recipient, error) {
	if strings.TrimSpace(address) == "" {
		return s.person(s.committed(ctx), s.options.owner())
	}
	address, err := parseAddress(address)
	if err != nil {
		return Recipient{}, err
	}
	return s.person(s.committed(ctx), address)
}

var uuidForm = text.LazyRegexp(`^` + signalcli.UUIDPattern + `$`)

// parseAddress returns a uuid in lower case, or a number in E.164 form.
func parseAddress(typed string) (string, error) {
	if uuid := strings.ToLower(strings.TrimSpace(typed)); uuidForm().MatchString(uuid) {
		return uuid, nil
	}
	number, err := text.ParsePhone(typed)
	if err != nil {
		return "", fault.Invalid("A recipient is one person: a phone number with its country code, or a UUID. Leave it out to reach the owner.")
	}
	return number, nil
}

// person describes whoever has this number or uuid.
func (s *Service) person(db store.Reader, address string) (Recipient, error) {
	person, err := db.Person(address, s.options.owner(), s.options.Address)
	return Recipient(person), err
}

// sendAddress is the number on an existing daemon, as its users configured it, and otherwise the uuid, which cannot change.
func (s *Service) sendAddress(to Recipient) signalcli.To {
	if s.options.Dedicated && to.Number != "" {
		return signalcli.To{Recipients: []string{to.Number}}
	}
	return signalcli.To{Recipients: []string{to.Chat}}
}

// admit looks up the recipient of an agent's message. It refuses a hidden chat, and texts that fail [Service.CheckText].
func (s *Service) admit(ctx context.Context, to Recipient, texts ...string) (Recipient, error) {
	to, err := s.Recipient(ctx, to.Chat)
	if err != nil {
		return Recipient{}, err
	}
	if s.options.Filter.Hides(to.Chat) {
		return Recipient{}, fault.New(fault.Forbidden, "The chat filters do not let agents write there, so nothing was sent. Only the user can change that.")
	}
	return to, s.CheckText(ctx, to.Chat, texts...)
}
