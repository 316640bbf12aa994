package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

const (
	// gatherFor is how long a message waits for others. A request does not wait.
	gatherFor = time.Second
	// After sendBurst messages, one leaves every sendEvery.
	// That pace is a guess, and no measured limit of Signal's.
	sendBurst, sendEvery = 10, 3 * time.Second
)

// outbound carries the hub's messages and requests to the phone. It is for one goroutine.
type outbound struct {
	*Bridge
	pace *rate.Limiter
	// started says that the requests from before this run have been queued.
	started bool
	// pairing is the [PairedPhone.Pairing] for which that was done.
	pairing string
	// queue holds what is still to send of the owner's sequence, up to readUpTo.
	queue    []*batch
	readUpTo int64
	// askedEarly has the requests that were tried before their turn, by their message's id. It is true for those that got through.
	askedEarly map[string]bool
}

func (b *Bridge) newOutbound() *outbound {
	return &outbound{Bridge: b, pace: rate.NewLimiter(rate.Every(sendEvery), sendBurst), askedEarly: map[string]bool{}}
}

// flush sends everything past the cursor. After an error, the next call goes on with the same queue.
func (o *outbound) flush(ctx context.Context) error {
	for {
		if err := o.sendQueue(ctx); err != nil {
			return err
		}
		if err := o.catchUp(ctx); err != nil {
			return err
		}
		messages, upTo, err := o.readBurst(ctx)
		if err != nil {
			return err
		}
		if upTo == 0 {
			return nil // The cursor is at the end.
		}
		o.queue, err = o.gather(ctx, messages)
		if err != nil {
			return err
		}
		o.readUpTo = upTo
	}
}

// catchUp sends the earlier requests, at the start of a run and to each account that is newly paired. The queue must be empty.
func (o *outbound) catchUp(ctx context.Context) (err error) {
	var pairing string
	if phone, pairs := o.phone.(PairedPhone); pairs {
		pairing, err = phone.Pairing(ctx)
		if err != nil {
			return err
		}
	}
	if o.started && pairing == o.pairing {
		return nil
	}
	if err := o.queueUnsentRequests(ctx); err != nil {
		return err
	}
	o.started, o.pairing = true, pairing
	return o.sendQueue(ctx)
}

// sendQueue empties the queue. The cursor moves only after a send, so a crash
// between the two repeats a message, and never loses one.
func (o *outbound) sendQueue(ctx context.Context) error {
	for len(o.queue) > 0 {
		if err := o.sendWithRetries(ctx, o.queue[0]); err != nil {
			return err
		}
		o.queue = o.queue[1:]
		if len(o.queue) > 0 {
			if err := o.advance(ctx, min(o.readUpTo, o.queue[0].first.Seq-1)); err != nil {
				return err
			}
		}
	}
	if o.readUpTo == 0 {
		return nil
	}
	if err := o.advance(ctx, o.readUpTo); err != nil {
		return err
	}
	o.readUpTo = 0
	return nil
}

// advance moves the cursor even while the bridge is stopping, so that a clean stop repeats nothing.
func (o *outbound) advance(ctx context.Context, seq int64) error {
	return o.hub.Advance(context.WithoutCancel(ctx), seq)
}

// queueUnsentRequests queues the pending requests that lie behind the cursor
// and are not on the phone, such as those from before the bridge's first start.
func (o *outbound) queueUnsentRequests(ctx context.Context) error {
	onPhone, err := o.phone.OpenRequests(ctx)
	if err != nil {
		return err
	}
	sent := map[string]bool{}
	for _, open := range onPhone {
		if open.Sent {
			sent[open.ID] = true
		}
	}
	earlier, err := o.hub.EarlierRequests(ctx)
	if err != nil {
		return err
	}
	unsent := slices.DeleteFunc(earlier, func(message hub.Outgoing) bool {
		return message.Request == nil || sent[message.Request.ID]
	})
	o.queue, err = o.gather(ctx, unsent)
	return err
}

