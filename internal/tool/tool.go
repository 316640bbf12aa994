// Package tool declares a tool once, from typed arguments and results, for
// every door: an MCP server, the command line and the docs.
//
// Whichever door calls it, a tool checks its arguments' shape, survives its
// own panics and fails with a [fault.Error]. Declaring one is cheap: schemas
// are built when first needed. A [Tool] is safe for concurrent use.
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
}

// Tool is a declared tool.
type Tool struct {
	Info
	// input is what callers are shown, and accepted what their arguments are checked against.
	input, accepted, output func() *jsonschema.Schema
	run                     func(context.Context, arguments) (any, error)
}

// New declares a tool. Args and Result are structs: a field is optional where
// its json tag says omitempty or omitzero, and its jsonschema tag describes it.
func New[Args, Result any](info Info, run func(context.Context, Args) (Result, error)) *Tool {
	accepted := sync.OnceValue(func() *jsonschema.Schema { return inputSchema[Args](info.Choices) })
	return &Tool{
		Info:     info,
		input:    sync.OnceValue(func() *jsonschema.Schema { return withLists(accepted(), info.LooseLists) }),
		accepted: accepted,
		output:   sync.OnceValue(outputSchema[Result]),
		run: func(ctx context.Context, given arguments) (any, error) {
			args, err := bind[Args](given, accepted())
			if err != nil {
				return nil, err
			}
			result, err := run(ctx, args)
			return &result, blameCancellation(ctx, err)
		},
	}
}

// Behind returns t with a gate in front. The fields of Pass are further
// arguments, which enter receives and t never sees. The gate runs before t's
// own arguments are checked, and t runs in the context that it returns.
func Behind[Pass any](t *Tool, enter func(context.Context, Pass) (context.Context, error)) *Tool {
	passSchema := sync.OnceValue(func() *jsonschema.Schema { return inputSchema[Pass](nil) })
	return &Tool{
		Info:     t.Info,
		input:    sync.OnceValue(func() *jsonschema.Schema { return merge(t.input(), passSchema()) }),
		accepted: func() *jsonschema.Schema { return merge(t.accepted(), passSchema()) },
		output:   t.output,
		run: func(ctx context.Context, given arguments) (any, error) {
			pass, err := bind[Pass](given.take(passSchema().PropertyOrder), passSchema())
			if err != nil {
				return nil, err
			}
			inside, err := enter(ctx, pass)
			if err != nil {
				return nil, blameCancellation(ctx, err)
			}
			return t.run(inside, given)
		},
	}
}

// Arguments checks and reads a call's arguments without running it. Args is the type that t was declared with.
func Arguments[Args any](t *Tool, raw json.RawMessage) (args Args, err error) {
	given, err := parse(raw)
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
		defer func(began time.Time) { observe(t.Name, began, shown) }(time.Now())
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

func (t *Tool) call(ctx context.Context, args json.RawMessage) (_ json.RawMessage, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("panic: %w\n%s", cause, debug.Stack())
		default:
			// The value itself could hold an argument.
			err = fmt.Errorf("panic with a %T\n%s", cause, debug.Stack())
		}
	}()
	given, err := parse(args)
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

// blameCancellation keeps a caller who hung up out of the error log.
func blameCancellation(ctx context.Context, err error) error {
	if _, shown := fault.As(err); err != nil && !shown && ctx.Err() != nil {
		return errCancelled
	}
	return err
}
