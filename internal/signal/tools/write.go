package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// repeatable are the last arguments of every write.
type repeatable struct {
	Key string `json:"idempotency_key,omitempty" jsonschema:"a unique string; a repeat with it sends nothing and returns the first outcome"`
	onAccount
}

type writeArgs interface {
	accountArgs
	write() account.Write
}

// written is what every write returns.
type written struct {
	ID                string            `json:"id"`
	Chat              string            `json:"chat"`
	Reached           *int              `json:"reached,omitempty"`
	NotReached        []notReached      `json:"not_reached,omitempty"`
	NotReachedOmitted int               `json:"not_reached_omitted,omitempty"`
	Repeated          bool              `json:"repeated,omitempty"`
	Note              string            `json:"note,omitempty"`
	Errors            map[string]string `json:"errors,omitempty"`
}

type notReached struct {
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason"`
}

// declareWrite declares a tool that makes one write, and adds its own fields to the result.
func declareWrite[Args writeArgs, Result any](p *Provider, s spec, result func(written, account.Outcome) Result) *Tool {
	t := declareOnAccount(p, s, func(ctx context.Context, a *account.Account, args Args) (none Result, _ error) {
		w := args.write()
		if err := p.addWorkingDir(ctx, w); err != nil {
			return none, err
		}
		outcome, err := a.Write(ctx, w, approver{p, s, a})
		if err != nil {
			return none, err
		}
		return result(showOutcome(outcome), outcome), nil
	})
	t.write = func(raw []byte) (string, account.Write, error) {
		args, err := tool.Arguments[Args](t.Tool, raw)
		return args.labelName(), args.write(), err
	}
	return t
}

// addWorkingDir tells a write with files what their paths are relative to.
func (p *Provider) addWorkingDir(ctx context.Context, w account.Write) (err error) {
	if w.Attach != nil {
		w.Attach.WorkDir, err = p.WorkingDir(ctx)
	}
	return err
}

func showOutcome(o account.Outcome) written {
	shown := written{ID: o.Message, Chat: o.Chat, Repeated: o.Repeated}
	if o.Group || len(o.Missed) > 0 {
		shown.Reached = &o.Reached
	}
	if len(o.Missed) > 0 {
		shown.Note = "Do not send it again: those who were reached would get it twice. Tell the user who was missed."
		missed := each(o.Missed, func(m account.Miss) notReached { return notReached{m.ID, cutName(m.Name), m.Reason} })
		shown.NotReached = page.Leading(missed, page.MaxBytes/2)
		shown.NotReachedOmitted = len(missed) - len(shown.NotReached)
	}
	if o.NotRecorded != nil {
		shown.Errors = map[string]string{"record": string(o.NotRecorded.Code) + ": " + o.NotRecorded.Message}
	}
	return shown
}

// approver stands between a write's checks and its journal entry.
type approver struct {
	provider *Provider
	spec     spec
	account  *account.Account
}

func (a approver) Approve(ctx context.Context, plan *account.Plan) (account.Spend, error) {
	if err := checkPin(ctx, plan.Pin()); err != nil {
		return nil, err
	}
	if a.provider.ConfirmOwner {
		if toOwner, err := a.account.IsOwners(ctx, plan.Chat); err != nil || toOwner {
			return nil, err
		}
		a.provider.receive(ctx, a.account.Label)
		return a.provider.hold(ctx, a.account, plan.Pin(), describeWhole(plan))
	}
	if host := tool.HostIn(ctx); host != nil && a.provider.Elicit && a.spec.class == Administrative && host.CanConfirm() {
		return nil, host.Confirm(ctx, describe(plan, English).String(), plan.Pin())
	}
	return nil, nil
}
