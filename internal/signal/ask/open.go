package ask

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// MaxPending is the most requests that can be pending on a label.
const MaxPending = 200

var errTooMany = fault.New(fault.RateLimited, "%d requests are pending, which is the limit. Wait for answers, or cancel some.", MaxPending)

// Notify sends "[session] text".
func (d *Desk) Notify(ctx context.Context, n Note) (Receipt, error) {
	n, err := n.clean()
	if err != nil {
		return Receipt{}, err
	}
	if err := d.admit(ctx, &n); err != nil {
		return Receipt{}, err
	}
	p := post{to: n.To, session: n.Session, text: n.shown(), caller: d.caller.ID}
	err = d.mirror.Update(ctx, func(tx mirror.Tx) error {
		if err := n.spend(tx); err != nil {
			return err
		}
		return p.store(tx)
	})
	if err != nil {
		return Receipt{}, err
	}
	return d.deliver(ctx, p)
}

func (n Note) spend(tx mirror.Tx) error {
	if n.Spend == nil {
		return nil
	}
	return n.Spend(tx)
}

// admit fills in a note's recipient, and checks all the text that goes with it.
func (d *Desk) admit(ctx context.Context, n *Note, more ...string) (err error) {
	if n.To, err = d.Recipient(ctx, n.To.Chat); err != nil {
		return err
	}
	if d.options.Filter.Hides(n.To.Chat) {
		return fault.New(fault.Forbidden, "The chat filters do not let agents write there, so nothing was sent. Only the user can change that.")
	}
	return d.CheckText(ctx, n.To.Chat, append(more, n.Session, n.Text)...)
}

// Open stores a request and sends it. If no send was confirmed but one may have
// arrived, it returns the pending request beside an uncertain fault. It leaves comments to a read.
func (d *Desk) Open(ctx context.Context, draft Draft) (Request, error) {
	return d.open(ctx, draft, func(mirror.Tx) (record, bool, error) { return record{}, false, nil })
}

// open lets find name a request to use in place of a new one, and say whether to send that again.
func (d *Desk) open(ctx context.Context, draft Draft, find func(mirror.Tx) (found record, resend bool, err error)) (Request, error) {
	draft, err := draft.clean()
	if err != nil {
		return Request{}, err
	}
	if err := d.admit(ctx, &draft.Note, append([]string{draft.Context}, draft.Options...)...); err != nil {
		return Request{}, err
	}
	var r record
	var p post
	var resend bool
	err = d.mirror.Update(ctx, func(tx mirror.Tx) (err error) {
		if r, resend, err = find(tx); err != nil || r.id != "" && !resend {
			return err
		}
		if r.id == "" {
			if r, err = insert(tx, draft, d.caller.ID); err != nil {
				return err
			}
		}
		if p = (post{to: draft.To, session: draft.Session, request: r.id, text: compose(draft, r.code), from: draft.from, caller: d.caller.ID}); resend {
			p.text = asRepeat(p.text)
		}
		return p.store(tx)
	})
	if err != nil {
		return Request{}, err
	} else if p.id == 0 {
		return d.read(ctx, r.id, never)
	}
	send := d.deliver
	if draft.from.Chat != "" { // the bridge does its own repeating
		send = d.transmit
	}
	receipt, sendErr := send(ctx, p)
	ctx = context.WithoutCancel(ctx)
	if sendErr != nil && !fault.Is(sendErr, fault.Uncertain) {
		return Request{}, errors.Join(sendErr, d.mirror.Update(ctx, func(tx mirror.Tx) error {
			return tx.Erase(`DELETE FROM ask_requests WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM ask_posts WHERE request = $1)`, r.id)
		}))
	}
	opened, err := d.read(ctx, r.id, never)
	if opened.Receipt = receipt; err != nil {
		return Request{}, err
	}
	return opened, sendErr
}

func insert(tx mirror.Tx, d Draft, asker string) (r record, err error) {
	if pending, err := value[int](tx.Context(), tx, `SELECT count(*) FROM ask_requests WHERE status = 'pending'`); err != nil {
		return r, err
	} else if pending >= MaxPending {
		return r, errTooMany
	}
	if err := d.spend(tx); err != nil {
		return r, err
	}
	r.id = "req_" + strings.ToLower(rand.Text()[:16])
	if r.chat, err = chatOf(tx.Context(), tx, d.To.Chat); err != nil {
		return r, err
	}
	for stored := false; !stored && err == nil; { // again only if the code was used before
		r.code = newCode()
		stored, err = value[bool](tx.Context(), tx, `INSERT INTO ask_requests (id, code, chat, to_owner, session, kind, origin, ref, options, opened, expires, asker, status)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending') ON CONFLICT DO NOTHING RETURNING 1`,
			r.id, r.code, r.chat, d.To.Owner, d.Session, d.Kind, d.Origin, d.Ref, jsonOf(d.Options), tx.Now(), tx.Now()+d.Expiry.Milliseconds(), asker)
	}
	return r, err
}

// Cancel withdraws a pending request, or an approval that its asker has not read or spent.
// It returns any other as it is, and leaves comments to a read.
func (d *Desk) Cancel(ctx context.Context, id string) (Request, error) {
	err := d.mirror.Update(ctx, func(tx mirror.Tx) error {
		r, err := d.find(ctx, tx, id)
		if err != nil || r.status != request.Pending && !r.revocable() {
			return err
		}
		return r.end(tx, request.Cancelled, "was cancelled, and needs no answer")
	})
	if err != nil {
		return Request{}, err
	}
	return d.read(ctx, id, never)
}

// Conclude gives a hub's request the hub's final status, and tells the owner. elsewhere says that the answer that counts was not given on Signal.
func (d *Desk) Conclude(ctx context.Context, id string, status request.Status, elsewhere bool) error {
	return d.mirror.Update(ctx, func(tx mirror.Tx) error {
		r, err := d.find(ctx, tx, id)
		if err != nil || r.concluded {
			return err
		} else if r.origin != FromHub || status == request.Pending {
			return fault.Invalid("Only a hub's request can be concluded, and only once the hub has settled it.")
		}
		if err := tx.Exec(`UPDATE ask_requests SET status = $2, settled = $3, taken = 1, concluded = 1 WHERE id = $1`, r.id, status, tx.Now()); err != nil || !r.toOwner {
			return err
		}
		if elsewhere {
			return say("%s was %s elsewhere. An answer here changes nothing.", r.name(), status).queue(tx, r.chat)
		}
		return say("%s is %s.", r.name(), status).queue(tx, r.chat)
	})
}
