package ask

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// bridgeKept is how long the owner's words are still taken for a bridge that has stopped.
const bridgeKept = 14 * 24 * time.Hour

// ErrUnfit is a hub's text that is too long for Signal, or could pass for wigwag's own.
var ErrUnfit = errors.New("it cannot be shown on Signal")

// Place is a chat of a hub and, if it matters, a message in it.
type Place struct{ Chat, Message string }

// Relay is a hub's message on its way to the owner.
type Relay struct {
	From   Place
	Text   string
	Styles []signalcli.TextStyle
	// Repeat says that an earlier copy may have arrived.
	Repeat bool
}

// Attach has the settler keep the owner's words for this owner of a hub. It returns a lasting name for the label.
func (d *Desk) Attach(ctx context.Context, hubOwner string) (name string, err error) {
	err = d.mirror.Update(ctx, func(tx mirror.Tx) error {
		// What was said to one owner's agents must not reach another's.
		if err := tx.Erase(`DELETE FROM ask_words WHERE EXISTS (SELECT 1 FROM ask_bridge WHERE owner <> $1)`, hubOwner); err != nil {
			return err
		}
		name, err = value[string](ctx, tx, `INSERT INTO ask_bridge VALUES (1, $1, $2, $3) ON CONFLICT DO UPDATE SET owner = $2, seen = $3 RETURNING name`,
			rand.Text(), hubOwner, tx.Now())
		return err
	})
	return name, err
}

// AttachedAs returns the name that [Desk.Attach] gave, if it ever did.
func (d *Desk) AttachedAs(ctx context.Context) (string, error) {
	return value[string](ctx, d.mirror, `SELECT name FROM ask_bridge`)
}

// SessionOf makes any name fit to stand between a header's brackets.
func SessionOf(name string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		switch looks := skeleton(string(r)); {
		case strings.Contains(looks, "["):
			return '('
		case strings.Contains(looks, "]"):
			return ')'
		}
		return r
	}, text.RevealLine(name)))
	if len(runes) > MaxSession {
		runes = append(runes[:MaxSession-1], '…')
	}
	return text.RevealLine(string(runes))
}

// CheckRelayed fails with [ErrUnfit] if a hub's text could pass for wigwag's, or for the owner's verdict.
func (d *Desk) CheckRelayed(ctx context.Context, texts ...string) error {
	err := d.CheckText(ctx, "", texts...)
	if fault.Is(err, fault.InvalidArgument) {
		return ErrUnfit
	}
	return err
}

// Relay tries once to send text that has passed [Desk.CheckRelayed]. A quote of it leads back to where it is from.
func (d *Desk) Relay(ctx context.Context, r Relay) error {
	owner, err := d.Recipient(ctx, "")
	if err != nil {
		return err
	}
	p := post{to: owner, text: r.Text, styles: r.Styles, from: r.From}
	if r.Repeat {
		p.text = asRepeat(p.text)
	}
	if err := d.mirror.Update(ctx, p.store); err != nil {
		return err
	}
	_, err = d.transmit(ctx, p)
	return err
}

// Announce is [Desk.Relay] for a line in wigwag's own voice.
func (d *Desk) Announce(ctx context.Context, from Place, line string) error {
	return d.Relay(ctx, Relay{From: from, Text: mark + line})
}

// Forward tries once to send the hub's request whose id is draft.Ref. One that is here already is sent again, under the same code.
func (d *Desk) Forward(ctx context.Context, from Place, draft Draft) error {
	draft.Origin, draft.from = FromHub, from
	if _, err := draft.clean(); err != nil {
		return ErrUnfit
	}
	if err := d.CheckRelayed(ctx, append([]string{draft.Session, draft.Text, draft.Context}, draft.Options...)...); err != nil {
		return err
	}
	_, err := d.open(ctx, draft, func(tx mirror.Tx) (record, bool, error) {
		r, err := newest(ctx, tx, `ref = $1 AND origin = $2 AND NOT concluded`, draft.Ref, FromHub)
		return r, r.status == request.Pending, err
	})
	if errors.Is(err, errTooMany) {
		return ErrUnfit
	}
	return err
}

// Forwarded is a hub's request that awaits [Desk.Conclude].
type Forwarded struct {
	ID, Ref string
	// Sent says that a copy has left. Decided says that the owner has given their verdict here.
	Sent, Decided bool
}

// Forwarded lists them, oldest first. It reads no verdict, so an approval stays revocable.
func (d *Desk) Forwarded(ctx context.Context) ([]Forwarded, error) {
	return all(ctx, d.mirror, func(f *Forwarded) []any { return []any{&f.ID, &f.Ref, &f.Sent, &f.Decided} },
		`SELECT id, ref, EXISTS (SELECT 1 FROM ask_posts WHERE request = r.id AND ts <> 0), `+shownStatus+` IN ('approved', 'declined', 'answered')
		FROM ask_requests r WHERE origin = 'hub' AND concluded = 0 ORDER BY rowid`)
}

// Reason is what the owner wrote in declining, if it was more than a no.
func (d *Desk) Reason(ctx context.Context, r Request) (string, error) {
	body, err := value[string](ctx, d.mirror, `SELECT body FROM ask_replies y JOIN ask_requests r ON r.id = y.request
		WHERE r.id = $1 AND status = 'declined' AND comment AND first_ts = settled_by AND coalesce(gone_at > $2, 1) ORDER BY y.id DESC LIMIT 1`, r.ID, d.options.goneBy())
	return withoutCode(body, r.Code), err
}

// record notes that a post, or with none the owner's words, crossed the bridge.
func (p Place) record(tx mirror.Tx, post *int64, at int64) error {
	if p.Chat == "" {
		return nil
	}
	return tx.Exec(`INSERT INTO ask_crossings VALUES ($1, $2, $3, $4)`, post, p.Chat, p.Message, at)
}

// Reopen undoes a verdict that the hub refused, and tells the owner why.
func (d *Desk) Reopen(ctx context.Context, id, why string) error {
	return d.mirror.Update(ctx, func(tx mirror.Tx) error {
		r, err := d.find(ctx, tx, id)
		if err != nil || r.origin != FromHub || r.concluded {
			return err
		}
		r.standing = standing{status: request.Pending, objected: r.objected}
		return errors.Join(r.save(tx), say("%s is open again: %s. Answer it anew.", r.name(), why).queue(tx, r.chat))
	})
}
