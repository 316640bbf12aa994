package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

// signalAsker writes to the owner alone, so no chat filter or confirmation applies.
type signalAsker struct {
	*asking
	session string
}

// presenceInterval is how soon a wait on Signal notices /back. An answer ends it at once.
const presenceInterval = 2 * time.Second

func (a signalAsker) Notify(ctx context.Context, text string) error {
	_, err := a.Asks.Notify(ctx, ask.Notification{Session: a.session, Text: text})
	return err
}

func (a signalAsker) Open(ctx context.Context, r request.Spec) (string, error) {
	status, err := a.Receive(ctx)
	if err != nil {
		return "", err
	}
	if status.Service != receiver.Running && status.Service != receiver.Starting {
		return "", fault.New(fault.Upstream, "Nothing was asked, since no answer could come back. %s", cmp.Or(status.Hint, "Run `wigwag doctor`."))
	}
	opened, err := a.Asks.Open(ctx, ask.Draft{Spec: r, Session: a.session})
	if opened.ID != "" && fault.Is(err, fault.Uncertain) { // it may be on the phone, so an answer may come
		return opened.ID, nil
	}
	return opened.ID, err
}

func (a signalAsker) Wait(ctx context.Context, id string) (request.Outcome, error) {
	r, err := a.Asks.Wait(ctx, id, presenceInterval)
	outcome := request.Outcome{Status: r.Status, Answer: r.Answer}
	for _, comment := range r.Comments {
		outcome.Comments = append(outcome.Comments, comment.Body)
	}
	return outcome, err
}

func (a signalAsker) Cancel(ctx context.Context, id string) error {
	_, err := a.Asks.Cancel(ctx, id)
	return err
}

func (a signalAsker) Presence(ctx context.Context) (request.Presence, error) {
	said, err := a.Asks.Away(ctx)
	if err != nil || said.At == 0 {
		return request.Presence{}, err
	}
	return request.Presence{Away: said.On, Since: time.UnixMilli(said.At).UTC()}, nil
}
