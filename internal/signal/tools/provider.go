// Package tools declares the Signal tools, once for MCP and the command line.
//
// A label names one Signal account, and its mirror is the local copy of its
// messages. Each call finds its label anew, so a server sees accounts that are linked or
// removed as it runs. A mirror stays open only for a few seconds after a read.
package tools

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Provider declares the Signal tools and holds the settings that they run under.
type Provider struct {
	Home      label.Home
	Selection Selection
	Account   account.Options
	// Elicit makes an administrative tool ask the MCP client's user first, where it can.
	Elicit bool
	// ConfirmOwner holds every write to anyone but the owner until they approve it.
	ConfirmOwner bool
	// AskOwnerOnly refuses an ask to anyone but the owner, unless ConfirmOwner holds it.
	AskOwnerOnly bool
	// GuardAsk, unless nil, is called before each ask and may refuse it. ownerOnly turns AskOwnerOnly on for that call.
	GuardAsk func(label.Label) (ownerOnly bool, err error)
	// HoldWait is how long a call that ConfirmOwner holds waits for the owner; 45 s if 0.
	HoldWait time.Duration
	// Receive, unless nil, starts receiving for an account. It is called before
	// anything that needs the owner's replies. A failure shows in the account's status.
	Receive func(context.Context, label.Label)
	// InboxPath, unless nil, names the file that a label's replies are copied to, if any.
	InboxPath func(label.Label) string
	// Dir is the working directory, unless the MCP client names one. If empty, it is the process's.
	Dir string
	// Keeper, unless nil, keeps a mirror open from one tool that only reads to the next.
	Keeper *mirror.Keeper

	session processSession
}

// All returns every tool, whether it is on or not.
func (p *Provider) All() []*Tool {
	return []*Tool{
		p.accountRead(), p.chatRead(), p.contactRead(), p.messageSend(), p.messageEdit(), p.messageDelete(), p.messageReact(),
		p.fileSave(), p.fileSend(),
		p.sendMessage(), p.sendQuestion(), p.sendPermissionRequest(), p.requestRead(), p.requestCancel(), p.checkReplies(), p.health(),
	}
}

// Offered returns the tools that are on for at least one account.
func (p *Provider) Offered() []*Tool {
	labels := p.possibleLabels()
	return slices.DeleteFunc(p.All(), func(t *Tool) bool {
		return !slices.ContainsFunc(labels, func(l label.Label) bool { return p.Selection.allows(t, l) })
	})
}

// possibleLabels returns the accounts that decide which tools are offered. With
// an existing daemon, those are the ones that there are. Otherwise one linked
// account stands for all, since the user may link it while the server runs.
func (p *Provider) possibleLabels() []label.Label {
	linked := []label.Label{{Name: label.Default}}
	if !p.Home.HasExistingDaemon() {
		return linked
	}
	existing, err := p.Home.List()
	if err != nil {
		return linked // The first call of a tool reports the error.
	}
	return existing
}

// Find returns the tool with this name.
func Find(among []*Tool, name string) (*Tool, error) {
	for _, t := range among {
		if t.Name == normalize(name) {
			return t, nil
		}
	}
	return nil, fault.Invalid("There is no tool %.40q, or it is turned off. `wigwag list` shows those that are on.", name)
}

// labelFor finds the account that a call names, and refuses it if t is off for that one.
func (p *Provider) labelFor(t *Tool, name string) (label.Label, error) {
	l, err := p.Home.Find(name)
	if err != nil {
		return l, err
	}
	if !p.Selection.allows(t, l) {
		return l, fault.Invalid("%s is off for the account %s. Name another account, or ask the user to turn on the toolset %s.", t.Name, l.Name, t.Toolset)
	}
	return l, nil
}

// openAccount opens l for a call of t.
func (p *Provider) openAccount(ctx context.Context, t *Tool, l label.Label) (*account.Account, error) {
	if p.Keeper != nil && t.Class == Read {
		return account.OpenForReading(ctx, l, p.Account, p.Keeper)
	}
	return account.Open(ctx, l, p.Account)
}
