package tools

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

const describePatience = 10 * time.Second

// Target says what a call would touch, for a host that asks its user first.
type Target struct {
	Resources []string `json:"resources"`
	Title     string   `json:"title"`
	Intent    string   `json:"intent,omitempty"`
	Words     Words    `json:"words"`
	// Description and Pin are left out where the call changes nothing, or would fail.
	Description *Description `json:"description,omitempty"`
	Pin         string       `json:"pin,omitempty"`
}

// Target describes a call and changes nothing. Its error is the chat filters' refusal.
func (p *Provider) Target(ctx context.Context, t *Tool, args json.RawMessage, language Language) (Target, error) {
	target := Target{Resources: []string{"*"}, Title: t.spec.title.in(language), Intent: t.spec.intent.in(language), Words: words[language]}
	if err := p.Account.Filters.Check(); err != nil {
		return target, err
	} else if t.download != nil {
		return p.downloadTarget(ctx, target, t, args, language)
	} else if t.write == nil {
		return target, nil
	}
	name, w, argsErr := t.write(args)
	l, labelErr := p.Home.Find(name)
	chat, chatErr := account.ParseChat(w.Chat)
	if argsErr != nil || labelErr != nil || chatErr != nil {
		return target, nil // running it says what is wrong
	}
	if err := p.Account.Filters.CheckWrite(chat); err != nil {
		return target, err
	}
	if w.Action == account.Send {
		target.Resources = []string{l.Name + "/" + chat}
	} else if id, err := account.ParseMessageID("id", w.Message); err == nil {
		target.Resources = []string{l.Name + "/" + chat + "/" + id.String()}
	}
	if w.Attach != nil {
		dirErr := p.addWorkingDir(ctx, w)
		request, err := w.Attach.Clean()
		if dirErr != nil || err != nil {
			target.Resources = []string{"*"}
			return target, nil
		}
		target.Resources = append(target.Resources, request.RealPaths()...)
		slices.Sort(target.Resources)
	}
	plan, err := planOn(ctx, p, l, func(ctx context.Context, a *account.Account) (*account.Plan, error) { return a.Plan(ctx, w) })
	if err == nil {
		target.Description, target.Pin = new(describe(plan, language)), plan.Pin()
	}
	return target, nil
}

// planOn opens l for as long as a description may take.
func planOn[Plan any](ctx context.Context, p *Provider, l label.Label, plan func(context.Context, *account.Account) (*Plan, error)) (*Plan, error) {
	ctx, cancel := context.WithTimeout(ctx, describePatience)
	defer cancel()
	a, err := account.Open(ctx, l, p.Account)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	return plan(ctx, a)
}

type pinKey struct{}

var errStale = fault.New(fault.Stale, "This call is no longer what was shown for approval, so nothing was done. Describe it again with `wigwag target`.")

// checkPin refuses a pinned call that would now do something else.
func checkPin(ctx context.Context, now string) error {
	if pin, pinned := ctx.Value(pinKey{}).(string); pinned && pin != now {
		return errStale
	}
	return nil
}

// CallPinned runs a call only while [Provider.Target] would give it this pin.
func (p *Provider) CallPinned(ctx context.Context, log *slog.Logger, t *Tool, args json.RawMessage, pin string) (json.RawMessage, *fault.Error) {
	if target, err := p.Target(ctx, t, args, English); err != nil || target.Pin != pin {
		return nil, errStale
	}
	// The write checks it again, on the very plan that it carries out.
	return t.Call(context.WithValue(ctx, pinKey{}, pin), log, args)
}
