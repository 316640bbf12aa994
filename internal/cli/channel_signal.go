package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// signalChannel is the [channel] through a Signal account; its methods are those of [request.Asker].
// It writes only to the owner, so no chat filter or confirmation applies.
type signalChannel struct {
	*askingAccount
	// session is whom each message says it is from.
	session string
}

func (s signalChannel) Notify(ctx context.Context, text string) error {
	status, _ := receiver.Inspect(ctx, s.label) // If that cannot be told, nothing is promised.
	_, err := s.asks.Notify(ctx, ask.Notification{Session: s.session, Text: text, NoReceiver: !hasReceiver(status)})
	return err
}

func hasReceiver(status receiver.Status) bool {
	return status.Service == receiver.Running || status.Service == receiver.Starting
}

// Open sends the request, unless nothing is receiving, since the answer would then be missed.
func (s signalChannel) Open(ctx context.Context, spec request.Spec) (string, error) {
	return s.open(ctx, ask.Draft{Spec: spec, Session: s.session})
}

func (s signalChannel) open(ctx context.Context, draft ask.Draft) (string, error) {
	status, err := s.startReceiving(ctx)
	if err != nil {
		return "", err
	}
	if !hasReceiver(status) {
		return "", fault.New(fault.Upstream, "Nothing was asked, since no answer could come back. %s", cmp.Or(status.Hint, "Run `wigwag doctor`."))
	}
	opened, err := s.asks.Open(ctx, draft)
	return opened.ID, err
}

func (s signalChannel) Wait(ctx context.Context, id string) (request.Outcome, error) {
	latest, err := s.asks.Wait(ctx, id, work.LongestWait)
	if err != nil {
		return request.Outcome{}, err
	}
	outcome := request.Outcome{Status: latest.Status, Answer: request.MarkCut(latest.Answer, latest.AnswerCut)}
	if latest.Unconfirmed {
		outcome.Unconfirmed = cmp.Or(latest.ResendCause.ForOwner, "Signal did not confirm the message.")
	}
	if latest.Status == request.Approved {
		outcome.Choice = latest.Option
	}
	for _, comment := range latest.Comments {
		outcome.Comments = append(outcome.Comments, comment.AsWords())
	}
	return outcome, nil
}

func (s signalChannel) Cancel(ctx context.Context, id string, why request.Withdrawal) error {
	_, err := s.asks.Withdraw(ctx, id, why)
	return err
}

func (s signalChannel) Presence(ctx context.Context) (request.Presence, error) {
	away, err := s.asks.Away(ctx)
	if err != nil {
		return request.Presence{}, err
	}
	if away.At == 0 {
		return request.Presence{}, nil // The owner has never written /away or /back.
	}
	return request.Presence{Away: away.On, Since: time.UnixMilli(away.At).UTC()}, nil
}
