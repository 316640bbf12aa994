package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func notifyCommand() *cobra.Command {
	var test bool
	var paths []string
	timeout := timeoutFlag(2 * time.Minute)
	cmd := scriptCommand("notify TEXT", "Send your owner a message", func(ctx context.Context, c *call) error {
		if !test {
			return notify(ctx, c, paths)
		}
		if len(c.args) > 0 || len(paths) > 0 {
			return usageError{errors.New("--test sends its own message, so give no TEXT or --file")}
		}
		return testRoundTrip(ctx, c, time.Duration(timeout))
	})
	cmd.Long = "Send your owner a message; - reads it from standard input. " + channelHelp
	cmd.Example = "  make test; wigwag notify \"tests ended with $?\"\n  wigwag notify --file report.pdf\n  wigwag notify --test"
	cmd.Flags().StringArrayVar(&paths, "file", nil, "attach the file at this `PATH`, with or without TEXT; repeat it for up to 10")
	cmd.Flags().BoolVar(&test, "test", false, "check that your phone rings and that your answer comes back")
	cmd.Flags().Var(&timeout, "timeout", "with --test, wait this long (`TIME`) for the answer")
	return cmd
}

func notify(ctx context.Context, c *call, paths []string) (err error) {
	var text string
	isFilesAlone := len(paths) > 0 && strings.TrimSpace(strings.Join(c.args, "")) == ""
	if !isFilesAlone {
		text, err = c.outputArgument(ctx, "TEXT")
		if err != nil {
			return err
		}
	}
	if err := refuseFilesAsText(c.args, paths); err != nil {
		return err
	}
	attached, err := openLocalFiles(paths)
	if err != nil {
		return err
	}
	defer closeLocalFiles(attached)
	owner, err := c.openChannel(ctx, c.session())
	if err != nil {
		return err
	}
	defer owner.Close()
	if len(attached) > 0 {
		err = owner.NotifyWithFiles(ctx, text, attached)
	} else {
		err = owner.Notify(ctx, text)
	}
	if err != nil {
		return err
	}
	if c.wantsJSON() {
		return c.printLine(map[string]bool{"sent": true})
	}
	return nil
}

// What to try when the test did not alert the phone, for each way that it can have been sent.
const (
	silentNoteToSelf = `Many phones stay silent for Note to Self. If yours did, check that the chat is not muted, or use one of these:
  - A second number for the agents: link that account or run its daemon (SIGNAL_SENDER), and set SIGNAL_DEFAULT_RECIPIENT to yours.
  - A hub's web app or Telegram bot: give ` + "`wigwag up` or `wigwag serve`" + ` the flag --tailscale or --telegram, and set WIGWAG_URL and WIGWAG_KEY here.`
	silentSignal = "Check that SIGNAL_DEFAULT_RECIPIENT is your number, that you accepted the message request, and that the chat is not muted."
	silentHub    = "Open the hub's web app on your phone; `wigwag owner login` prints a sign-in link."
)

// testRoundTrip is `wigwag notify --test`. It asks for an approval, since that
// has the strictest rules: where an approval comes back, any other answer will.
func testRoundTrip(ctx context.Context, c *call, timeout time.Duration) error {
	owner, err := c.openChannel(ctx, c.session())
	if err != nil {
		return err
	}
	defer owner.Close()
	advice, err := adviceOnSilence(ctx, owner)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.cmd.ErrOrStderr(), "Sending a test. Approve it on your phone if the phone alerted you, and decline it if not.")
	outcome, err := c.sendAndWait(ctx, owner, request.Spec{
		Kind:    request.Approval,
		Subject: "This is a test, and permits nothing. Did your phone alert you to it?",
		Context: "Approve if it did, and decline if it stayed silent.",
	}, timeout)
	if err != nil {
		return err
	}
	switch outcome.Status {
	case request.Approved:
		return c.print(map[string]bool{"sent": true, "answered": true}, "It works: your phone alerted you, and your answer came back.")
	case request.Declined:
		return fmt.Errorf("your answer came back, but your phone stayed silent.\n%s", advice)
	}
	if outcome.Unconfirmed != "" {
		return fmt.Errorf("the test could not be confirmed as sent in %s; run `wigwag doctor`", timeout)
	}
	return fmt.Errorf("the test was sent, but no answer came back in %s. If you did answer, run `wigwag doctor`.\n%s", timeout, advice)
}

// adviceOnSilence picks the advice that fits the channel.
func adviceOnSilence(ctx context.Context, owner channel) (string, error) {
	viaSignal, isSignal := owner.(signalChannel)
	if !isSignal {
		return silentHub, nil
	}
	recipient, err := viaSignal.asks.Recipient(ctx, "") // No address means the owner.
	if err != nil {
		return "", err
	}
	if recipient.Self {
		return silentNoteToSelf, nil
	}
	return silentSignal, nil
}
