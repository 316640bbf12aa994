package ask

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	tellRetry = 30 * time.Second
	// limitedRetry is longer, since trying again and again prolongs a rate limit.
	limitedRetry = 10 * time.Minute
	// noticeKept is how long a notice that cannot be sent is worth sending.
	noticeKept = 24 * time.Hour
)

// Tell sends what the owner is still to be told, in order. One that surely did not leave is tried again
// by a later [Settler.Work]; one that may have left, or that signal-cli will never take, is not. It is for the goroutine that calls Work.
func (c *Settler) SendNotices(ctx context.Context, m *mirror.Mirror, sender Sender) error {
	type row struct {
		notice
		id, at int64
		chat   string
	}
	d := New(m, sender, c.options)
	for ctx.Err() == nil {
		n, err := first(ctx, m, func(n *row) []any { return []any{&n.id, &n.chat, &n.line, &n.emoji, &n.target, &n.at} },
			`SELECT id, chat, line, emoji, target, at FROM ask_notices ORDER BY id LIMIT 1`)
		if err != nil || n.id == 0 {
			return err
		}
		if c.options.now() < n.at+noticeKept.Milliseconds() {
			err = d.tell(ctx, n.chat, n.notice)
		}
		if fault.Is(err, fault.RateLimited) {
			c.retryAt = c.options.now() + limitedRetry.Milliseconds()
			return err
		} else if err != nil && !fault.Is(err, fault.Uncertain) && !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.InvalidArgument) {
			c.retryAt = c.options.now() + tellRetry.Milliseconds()
			return err
		}
		err = m.Update(context.WithoutCancel(ctx), func(tx mirror.Tx) error { return tx.Exec(`DELETE FROM ask_notices WHERE id = $1`, n.id) })
		if err != nil {
			c.retryAt = c.options.now() + tellRetry.Milliseconds()
			return err
		}
	}
	return nil
}

func (d *Desk) tell(ctx context.Context, chat string, n notice) error {
	to, err := d.options.person(ctx, d.mirror, chat)
	if err != nil {
		return err
	}
	if n.emoji != "" {
		ctx, cancel := outlast(ctx)
		defer cancel()
		sent, err := d.sender.SendReaction(ctx, d.options.addressee(to),
			signalcli.React{Emoji: n.emoji, TargetAuthor: to.Chat, TargetTimestamp: n.target})
		return d.judge(to, sent, err)
	}
	p := post{to: to, text: n.line}
	if err := d.mirror.Update(ctx, p.store); err != nil {
		return err
	}
	_, err = d.transmit(ctx, p)
	return err
}

// notice is something to tell the owner: a line, or an emoji on their message.
type notice struct {
	line, emoji string
	target      int64
}

func (n notice) queue(tx mirror.Tx, chat string) error {
	if n == (notice{}) {
		return nil
	}
	return tx.Exec(`INSERT INTO ask_notices (chat, line, emoji, target, at) VALUES ($1, $2, $3, $4, $5)`, chat, n.line, n.emoji, n.target, tx.Now())
}
