package tools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// Class says how much a tool can change. Programs rely on these names.
type Class string

const (
	Read      Class = "read"
	Add       Class = "add"
	Overwrite Class = "overwrite"
	// Administrative is a change that cannot be undone, such as deleting a message for everyone.
	Administrative Class = "administrative"
)

// Tool is a declared Signal tool.
type Tool struct {
	*tool.Tool
	Toolset string
	Class   Class
	// Intent says, for a person, what a call does. It is empty for a tool that only reads.
	Intent string

	spec spec
	// write reads a call's arguments as the write that it asks for. It is nil for other tools.
	write func(raw []byte) (accountName string, _ account.Write, _ error)
	// parseDownload is the same for the tool that saves files.
	parseDownload func(raw []byte) (fileSaveArgs, error)
}

// spec describes a tool.
type spec struct {
	name, toolset string
	class         Class
	// title and intent are for people, and description is for the model.
	title, intent phrase
	description   string
	// methods are the values of its argument "method", if it has one.
	methods []string
	// looseLists are [tool.Info.LooseLists].
	looseLists []string
}

// declare makes a tool of s. run is given the tool itself, so that it can check
// that the tool is on for the account that a call names.
func declare[Args, Result any](s spec, run func(context.Context, *Tool, Args) (Result, error)) *Tool {
	t := &Tool{Toolset: s.toolset, Class: s.class, Intent: s.intent.en, spec: s}
	t.Tool = tool.New(s.info(), func(ctx context.Context, args Args) (Result, error) { return run(ctx, t, args) })
	return t
}

// info is what MCP clients are told. The tool's class decides its annotations.
func (s spec) info() tool.Info {
	info := tool.Info{Name: s.name, Title: s.title.en, Description: s.description, LooseLists: s.looseLists}
	info.Annotations = mcp.ToolAnnotations{
		ReadOnlyHint:   s.class == Read,
		IdempotentHint: s.class == Read || s.class == Overwrite,
		OpenWorldHint:  new(true),
	}
	if s.class != Read {
		info.Annotations.DestructiveHint = new(s.class != Add)
	}
	if s.class == Administrative {
		info.Meta = mcp.Meta{"anthropic/requiresUserInteraction": true}
	}
	if s.methods != nil {
		info.Choices = map[string][]string{"method": s.methods}
	}
	return info
}

// onAccount is the argument that every tool takes.
type onAccount struct {
	Account string `json:"account,omitempty" jsonschema:"a label, if there are several"`
}

func (a onAccount) labelName() string { return normalize(a.Account) }

type accountArgs interface{ labelName() string }

// declareOnAccount declares a tool that works on one open account.
func declareOnAccount[Args accountArgs, Result any](p *Provider, s spec, run func(context.Context, *account.Account, Args) (Result, error)) *Tool {
	return declare(s, func(ctx context.Context, t *Tool, args Args) (none Result, _ error) {
		l, err := p.labelFor(t, args.labelName())
		if err != nil {
			return none, err
		}
		a, err := p.openAccount(ctx, t, l)
		if err != nil {
			return none, err
		}
		defer a.Close()
		return run(ctx, a, args)
	})
}
