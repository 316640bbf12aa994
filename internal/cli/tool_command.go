package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

const maxToolArgumentBytes = 1 << 20

// A command with this annotation is read by an agent, and not by the owner.
const readerAnnotation, agentReader = "reader", "agent"

// A toolAction is the work of a [toolCommand]. It returns what to print as JSON.
type toolAction func(context.Context, *call, *tools.Provider) (any, error)

// toolCommand is a command about one call of a Signal tool, whose name is its only argument.
func toolCommand(use, short string, action toolAction) *cobra.Command {
	cmd := &cobra.Command{
		Use:         use,
		Short:       short,
		Args:        cobra.ExactArgs(1),
		Annotations: map[string]string{readerAnnotation: agentReader},
		RunE:        run(func(ctx context.Context, c *call) error { return c.runToolAction(ctx, action) }),
	}
	settings.AddFlags(cmd.Flags(), toolSpecs...)
	cmd.Flags().String("cwd", "", "the agent's working `DIR` (required)")
	return cmd
}

// runToolAction prints one line of JSON, also when the action fails, since programs read it.
// Only a usage error prints none.
func (c *call) runToolAction(ctx context.Context, action toolAction) error {
	provider, err := c.toolProvider()
	if err != nil {
		return err
	}
	provider.Dir, err = c.workingDir()
	if err != nil {
		return err
	}

	answer, err := action(ctx, c, provider)
	if err == nil {
		return c.printLine(answer)
	}
	if isUsageError(err) {
		return err
	}
	shown, fitToShow := fault.As(err)
	if !fitToShow {
		shown = fault.Hide(err)
	}
	return errors.Join(err, c.printLine(tool.Failure{Error: shown}))
}

var errBadWorkingDir = usageError{errors.New("--cwd must name a folder that exists, such as --cwd . for this one")}

// workingDir is the full path of --cwd.
func (c *call) workingDir() (string, error) {
	dir := c.stringFlag("cwd")
	info, err := os.Stat(dir)
	if err != nil {
		return "", errBadWorkingDir
	}
	if !info.IsDir() {
		return "", errBadWorkingDir
	}
	return filepath.Abs(dir)
}

// toolArguments reads standard input, and gives up when the command is interrupted.
func (c *call) toolArguments(ctx context.Context) (json.RawMessage, error) {
	// PowerShell writes a byte order mark, and may write UTF-16.
	decoded := transform.NewReader(c.stdin(ctx), unicode.BOMOverride(transform.Nop))
	args, err := io.ReadAll(io.LimitReader(decoded, maxToolArgumentBytes+1))
	if ctx.Err() != nil {
		return nil, fault.New(fault.Internal, "The call was cancelled while its arguments were read. Nothing was done.")
	}
	if len(args) > maxToolArgumentBytes {
		return nil, fault.Invalid("The arguments are over 1 MiB. Send one JSON object of the tool's arguments.")
	}
	return args, err
}
