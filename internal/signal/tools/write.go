package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// This file has what all tools that write to a chat have in common.

// commonWriteArgs are the last arguments of every write.
type commonWriteArgs struct {
	Key string `json:"idempotency_key,omitempty" jsonschema:"a unique string; a repeat with it sends nothing and returns the first outcome"`
	onAccount
}

// writeArgs are the arguments of a tool that writes.
type writeArgs interface {
	accountArgs
	write() account.Write
}

// writeResult is what every write returns.
type writeResult struct {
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
	// Messages are those that the person missed, if the write was several.
	Messages []string `json:"messages,omitempty"`
}

// declareWrite declares a tool that makes the write which its arguments describe.
// result adds the tool's own fields to those that every write returns.
func declareWrite[Args writeArgs, Result any](p *Provider, s spec, result func(writeResult, account.Outcome) Result) *Tool {
	t := declareOnAccount(p, s, func(ctx context.Context, a *account.Account, args Args) (none Result, _ error) {
		w := args.write()
		if err := p.addWorkingDir(ctx, w); err != nil {
			return none, err
		}
		outcome, err := a.Write(ctx, w, approver{provider: p, spec: s, account: a})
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

func showOutcome(o account.Outcome) writeResult {
	shown := writeResult{ID: o.Message, Chat: o.Chat, Repeated: o.Repeated}
	if o.Group || len(o.Missed) > 0 {
		shown.Reached = &o.Reached
	}
	if len(o.Missed) > 0 {
		shown.Note = "Do not send it again: those who were reached would get it twice. Tell the user who was missed."
		missed := each(o.Missed, func(m account.Miss) notReached { return notReached{m.ID, cutName(m.Name), m.Reason, m.Messages} })
		shown.NotReached = page.Leading(missed, page.MaxBytes/2)
		shown.NotReachedOmitted = len(missed) - len(shown.NotReached)
	}
	if o.NotRecorded != nil {
		shown.Errors = map[string]string{"record": showStepError(o.NotRecorded)}
	}
	return shown
}

// showStepError is an entry of errors, in a result that is otherwise a success.
func showStepError(failure *fault.Error) string {
	return string(failure.Code) + ": " + text.Cut(failure.Message, maxReason)
}

// approver is asked once a write has passed its checks, and before anything is sent.
type approver struct {
	provider *Provider
	spec     spec
	account  *account.Account
}

// Approve lets a write go ahead if it still matches its pin, and whoever the
// settings say must confirm it has done so.
func (a approver) Approve(ctx context.Context, plan *account.Plan) (account.Spend, error) {
	if err := checkPin(ctx, plan.Pin()); err != nil {
		return nil, err
	}
	if a.provider.ConfirmOwner {
		toOwner, err := a.account.IsOwners(ctx, plan.Chat)
		if err != nil {
			return nil, err
		}
		if toOwner {
			return nil, nil // A write to the owner needs no approval of theirs.
		}
		a.provider.receive(ctx, a.account.Label)
		return a.provider.hold(ctx, a.account, plan.Pin(), describeWhole(plan))
	}
	needsConfirmation := a.provider.Elicit && a.spec.class == Administrative
	host := tool.HostIn(ctx)
	if needsConfirmation && host != nil && host.CanConfirm() {
		return nil, host.Confirm(ctx, describe(plan, English).String(), plan.Pin())
	}
	return nil, nil
}
