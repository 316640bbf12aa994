package ask

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/delivery"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	sendTimeout = 45 * time.Second
	// sendGrace lets a send that is under way tell its timestamp, after its caller has gone.
	sendGrace = 3 * time.Second
)

func outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendTimeout)
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(sendGrace, cancel) })
	return sending, func() {
		stop()
		cancel()
	}
}

// post is one copy of a message of ours.
type post struct {
	id                     int64
	to                     Recipient
	session, request, text string
	styles                 []signalcli.TextStyle
	// caller is the [Caller.ID] of an agent that sends it.
	caller string
	// from is set if a hub sends it.
	from Place
}

// store comes before the send, so that no reply can be to a message that we know nothing of.
func (p *post) store(tx mirror.Tx) error {
	chat, err := chatOf(tx.Context(), tx, p.to.Chat)
	if err != nil {
		return err
	}
	err = tx.Exec(`INSERT INTO ask_chats (chat, owner, latest, session) VALUES ($1, $2, $3, $4) ON CONFLICT DO UPDATE
		SET latest = $3, owner = iif($4 = '', owner, $2), session = iif($4 = '', session, $4)`, chat, p.to.Owner, p.request, p.session)
	if err != nil {
		return err
	}
	p.id, err = value[int64](tx.Context(), tx, `INSERT INTO ask_posts (chat, session, tag, request, began, caller) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
		chat, p.session, text.FoldName(p.session), p.request, tx.Now(), p.caller)
	if err != nil {
		return err
	}
	return p.from.record(tx, &p.id, tx.Now())
}

// deliver sends a stored post, and repeats it once if the outcome is unknown.
// After any error but [fault.Uncertain], it reached nobody.
func (d *Desk) deliver(ctx context.Context, p post) (Receipt, error) {
	receipt, err := d.transmit(ctx, p)
	if !fault.Is(err, fault.Uncertain) || ctx.Err() != nil {
		return receipt, err
	}
	p.text = asRepeat(p.text)
	if d.mirror.Update(ctx, p.store) != nil {
		return receipt, err
	}
	if again, againErr := d.transmit(ctx, p); againErr == nil {
		return again, nil
	}
	return receipt, err
}

// transmit tries once, and records what happened, whoever still waits for it.
func (d *Desk) transmit(ctx context.Context, p post) (Receipt, error) {
	sending, cancel := outlast(ctx)
	defer cancel()
	ctx = context.WithoutCancel(ctx)
	sent, sendErr := d.sender.Send(sending, d.options.addressee(p.to), signalcli.Message{Text: p.text, TextStyles: p.styles, NotifySelf: p.to.Self})
	receipt, failure := Receipt{To: p.to, Shown: p.text}, d.judge(p.to, sent, sendErr)
	err := d.mirror.Update(ctx, func(tx mirror.Tx) error {
		if failure != nil && !fault.Is(failure, fault.Uncertain) {
			return tx.Exec(`DELETE FROM ask_posts WHERE id = $1`, p.id)
		}
		for _, result := range sent.Results {
			if err := tx.Learn(mirror.Address{UUID: result.RecipientAddress.UUID, Number: p.to.Number}); err != nil {
				return err
			}
		}
		// Even a failed send's timestamp is kept, since that copy may have arrived.
		if err := tx.Exec(`UPDATE ask_posts SET ts = $2 WHERE id = $1`, p.id, sent.Timestamp); err != nil || failure != nil {
			return err
		}
		return mirrorPost(tx, p, sent.Timestamp)
	})
	if failure != nil {
		return receipt, failure
	} else if err != nil {
		return receipt, fault.New(fault.Internal, "It was sent, but could not be recorded: %v. The user can run `wigwag doctor`.", err)
	}
	receipt.Sent = sent.Timestamp
	if known, err := d.options.person(ctx, d.mirror, p.to.Chat); err == nil {
		receipt.To.Chat = known.Chat
	}
	return receipt, nil
}

// mirrorPost puts it in the chat's history, since our own sends never echo.
func mirrorPost(tx mirror.Tx, p post, sent int64) error {
	timer, err := value[int](tx.Context(), tx, `SELECT timer FROM chats WHERE id = $1`, p.to.Chat)
	if err != nil {
		return err
	}
	return tx.Apply(mirror.Event{Kind: mirror.Posted, Chat: p.to.Chat, Sent: sent, Content: mirror.Content{Text: p.text}, TimerSeconds: timer})
}

var errUnsure = fault.New(fault.Uncertain, "signal-cli did not confirm the message, so it may or may not have arrived. "+
	"Do not send it again: see signal_health, and wait for a reply.")

// judge returns nil if a send to one person reached them.
func (d *Desk) judge(to Recipient, sent signalcli.Sent, err error) error {
	switch failure := (delivery.Judge{Label: d.options.Label, ExistingDaemon: d.options.Dedicated}).Failure(sent, err, to.Self); {
	case failure == nil:
		return nil
	case failure.Code == fault.Uncertain:
		return errUnsure
	default:
		return failure
	}
}
