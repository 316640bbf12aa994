// Package tool declares a tool once, from typed arguments and results, for an
// MCP server, the command line and the docs.
//
// However it is called, a tool checks its arguments' shape, survives its own
// panics and fails with a [fault.Error]. Declaring one is cheap: schemas are
// built when first needed. A [Tool] is safe for concurrent use.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Info is what a tool says about itself.
type Info struct {
	Name  string
	Title string
	// Description says when to use the tool.
	Description string
	// Annotations get their title from Title.
	Annotations mcp.ToolAnnotations
	Meta        mcp.Meta
	// Choices lists the allowed values of string arguments, by argument name.
	// They only inform the caller: the rule is the tool's to enforce.
	Choices map[string][]string
	// LooseLists names arguments of type any that the tool reads itself, in several shapes.
	// Callers are shown a list of strings, since strict hosts refuse an argument with no one type.
	LooseLists []string
	// ShowsPictures is for a tool that calls [ShowPicture]. Its result has no structured
	// content, since hosts that find any give the model that in place of the picture.
	ShowsPictures bool
}

// Tool is a declared tool.
type Tool struct {
	Info
	// input and output are the schemas that callers are shown.
	input, output func() *jsonschema.Schema
	// accepted is what arguments are checked against. It differs from input in the LooseLists.
	accepted func() *jsonschema.Schema
	run      func(context.Context, arguments) (any, error)
}

// New declares a tool. Args and Result are structs: a field is optional where
// its json tag says omitempty or omitzero, and its jsonschema tag describes it.
//
// An optional argument that is empty, such as "", 0, false or [], counts as left out.
// Where that value has a meaning, make the field a pointer with the tag empty:"kept".
// Any other optional pointer needs empty:"omitted".
func New[Args, Result any](info Info, run func(context.Context, Args) (Result, error)) *Tool {
	accepted := sync.OnceValue(func() *jsonschema.Schema { return inputSchema[Args](info.Choices) })
	return &Tool{
		Info:     info,
		input:    sync.OnceValue(func() *jsonschema.Schema { return published(accepted(), info.LooseLists) }),
		accepted: accepted,
		output:   sync.OnceValue(outputSchema[Result]),
		run: func(ctx context.Context, given arguments) (any, error) {
			args, err := bind[Args](given, accepted())
			if err != nil {
				return nil, err
			}
			result, err := run(ctx, args)
			// A pointer, so that encodeResult can fill in its nil slices.
			return &result, explainCancellation(ctx, err)
		},
	}
}

// WithAuth returns t with a check of the caller in front of it. The fields of
// Credentials are further arguments, which authenticate receives and t never
// sees. authenticate runs before t's own arguments are checked, and t runs in
// the context that it returns.
func WithAuth[Credentials any](t *Tool, authenticate func(context.Context, Credentials) (context.Context, error)) *Tool {
	credentialsSchema := sync.OnceValue(func() *jsonschema.Schema { return inputSchema[Credentials](nil) })
	return &Tool{
		Info:     t.Info,
		input:    sync.OnceValue(func() *jsonschema.Schema { return merge(t.input(), credentialsSchema()) }),
		accepted: func() *jsonschema.Schema { return merge(t.accepted(), credentialsSchema()) },
		output:   t.output,
		run: func(ctx context.Context, given arguments) (any, error) {
			schema := credentialsSchema()
			credentials, err := bind[Credentials](given.take(schema.PropertyOrder), schema)
			if err != nil {
				return nil, err
			}
			authenticated, err := authenticate(ctx, credentials)
			if err != nil {
				return nil, explainCancellation(ctx, err)
			}
			// That context need not descend from ours, so the client is carried over.
			return t.run(context.WithValue(authenticated, hostKey{}, HostIn(ctx)), given)
		},
	}
}

// Arguments checks and reads a call's arguments without running it. Args is the type that t was declared with.
func Arguments[Args any](t *Tool, raw json.RawMessage) (args Args, err error) {
	given, err := parseArguments(raw)
	if err != nil {
		return args, err
	}
	return bind[Args](given, t.accepted())
}

// InputSchema describes the arguments. Callers must not change it.
func (t *Tool) InputSchema() *jsonschema.Schema { return t.input() }

// OutputSchema describes the result. Callers must not change it.
func (t *Tool) OutputSchema() *jsonschema.Schema { return t.output() }

// Call runs the tool on a JSON object of arguments, where empty means {}, and
// returns its result as one line of JSON. An error that is not fit to show
// goes to log, and [fault.Hide] says what takes its place.
func (t *Tool) Call(ctx context.Context, log *slog.Logger, args json.RawMessage) (_ json.RawMessage, shown *fault.Error) {
	if observe, ok := ctx.Value(observerKey{}).(Observer); ok {
		began := time.Now()
		defer func() { observe(t.Name, began, shown) }()
	}
	result, err := t.call(ctx, args)
	if err == nil {
		return result, nil
	}
	if failure, ok := fault.As(err); ok {
		return nil, withinPage(failure)
	}
	log.Error("tool failed", "tool", t.Name, "error", err)
	return nil, fault.Hide(err)
}

// call runs the tool, and turns a panic into an error.
func (t *Tool) call(ctx context.Context, args json.RawMessage) (_ json.RawMessage, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("panic: %w\n%s", cause, debug.Stack())
		default:
			// Only the value's type is logged, since the value could hold message text.
			err = fmt.Errorf("panic with a %T\n%s", cause, debug.Stack())
		}
	}()
	given, err := parseArguments(args)
	if err != nil {
		return nil, err
	}
	result, err := t.run(ctx, given)
	if err != nil {
		return nil, err
	}
	return encodeResult(result)
}

var errCancelled = fault.New(fault.Internal, "The call was cancelled before it finished. Check whether it took effect before you repeat it.")

// explainCancellation replaces an internal error by errCancelled if the caller
// has hung up. That is then its likely cause, and no reason for a line in the log.
func explainCancellation(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if _, fitToShow := fault.As(err); fitToShow {
		return err
	}
	if ctx.Err() != nil {
		return errCancelled
	}
	return err
}
