package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// A failure is an error of a command that was typed correctly. It exits with
// exitFailed. Every other error, cobra's included, exits with exitUsage.
type failure struct{ error }

func isFailure(err error) bool {
	_, ok := errors.AsType[failure](err)
	return ok
}

func (f failure) Unwrap() error { return f.error }

// A usageError is a mistake in the command line or a setting that shows only once the command runs.
type usageError struct{ error }

func isUsageError(err error) bool {
	_, ok := errors.AsType[usageError](err)
	return ok
}

// A call is one run of a command: its flags, its other arguments and the settings.
type call struct {
	cmd    *cobra.Command
	args   []string
	values *settings.Values
}

// run adapts fn to cobra's RunE. It loads the settings first, and marks any
// error of fn as a [failure] unless that is a [usageError].
func run(fn func(context.Context, *call) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		values, err := settings.Load(cmd.Flags())
		if err != nil {
			return err
		}
		err = fn(cmd.Context(), &call{cmd: cmd, args: args, values: values})
		if err == nil {
			return nil
		}
		if isUsageError(err) {
			return err
		}
		// A database's own error, such as for a full disk, does not say what to do next.
		if storage := fault.OfStorage(err); storage != nil {
			err = fmt.Errorf("%w\n%s", err, storage.Message)
		}
		return failure{err}
	}
}

// checkSettings returns a usage error for the first bad value among the settings
// read so far. Call it after reading settings and before acting on them.
func (c *call) checkSettings() error {
	if err := c.values.Err(); err != nil {
		return usageError{err}
	}
	return nil
}

// boolFlag is the value of a flag that is no setting. It is false if the command has no such flag.
func (c *call) boolFlag(name string) bool {
	value, _ := c.cmd.Flags().GetBool(name)
	return value
}

// stringFlag is the value of a flag that is no setting. It is empty if the command has no such flag.
func (c *call) stringFlag(name string) string {
	value, _ := c.cmd.Flags().GetString(name)
	return value
}
