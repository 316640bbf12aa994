package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

const previewLength = 120

// addressed are the last arguments of every tool that writes to the owner.
type addressed struct {
	Recipient string `json:"recipient,omitempty" jsonschema:"a number; omit for your owner"`
	Session   string `json:"session_id,omitempty" jsonschema:"names you; made if omitted"`
	onAccount
}

// delivered is what each of them returns.
type delivered struct {
	OK        bool   `json:"ok"`
	Recipient string `json:"recipient"`
	Sender    string `json:"sender,omitempty"`
	SentAt    string `json:"sent_at"`
	Timestamp int64  `json:"signal_timestamp"`
	Preview   string `json:"preview"`
	Session   string `json:"session_id"`
}

func showReceipt(a *account.Account, r ask.Receipt, session string) delivered {
	return delivered{true, a.Show(r.To), a.Label.DedicatedNumber(), inbox.ShowTime(r.Sent), r.Sent, cut(r.Shown, previewLength), session}
}

// declareAsk declares a tool of the toolset asks, which works on one label while its replies are received.
func declareAsk[Args accountArgs, Result any](p *Provider, s spec, run func(context.Context, *account.Account, Args) (Result, error)) *Tool {
	s.toolset = asksSet
	return declare(s, func(ctx context.Context, t *Tool, args Args) (none Result, _ error) {
		l, err := p.labelFor(t, args.labelName())
		if err != nil {
			return none, err
		}
		p.receive(ctx, l)
		a, err := account.OpenForAsking(ctx, l, p.Account)
		if err != nil {
			return none, err
		}
		defer a.Close()
		return run(ctx, a, args)
	})
}

func (p *Provider) receive(ctx context.Context, l label.Label) {
	if p.Receive != nil {
		p.Receive(ctx, l)
	}
}

// whyDeaf says why no reply can arrive, or nothing if one can.
func whyDeaf(ctx context.Context, l label.Label) string {
	status, err := receiver.Inspect(ctx, l)
	if err != nil || status.Receiving {
		return ""
	}
	return strings.TrimSpace("No reply can arrive for now. " + status.Hint)
}

// required returns the argument called name, trimmed.
func required(name, text string) (string, error) {
	if text = tidy(text); text == "" {
		return "", fault.Invalid("%s is blank. Give it some text.", name)
	}
	return text, nil
}

func tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

var errOnlyOwner = fault.New(fault.Forbidden, "On this account only the owner can be written to, since signal_message_send is off. Leave recipient out.")

// address completes a draft, if it may be sent. Under confirm=owner that can take the owner's approval.
func (p *Provider) address(ctx context.Context, a *account.Account, args addressed, draft *ask.Draft) (err error) {
	if draft.Session = strings.TrimSpace(args.Session); draft.Session == "" {
		if draft.Session, err = p.ownSession(ctx); err != nil {
			return err
		}
	}
	ownerOnly := p.AskOwnerOnly
	if p.GuardAsk != nil {
		guarded, err := p.GuardAsk(a.Label)
		if err != nil {
			return err
		}
		ownerOnly = ownerOnly || guarded
	}
	if draft.To, err = a.Person(ctx, args.Recipient); err != nil || draft.To.Owner {
		return err
	}
	if a.Label.Has(label.PersonalNumber) && !p.Selection.allows(p.messageSend(), a.Label) {
		return errOnlyOwner
	}
	if ownerOnly && !p.ConfirmOwner {
		return fault.New(fault.Forbidden, "Here this tool reaches only the owner. Leave recipient out, or write to somebody else with signal_message_send, if that is on.")
	}
	if draft.To, err = a.Admit(ctx, draft.To); err != nil || !p.ConfirmOwner {
		return err
	}
	// The number goes first, as the UUID may be learnt between two calls.
	facts := append([]string{a.Label.Name, cmp.Or(draft.To.Number, draft.To.Chat), draft.Session, string(draft.Kind), draft.Text, draft.Context}, draft.Options...)
	pin := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", facts)))
	draft.Spend, err = p.hold(ctx, a, pin, describeDraft(a, *draft))
	return err
}
