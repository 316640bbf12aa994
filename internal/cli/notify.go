package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func notifyCommand() *cobra.Command {
	var test bool
	timeout := timeoutFlag(2 * time.Minute)
	cmd := askerCommand("notify TEXT", "Send your owner a message", func(ctx context.Context, c *call) error {
		switch {
		case test && len(c.args) > 0:
			return usageError{errors.New("--test sends its own message, so give no TEXT")}
		case test:
			return testRoundTrip(ctx, c, time.Duration(timeout))
		}
		return notify(ctx, c)
	})
	cmd.Long = "Send your owner a message; - reads it from standard input. " + whichWay
	cmd.Example = "  make test; wigwag notify \"tests ended with $?\"\n  wigwag notify --test"
	cmd.Flags().BoolVar(&test, "test", false, "check that your phone rings and that your answer comes back")
	cmd.Flags().Var(&timeout, "timeout", "with --test, wait this long (`TIME`) for the answer")
	return cmd
}

func notify(ctx context.Context, c *call) error {
	text, err := c.subject(ctx, "TEXT")
	if err != nil {
		return err
	}
	asker, err := c.asker(ctx, c.session())
	if err != nil {
		return err
	}
	defer asker.Close()
	if err := asker.Notify(ctx, text); err != nil || !c.wantsJSON() {
		return err
	}
	return c.print(map[string]bool{"sent": true}, "")
}

const (
	silentNoteToSelf = `Many phones stay silent for Note to Self. If yours did, check that the chat is not muted, or use one of these:
  - A second number for the agents: link that account or run its daemon (SIGNAL_SENDER), and set SIGNAL_DEFAULT_RECIPIENT to yours.
  - A hub: run ` + "`wigwag serve`" + `, open it on your phone, and set WIGWAG_URL and WIGWAG_KEY here.`
	silentSignal = "Check that SIGNAL_DEFAULT_RECIPIENT is your number, that you accepted the message request, and that the chat is not muted."
	silentHub    = "Open the hub's web app on your phone; `wigwag owner login` prints a sign-in link."
)

// testRoundTrip asks for a permission, since that is the answer with the strictest rules.
func testRoundTrip(ctx context.Context, c *call, timeout time.Duration) error {
	asker, err := c.asker(ctx, c.session())
	if err != nil {
		return err
	}
	defer asker.Close()
	advice, err := adviceOnSilence(ctx, asker)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.cmd.ErrOrStderr(), "Sending a test. Approve it on your phone if the phone alerted you, and decline it if not.")
	outcome, err := c.put(ctx, asker, request.Spec{
		Kind:    request.Approval,
		Subject: "This is a test, and permits nothing. Did your phone alert you to it?",
		Context: "Approve if it did, and decline if it stayed silent.",
	}, timeout)
	switch {
	case err != nil:
		return err
	case outcome.Status == request.Approved:
		return c.print(map[string]bool{"sent": true, "answered": true}, "It works: your phone alerted you, and your answer came back.")
	case outcome.Status == request.Declined:
		return fmt.Errorf("your answer came back, but your phone stayed silent.\n%s", advice)
	}
	return fmt.Errorf("the test was sent, but no answer came back in %s. If you did answer, run `wigwag doctor`.\n%s", timeout, advice)
}

func adviceOnSilence(ctx context.Context, asker channel) (string, error) {
	signal, ok := asker.(signalAsker)
	if !ok {
		return silentHub, nil
	}
	owner, err := signal.Asks.Recipient(ctx, "")
	if owner.Self {
		return silentNoteToSelf, err
	}
	return silentSignal, err
}
