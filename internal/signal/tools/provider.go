// Package tools declares the Signal tools, once for MCP and the command line.
//
// Each call finds its label and opens its mirror anew, so a server holds nothing
// while it is idle, and sees labels that are linked or removed as it runs.
package tools

import (
	"context"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/tool"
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
	// GuardAsk, unless nil, comes before each ask and may refuse it. ownerOnly turns AskOwnerOnly on for that call.
	GuardAsk func(label.Label) (ownerOnly bool, err error)
	// HoldWait is how long a call waits for that approval; 45 s if 0.
	HoldWait time.Duration
	// Receive, unless nil, comes before whatever needs a label's replies. A failure shows in the label's status.
	Receive func(context.Context, label.Label)
	// InboxPath, unless nil, names the file that a label's replies are copied to, if any.
	InboxPath func(label.Label) string
	// Dir is the working directory where no MCP client names one. Empty is the process's.
	Dir string

	session processSession
}

// Class says how much a tool can change. Programs rely on these names.
type Class string

const (
	Read           Class = "read"
	Add            Class = "add"
	Overwrite      Class = "overwrite"
	Administrative Class = "administrative"
)

// Tool is a declared Signal tool.
type Tool struct {
	*tool.Tool
	Toolset string
	Class   Class
	// Intent says, for a person, what a call does. Reads have none.
	Intent string

	spec spec
	// write reads a call's arguments as the write that it asks for. It is nil for other tools.
	write func(raw []byte) (accountName string, _ account.Write, _ error)
	// download is the same for the tool that saves files.
	download func(raw []byte) (fileSaveArgs, error)
}

// All returns every tool, whether it is on or not.
func (p *Provider) All() []*Tool {
	return []*Tool{
		p.accountRead(), p.chatRead(), p.contactRead(), p.messageSend(), p.messageEdit(), p.messageDelete(), p.messageReact(),
		p.fileSave(), p.fileSend(),
		p.sendMessage(), p.sendQuestion(), p.sendPermissionRequest(), p.requestRead(), p.requestCancel(), p.checkReplies(), p.health(),
	}
}

// Offered returns the tools that are on for any label. Beside an existing
// daemon only labels that exist count, and otherwise one may yet be linked.
func (p *Provider) Offered() []*Tool {
	labels := []label.Label{{Name: label.Default}}
	if p.Home.HasExistingDaemon() {
		if existing, err := p.Home.List(); err == nil { // a call reports the error
			labels = existing
		}
	}
	return slices.DeleteFunc(p.All(), func(t *Tool) bool {
		return !slices.ContainsFunc(labels, func(l label.Label) bool { return p.Selection.allows(t, l) })
	})
}

// Find returns the tool with this name.
func Find(among []*Tool, name string) (*Tool, error) {
	for _, t := range among {
		if t.Name == word(name) {
			return t, nil
		}
	}
	return nil, fault.Invalid("There is no tool %.40q, or it is turned off. `wigwag list` shows those that are on.", name)
}

// spec is what a tool's file says about it.
type spec struct {
	name, toolset string
	class         Class
	title, intent phrase
	description   string
	methods       []string
	looseLists    []string
}

// declare gives run the tool itself, for the check that it is on for a label.
func declare[Args, Result any](s spec, run func(context.Context, *Tool, Args) (Result, error)) *Tool {
	info := tool.Info{Name: s.name, Title: s.title.en, Description: s.description, LooseLists: s.looseLists, Annotations: mcp.ToolAnnotations{
		ReadOnlyHint: s.class == Read, IdempotentHint: s.class == Read || s.class == Overwrite, OpenWorldHint: new(true),
	}}
	if s.class != Read {
		info.Annotations.DestructiveHint = new(s.class != Add)
	}
	if s.class == Administrative {
		info.Meta = mcp.Meta{"anthropic/requiresUserInteraction": true}
	}
	if s.methods != nil {
		info.Choices = map[string][]string{"method": s.methods}
	}
	t := &Tool{Toolset: s.toolset, Class: s.class, Intent: s.intent.en, spec: s}
	t.Tool = tool.New(info, func(ctx context.Context, args Args) (Result, error) { return run(ctx, t, args) })
	return t
}

// onAccount is the argument that every tool takes.
type onAccount struct {
	Account string `json:"account,omitempty" jsonschema:"a label, if there are several"`
}

func (a onAccount) labelName() string { return word(a.Account) }

type accountArgs interface{ labelName() string }

// declareOnAccount declares a tool that works on one open account.
func declareOnAccount[Args accountArgs, Result any](p *Provider, s spec, run func(context.Context, *account.Account, Args) (Result, error)) *Tool {
	return declare(s, func(ctx context.Context, t *Tool, args Args) (none Result, _ error) {
		l, err := p.labelFor(t, args.labelName())
		if err != nil {
			return none, err
		}
		a, err := account.Open(ctx, l, p.Account)
		if err != nil {
			return none, err
		}
		defer a.Close()
		return run(ctx, a, args)
	})
}

// labelFor finds the label of a call. A tool may be on for one label and off for another.
func (p *Provider) labelFor(t *Tool, name string) (label.Label, error) {
	l, err := p.Home.Find(name)
	if err == nil && !p.Selection.allows(t, l) {
		err = fault.Invalid("%s is off for the account %s. Name another account, or ask the user to turn on the toolset %s.", t.Name, l.Name, t.Toolset)
	}
	return l, err
}
