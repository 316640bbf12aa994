package tools

// This file has what the tools of the toolset asks share. Their rules are in [account.Asker].

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// previewLength is how many characters of a sent message its result repeats.
const previewLength = 120

// addressArgs are the last arguments of every tool that writes to the owner.
type addressArgs struct {
	Recipient string `json:"recipient,omitempty" jsonschema:"a number; omit for your owner"`
	Session   string `json:"session_id,omitempty" jsonschema:"names you; made if omitted"`
	onAccount
}

func (args addressArgs) addressing() account.Addressing {
	return account.Addressing{Recipient: args.Recipient, Session: args.Session}
}

// sentResult is what each of those tools returns.
type sentResult struct {
	OK        bool   `json:"ok"`
	Recipient string `json:"recipient"`
	Sender    string `json:"sender,omitempty"`
	SentAt    string `json:"sent_at"`
	Timestamp int64  `json:"signal_timestamp"`
	Preview   string `json:"preview"`
	Session   string `json:"session_id"`
}

func showReceipt(a *account.Account, receipt ask.Receipt, session string) sentResult {
	return sentResult{
		OK:        true,
		Recipient: a.Show(receipt.To),
		Sender:    a.Label.DedicatedNumber(),
		SentAt:    inbox.ShowTime(receipt.Sent),
		Timestamp: receipt.Sent,
		Preview:   text.Cut(receipt.Shown, previewLength),
		Session:   session,
	}
}

// declareAsk declares a tool of the toolset asks. It runs on one account, while that account's replies are received.
func declareAsk[Args accountArgs, Result any](p *Provider, s spec, run func(context.Context, account.Asker, Args) (Result, error)) *Tool {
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
		asker, err := p.asker(ctx, a)
		if err != nil {
			return none, err
		}
		result, err := run(ctx, asker, args)
		return result, showHeld(ctx, a, err)
	})
}

func (p *Provider) asker(ctx context.Context, a *account.Account) (account.Asker, error) {
	self, err := p.identifyCaller(ctx)
	if err != nil {
		return account.Asker{}, err
	}
	return account.Asker{Account: a, Caller: self, HoldWait: p.HoldWait, HoldFits: fitsInPage(a, 0)}, nil
}

// askPolicy gathers the settings that say whom one call may write to.
func (p *Provider) askPolicy(a *account.Account) (account.AskPolicy, error) {
	policy := account.AskPolicy{
		MessageSendIsOn: p.Selection.allows(p.messageSend(), a.Label),
		OwnerOnly:       p.AskOwnerOnly,
		ConfirmOwner:    p.ConfirmOwner,
		Describe:        func(draft ask.Draft) string { return describeDraft(a, draft) },
	}
	if p.GuardAsk == nil {
		return policy, nil
	}
	ownerOnly, err := p.GuardAsk(a.Label)
	if err != nil {
		return account.AskPolicy{}, err
	}
	policy.OwnerOnly = policy.OwnerOnly || ownerOnly
	return policy, nil
}

// receive makes sure that something receives the label's replies, where that falls to this process.
func (p *Provider) receive(ctx context.Context, l label.Label) {
	if p.Receive != nil {
		p.Receive(ctx, l)
	}
}

// withReceiveProblem adds to advice on waiting why no reply can arrive, if none can.
func withReceiveProblem(ctx context.Context, l label.Label, advice string) string {
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		return advice // signal_health reports this.
	}
	if status.Receiving {
		return advice
	}
	return strings.TrimSpace(advice + " No reply can arrive for now. " + status.Hint)
}

// requiredText tidies the argument called name, and refuses it if it is blank.
func requiredText(name, given string) (string, error) {
	tidied := request.Tidy(given)
	if tidied == "" {
		return "", fault.Invalid("%s is blank. Give it some text.", name)
	}
	return tidied, nil
}
