package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// permitCommand sets *approved once the owner has approved. [exitCode] gives 0 only
// then, so that no other way through the command, such as --help, can pass for a yes.
func permitCommand(approved *bool) *cobra.Command {
	var background string
	timeout := timeoutFlag(defaultTimeout)
	cmd := scriptCommand("permit ACTION", "Ask your owner's permission, and exit 0 only if they give it", func(ctx context.Context, c *call) error {
		action, err := c.textArgument(ctx, "ACTION")
		if err != nil {
			return err
		}
		spec := request.Spec{Kind: request.Approval, Subject: action, Context: background}
		outcome, err := c.askOwner(ctx, spec, request.Approved, time.Duration(timeout))
		if err != nil {
			return err
		}
		*approved = true
		fmt.Fprintln(c.cmd.ErrOrStderr(), withOwnerText("wigwag: approved", outcome.Answer))
		return nil
	})
	cmd.Long = "Ask your owner's permission; - reads the action from standard input.\n" +
		"Exits 0 only when approved, 1 when declined, 3 on time-out and 2 in every other case, this help included. " + channelHelp
	cmd.Example = `  wigwag permit "deploy to production" --context "all tests pass" && ./deploy`
	cmd.Flags().StringVar(&background, "context", "", "what your owner needs to know to decide (`TEXT`)")
	cmd.Flags().Var(&timeout, "timeout", "wait this long (`TIME`) for the answer")
	return cmd
}
