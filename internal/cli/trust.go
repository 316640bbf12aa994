package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/signal/setup"
)

func trustCommand() *cobra.Command {
	cmd := labelCommand("trust [PERSON]", "Accept someone's changed safety number, or list whose changed", cobra.ArbitraryArgs, trust)
	cmd.Flags().String("safety-number", "", "accept it only if it is these 60 `DIGITS`")
	return cmd
}

// safetyNumber returns the digits of --safety-number, or "" if the flag was not given.
// A blank value, as from an unset variable, is refused: it must not skip the check.
func (c *call) safetyNumber() (string, error) {
	if !c.cmd.Flags().Changed("safety-number") {
		return "", nil
	}
	return setup.ParseSafetyNumber(c.stringFlag("safety-number"))
}

func trust(ctx context.Context, c *call) error {
	safetyNumber, err := c.safetyNumber()
	if err != nil {
		return usageError{err}
	}
	if len(c.args) == 0 {
		if safetyNumber != "" {
			return usageError{errors.New("say whose safety number that is")}
		}
		return listUntrusted(ctx, c)
	}

	// A phone number that was typed with spaces arrives as several arguments.
	person, err := setup.ParsePerson(strings.Join(c.args, " "))
	if err != nil {
		return usageError{err}
	}
	l, err := c.label()
	if err != nil {
		return err
	}
	if err := setup.Trust(ctx, l, person, safetyNumber); err != nil {
		return err
	}
	how := "without checking their safety number"
	if safetyNumber != "" {
		how = "with that safety number"
	}
	return c.print(nil, "Trusted, "+how+". Their waiting messages arrive within a minute; a send that failed can be made again.")
}

func listUntrusted(ctx context.Context, c *call) error {
	l, err := c.label()
	if err != nil {
		return err
	}
	people, err := setup.UntrustedSenders(ctx, l)
	if err != nil {
		return err
	}
	if len(people) == 0 {
		return c.print(nil, "Nobody's messages are waiting. If a send failed, run `wigwag trust` with that person's UUID or number.")
	}
	text := "These safety numbers changed, as with a new phone. Ask each person by another channel, then run:\n"
	for _, p := range people {
		// Senders choose their names, so one stays off the line that gets pasted.
		text += fmt.Sprintf("\n%q\n  wigwag trust %s --account %s\n", p.Name, p.ID, l.Name)
	}
	return c.print(nil, text)
}
