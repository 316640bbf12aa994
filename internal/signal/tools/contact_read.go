package tools

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

type contactArgs struct {
	Method  string   `json:"method"`
	Query   string   `json:"query,omitempty" jsonschema:"list: part of a name, number or username"`
	Numbers []string `json:"numbers,omitempty" jsonschema:"check: 1 to 3, with country code"`
	pagingArgs
	onAccount
}

var contactMethods = methods{"list": {"query", "limit", "cursor"}, "check": {"numbers"}}

// contactResult has the fields of both methods. A method leaves the other's list
// nil, and its own never, so that an empty one is still written.
type contactResult struct {
	Contacts []contact       `json:"contacts,omitzero"`
	Numbers  []checkedNumber `json:"numbers,omitzero"`
	Next     string          `json:"next,omitempty"`
	Note     string          `json:"note"`
}

type contact struct {
	Chat        string  `json:"chat"`
	Name        *string `json:"name" jsonschema:"nullable"`
	ProfileName string  `json:"profile_name,omitempty"`
	Number      string  `json:"number,omitempty"`
	Username    string  `json:"username,omitempty"`
	Blocked     bool    `json:"blocked,omitempty"`
}

type checkedNumber struct {
	Number   string `json:"number"`
	OnSignal bool   `json:"on_signal"`
	Chat     string `json:"chat,omitempty"`
}

func (p *Provider) contactRead() *Tool {
	return declareOnAccount(p, spec{
		name: "signal_contact_read", toolset: contactsSet, class: Read, methods: contactMethods.names(),
		title:       phrase{"Read Signal contacts", "Signal の連絡先を読む"},
		description: "Find a person's chat id. list: the user's Signal contacts. check: ask Signal whether phone numbers are registered.",
	}, readContacts)
}

// readContacts checks the arguments of signal_contact_read, and runs the method that they name.
func readContacts(ctx context.Context, a *account.Account, args contactArgs) (contactResult, error) {
	method := normalize(args.Method)
	given := map[string]bool{"query": args.Query != "", "numbers": args.Numbers != nil, "limit": args.Limit != nil, "cursor": args.Cursor != ""}
	if err := contactMethods.check(method, given); err != nil {
		return contactResult{}, err
	}
	if err := checkQuery(args.Query); err != nil {
		return contactResult{}, err
	}
	if method == "list" {
		return listContacts(ctx, a, args)
	}
	return checkNumbers(ctx, a, args.Numbers)
}

// checkNumbers asks Signal which of the phone numbers are registered.
func checkNumbers(ctx context.Context, a *account.Account, numbers []string) (contactResult, error) {
	checked, err := a.Check(ctx, numbers)
	return contactResult{
		Numbers: each(checked, func(c account.Checked) checkedNumber { return checkedNumber(c) }),
		Note:    "A number on Signal says nothing of whose it is. Make sure before you write to it.",
	}, err
}

func listContacts(ctx context.Context, a *account.Account, args contactArgs) (contactResult, error) {
	query := mirror.ContactQuery{Text: strings.TrimSpace(args.Query)}
	pager, err := args.pager(listLimit, a.Label.Name, "contacts", query.Text)
	if err != nil {
		return contactResult{}, err
	}
	query.Limit = pager.limit
	if pager.after != nil {
		query.After, err = contactAt(ctx, a, *pager.after)
		if err != nil {
			return contactResult{}, err
		}
	}
	contacts, more, err := a.Reader().Contacts(ctx, query)
	if err != nil {
		return contactResult{}, err
	}
	return pageOf(each(contacts, showContact), func(shown []contact) contactResult {
		result := contactResult{Contacts: shown, Note: untrustedNote}
		if n := len(shown); more || n < len(contacts) {
			result.Next = pager.cursor(contactPosition(contacts[n-1]))
		}
		return result
	}), nil
}

// maxCursorName is the most bytes of a name that a cursor carries.
const maxCursorName = 500

// contactPosition is what a cursor holds of a page's last contact.
func contactPosition(c mirror.Contact) position {
	if len(c.Name) > maxCursorName {
		return position{ID: c.ID, LongName: true}
	}
	return position{ID: c.ID, Name: c.Name}
}

// contactAt is the reverse of [contactPosition].
func contactAt(ctx context.Context, a *account.Account, p position) (*mirror.Contact, error) {
	if !p.LongName {
		return &mirror.Contact{ID: p.ID, Name: p.Name}, nil
	}
	person, err := a.Reader().Person(ctx, p.ID)
	if err != nil {
		return nil, err
	}
	return &mirror.Contact{ID: p.ID, Name: person.Name}, nil
}

func showContact(c mirror.Contact) contact {
	shown := contact{Chat: c.ID, Name: orNull(cutName(c.Name)), Number: c.Number, Username: cutName(c.Username), Blocked: c.Blocked}
	if c.ProfileName != c.Name {
		shown.ProfileName = cutName(c.ProfileName)
	}
	return shown
}
