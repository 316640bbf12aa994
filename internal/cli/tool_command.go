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

const maxToolArguments = 1 << 20

// toolCommand is a command about one call of a Signal tool. It prints one line of JSON, even if it fails.
func toolCommand(use, short string, fn func(context.Context, *call, *tools.Provider) (any, error)) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: run(func(ctx context.Context, c *call) error {
		provider, err := c.toolProvider()
		if err != nil {
			return err
		}
		if provider.Dir, err = c.workingDir(); err != nil {
			return err
		}
		answer, err := fn(ctx, c, provider)
		if _, misused := errors.AsType[usageError](err); misused {
			return err
		} else if err == nil {
			return c.printLine(answer)
		}
		shown, ok := fault.As(err)
		if !ok {
			shown = fault.Hide(err)
		}
		return errors.Join(err, c.printLine(tool.Failure{Error: shown}))
	})}
	settings.AddFlags(cmd.Flags(), toolSpecs...)
	cmd.Flags().String("cwd", "", "the agent's working `DIR` (required)")
	return cmd
}

func (c *call) workingDir() (string, error) {
	dir, _ := c.cmd.Flags().GetString("cwd")
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", usageError{errors.New("--cwd must name a folder that exists, such as --cwd . for this one")}
	}
	return filepath.Abs(dir)
}

// toolArguments reads stdin, and gives up when the command is interrupted.
func (c *call) toolArguments(ctx context.Context) (json.RawMessage, error) {
	var args []byte
	done := make(chan error, 1)
	go func() {
		var err error
		args, err = io.ReadAll(io.LimitReader(transform.NewReader(c.cmd.InOrStdin(), unicode.BOMOverride(transform.Nop)), maxToolArguments+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, fault.New(fault.Internal, "The call was cancelled while its arguments were read. Nothing was done.")
	case err := <-done:
		if len(args) > maxToolArguments {
			return nil, fault.Invalid("The arguments are over 1 MiB. Send one JSON object of the tool's arguments.")
		}
		return args, err
	}
}