// readBurst is [hub.Bridge.Outgoing], but lets a burst that has just begun go on for a moment.
func (o *outbound) readBurst(ctx context.Context) (messages []hub.Outgoing, upTo int64, err error) {
	messages, upTo, err = o.hub.Outgoing(ctx)
	if err != nil {
		return nil, 0, err
	}
	hasRequest := slices.ContainsFunc(messages, func(message hub.Outgoing) bool { return message.Request != nil })
	if len(messages) == 0 || hasRequest {
		return messages, upTo, nil
	}
	wait := min(gatherFor, time.Until(messages[0].SentAt.Add(gatherFor)))
	if wait <= 0 {
		return messages, upTo, nil
	}
	if !loop.Sleep(ctx, wait) {
		return nil, 0, ctx.Err()
	}
	return o.hub.Outgoing(ctx)
}

func (o *outbound) gather(ctx context.Context, messages []hub.Outgoing) ([]*batch, error) {
	canShow := func(text string) (bool, error) {
		err := o.phone.CheckText(ctx, text)
		if errors.Is(err, ErrCannotShow) {
			return false, nil
		}
		return err == nil, err
	}
	whyNotCarried := func(file attachment.File) (string, error) { return o.whyNotCarried(ctx, file) }
	return gatherer{partLength: o.channel.PartLength, safeName: o.phone.SafeName, canShow: canShow, whyNotCarried: whyNotCarried}.gather(messages)
}

// send tries once. If the phone cannot show the batch, it sends a placeholder.
func (o *outbound) send(ctx context.Context, next *batch) error {
	var err error
	switch {
	case next.isRequest():
		err = o.askInTurn(ctx, next)
	case next.cannotShow:
		err = ErrCannotShow
	case len(next.leftOut) > 0:
		err = o.announceLeftOut(ctx, next)
	case len(next.files) > 0:
		err = o.sendWhileAsking(ctx, next)
	default:
		err = o.sendMessage(ctx, next)
	}
	if errors.Is(err, ErrCannotShow) {
		return o.sendPlaceholder(ctx, next, "cannot be shown here")
	}
	return err
}

func (o *outbound) sendMessage(ctx context.Context, next *batch) error {
	files, err := o.openFiles(ctx, next.files)
	if err != nil {
		return err
	}
	return o.phone.Send(ctx, Message{Origin: next.origin, Text: next.text, Files: files, Repeat: next.repeat})
}

// ask puts a request on the phone, unless it was settled or deleted while it waited.
func (o *outbound) ask(ctx context.Context, next *batch) error {
	current, err := o.hub.Request(ctx, next.first.Request.ID)
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if current.Status != request.Pending {
		return nil
	}
	asker, err := o.hub.Agent(ctx, current.AgentID)
	if fault.Is(err, fault.NotFound) {
		return nil // Removing an agent cancels its requests.
	}
	if err != nil {
		return err
	}
	spec := current.Spec()
	spec.LongAction = true // The hub has checked its length. What fits on the phone is for the phone to say.
	// Zero would stand for the default expiry. More than the limit is left only after the clock was set back.
	spec.Expiry = min(max(time.Until(current.ExpiresAt), time.Millisecond), request.MaxExpiry)
	// The request may be settled elsewhere while it is being sent, before the phone lists it as open.
	// The hub's wake-up for that would find nothing to conclude, so settling is woken again after the send.
	defer loop.Nudge(o.phoneChanged)
	return o.phone.Ask(ctx, Request{ID: current.ID, Origin: next.origin, Author: next.author, Spec: spec, TakesCommands: hasRunner(asker)})
}

// sendPlaceholder sends a line that points to the web app, in place of a batch or, if it has any, of its files.
// problem completes the sentence "A message from Scout …".
func (o *outbound) sendPlaceholder(ctx context.Context, skipped *batch, problem string) error {
	what, origin := "A message", skipped.origin
	if skipped.isRequest() {
		// It has no origin, so that a yes to a request that was never shown cannot reach its agent.
		what, origin = "A request", Origin{}
	}
	if len(skipped.files) > 0 {
		what = o.describeFiles(ctx, skipped.files)
	}
	line := fmt.Sprintf("%s from %s %s. Open it in the web app.", what, o.nameInNotice(ctx, skipped.author), problem)
	return o.phone.Announce(ctx, origin, line)
}

// nameInNotice makes a name that has been through [Sender.SafeName] fit for a line in wigwag's own voice.
func (b *Bridge) nameInNotice(ctx context.Context, safeName string) string {
	name := "[" + safeName + "]"
	if b.phone.CheckText(ctx, name) != nil {
		return "an agent"
	}
	return name
}
