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

const planTimeout = 10 * time.Second

// anyResource stands for resources that are not known, so that no host's rule for a narrower one allows the call.
const anyResource = "*"

// Target says what a call would touch, for a host that asks its user first.
// `wigwag target` prints it.
type Target struct {
	// Resources are what the host matches its permission rules against.
	Resources    []string     `json:"resources"`
	Title        string       `json:"title"`
	Intent       string       `json:"intent,omitempty"`
	DialogLabels DialogLabels `json:"words"`
	// Description and Pin are left out where the call changes nothing, or would fail.
	Description *Description `json:"description,omitempty"`
	// Pin is a digest of what the call would do. With it, [Provider.CallPinned]
	// runs the call only while that is still what the user approved.
	Pin string `json:"pin,omitempty"`
}

// Target describes a call and changes nothing. It fails only if the chat filters
// are invalid or refuse the call. A call that would fail for another reason gets
// a target without a description, and running it then says what is wrong.
func (p *Provider) Target(ctx context.Context, t *Tool, args json.RawMessage, language Language) (Target, error) {
	target := Target{
		Resources: []string{anyResource}, Title: t.spec.title.in(language), Intent: t.spec.intent.in(language), DialogLabels: dialogLabels[language],
	}
	if err := p.Account.Filters.Check(); err != nil {
		return target, err
	}
	switch {
	case t.parseDownload != nil:
		return p.downloadTarget(ctx, target, t, args, language)
	case t.write != nil:
		return p.writeTarget(ctx, target, t, args, language)
	}
	return target, nil
}

// writeTarget completes the target of a call that writes to a chat.
func (p *Provider) writeTarget(ctx context.Context, target Target, t *Tool, raw []byte, language Language) (Target, error) {
	accountName, write, err := t.write(raw)
	if err != nil {
		return target, nil
	}
	l, chat, ok := p.findChat(accountName, write.Chat)
	if !ok {
		return target, nil
	}
	if err := p.Account.Filters.CheckWrite(chat); err != nil {
		return target, err
	}
	resources, err := p.resourcesOf(ctx, write, l.Name+"/"+chat)
	if err != nil {
		return target, nil
	}
	target.Resources = resources
	plan, err := planOn(ctx, p, l, func(ctx context.Context, a *account.Account) (*account.Plan, error) { return a.Plan(ctx, write) })
	if err != nil {
		return target, nil
	}
	target.Description = new(describe(plan, language))
	target.Pin = plan.Pin()
	return target, nil
}

// findChat reads a call's account and chat arguments, and reports whether both are valid.
func (p *Provider) findChat(accountName, chatArgument string) (_ label.Label, chat string, ok bool) {
	l, err := p.Home.Find(accountName)
	if err != nil {
		return l, "", false
	}
	chat, err = account.ParseChat(chatArgument)
	return l, chat, err == nil
}

// resourcesOf names what a write touches: the message that it is about, or else
// its chat and the files that it sends.
func (p *Provider) resourcesOf(ctx context.Context, write account.Write, chatResource string) ([]string, error) {
	if write.Action != account.Send {
		id, err := account.ParseMessageID("id", write.Message)
		if err != nil {
			return nil, err
		}
		return []string{chatResource + "/" + id.String()}, nil
	}
	if write.Attach == nil {
		return []string{chatResource}, nil
	}
	if err := p.addWorkingDir(ctx, write); err != nil {
		return nil, err
	}
	attached, err := write.Attach.Clean()
	if err != nil {
		return nil, err
	}
	resources := append([]string{chatResource}, p.Account.Places.RealPaths(attached)...)
	slices.Sort(resources)
	return resources, nil
}

// planOn opens the account l and runs plan on it, within planTimeout.
func planOn[Plan any](ctx context.Context, p *Provider, l label.Label, plan func(context.Context, *account.Account) (*Plan, error)) (*Plan, error) {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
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
func checkPin(ctx context.Context, currentPin string) error {
	if pin, pinned := ctx.Value(pinKey{}).(string); pinned && pin != currentPin {
		return errStale
	}
	return nil
}

// CallPinned runs a call only while [Provider.Target] would give it this pin.
func (p *Provider) CallPinned(ctx context.Context, log *slog.Logger, t *Tool, args json.RawMessage, pin string) (json.RawMessage, *fault.Error) {
	target, err := p.Target(ctx, t, args, English)
	if err != nil {
		return nil, errStale // A call that the filters refuse has no pin.
	}
	if target.Pin != pin {
		return nil, errStale
	}
	// The write checks it again, on the very plan that it carries out.
	return t.Call(context.WithValue(ctx, pinKey{}, pin), log, args)
}
