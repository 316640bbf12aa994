package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func askCommand() *cobra.Command {
	var options []string
	timeout := timeoutFlag(defaultTimeout)
	cmd := scriptCommand("ask QUESTION", "Ask your owner a question, and print the answer", func(ctx context.Context, c *call) error {
		return askQuestion(ctx, c, options, time.Duration(timeout))
	})
	cmd.Long = "Ask your owner a question, and print the answer: an option's text, or their own words. - reads the question from standard input.\n" +
		"Exits 0 when answered, 1 when declined, 3 on time-out and 2 on any error. " + channelHelp
	cmd.Example = `  region=$(wigwag ask "Which region?" --option eu-west --option us-east)`
	cmd.Flags().StringArrayVar(&options, "option", nil, "offer this `ANSWER`; repeat it for each")
	cmd.Flags().Var(&timeout, "timeout", "wait this long (`TIME`) for the answer")
	return cmd
}

func askQuestion(ctx context.Context, c *call, options []string, timeout time.Duration) error {
	question, err := c.textArgument(ctx, "QUESTION")
	if err != nil {
		return err
	}
	spec := request.Spec{Kind: request.Question, Subject: question, Options: request.TidyOptions(options)}
	outcome, err := c.askOwner(ctx, spec, request.Answered, timeout)
	if err != nil {
		return err
	}
	if outcome.AnswerCut {
		fmt.Fprintln(c.cmd.ErrOrStderr(), "wigwag: the answer is cut, since the rest of it did not arrive from Signal; ask again for all of it")
	}
	if c.wantsJSON() {
		return nil // askOwner has printed the outcome.
	}
	return c.printAnswer(outcome.Answer)
}

// printAnswer escapes the answer only on a terminal. A script must get its own option back unchanged.
func (c *call) printAnswer(answer string) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return c.print(nil, answer)
	}
	_, err := fmt.Fprintln(os.Stdout, strings.TrimRight(answer, "\n"))
	return err
}
