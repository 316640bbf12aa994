package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/setup"
)

func removeCommand() *cobra.Command {
	cmd := labelCommand("remove --account LABEL", "Delete an account's keys, history and service from this machine", cobra.NoArgs, remove)
	cmd.Flags().Lookup("account").Usage = "the account's `LABEL`"
	cmd.Flags().Bool("yes", false, "do not ask first")
	return cmd
}

func remove(ctx context.Context, c *call) error {
	if c.labelName() == "" {
		return usageError{errors.New("say which account to remove with --account")}
	}
	confirmed := c.boolFlag("yes")
	if !confirmed && !atTerminal() {
		return usageError{errors.New("there is no terminal to ask on; add --yes if you are sure")}
	}
	l, err := c.labelOrLeftover()
	if err != nil {
		return err
	}
	if !confirmed {
		typed := c.askLine(ctx, fmt.Sprintf("This deletes %s, with all the keys, messages and files in it.\nType %s to go on: ", l.Dir, l.Name))
		if !strings.EqualFold(typed, l.Name) {
			return errors.New("that was not the label, so nothing was removed")
		}
	}
	if err := setup.Remove(ctx, l); err != nil {
		return err
	}
	if !l.Has(label.DaemonFiles) {
		return c.print(nil, "Removed what wigwag kept for the existing daemon. The daemon and its keys are untouched.")
	}
	return c.print(nil, "Removed account "+l.Name+". Your phone still lists this device: unlink it in Signal > Settings > Linked devices.")
}

func atTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

const maxTypedLineBytes = 64 << 10

// askLine prompts for one line, and returns it trimmed. It returns "" if the command is interrupted.
func (c *call) askLine(ctx context.Context, prompt string) string {
	c.cmd.PrintErr(prompt)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(io.LimitReader(c.cmd.InOrStdin(), maxTypedLineBytes)).ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") {
		c.cmd.PrintErrln() // Ctrl-C and Ctrl-D leave the cursor after the question.
	}
	return strings.TrimSpace(line)
}
