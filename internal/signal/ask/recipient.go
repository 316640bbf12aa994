package ask

import (
	"cmp"
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

var uuidForm = text.LazyRegexp(`^` + signalcli.UUIDPattern + `$`)

func parseAddress(content string) (string, error) {
	if id := strings.ToLower(strings.TrimSpace(content)); uuidForm().MatchString(id) {
		return id, nil
	}
	number, err := text.ParsePhone(content)
	if err != nil {
		return "", fault.Invalid("A recipient is one person: a phone number with its country code, or a UUID. Leave it out to reach the owner.")
	}
	return number, nil
}

// Recipient reads a number as people type it, or a uuid. Empty text is the owner.
// The caller decides whether agents may write to anybody else.
func (d *Desk) Recipient(ctx context.Context, text string) (Recipient, error) {
	if strings.TrimSpace(text) == "" {
		return d.options.person(ctx, d.mirror, d.options.owner())
	}
	id, err := parseAddress(text)
	if err != nil {
		return Recipient{}, err
	}
	return d.options.person(ctx, d.mirror, id)
}

func (o Options) owner() string { return strings.ToLower(cmp.Or(o.Owner, o.Number)) }

// person describes whoever has this number or uuid.
func (o Options) person(ctx context.Context, q querier, id string) (Recipient, error) {
	return first(ctx, q, func(r *Recipient) []any { return []any{&r.Chat, &r.Number, &r.Owner, &r.Self} },
		`SELECT chat, iif($1 LIKE '+%', $1, coalesce((SELECT alias FROM aliases WHERE person = chat AND alias LIKE '+%' ORDER BY at DESC LIMIT 1), '')),
			chat = coalesce((SELECT person FROM aliases WHERE alias = $2), $2), chat = coalesce((SELECT person FROM aliases WHERE alias = $3), $3)
		FROM (SELECT coalesce((SELECT person FROM aliases WHERE alias = $1), $1) AS chat)`, id, o.owner(), o.Number)
}

// addressee is the number on an existing daemon, as its users configured it, and otherwise the surer uuid.
func (o Options) addressee(r Recipient) signalcli.To {
	if o.Dedicated && r.Number != "" {
		return signalcli.To{Recipients: []string{r.Number}}
	}
	return signalcli.To{Recipients: []string{r.Chat}}
}
