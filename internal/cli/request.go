package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file has what `ask` and `permit` share: sending one request, waiting
// for the owner, and turning the outcome into an error with the right exit code.

// A refusal is the error for a request that the owner declined, or did not answer in time.
type refusal struct {
	error
	exitCode int
}

// askOwner sends a request and waits for its outcome, which it prints under --json.
// It returns an error unless the request ends with the wanted status.
func (c *call) askOwner(ctx context.Context, spec request.Spec, wanted request.Status, timeout time.Duration) (request.Outcome, error) {
	if !utf8.ValidString(spec.Subject + " " + spec.Context + " " + strings.Join(spec.Options, " ")) {
		return request.Outcome{}, usageError{errors.New("the text is not UTF-8, so your owner would see something else; convert it, for example with `iconv`")}
	}
	owner, err := c.openChannel(ctx, c.session())
	if err != nil {
		return request.Outcome{}, err
	}
	defer owner.Close()
	outcome, err := c.sendAndWait(ctx, owner, spec, timeout)
	if err != nil {
		return request.Outcome{}, err
	}
	if c.wantsJSON() {
		if err := c.printLine(outcome); err != nil {
			return request.Outcome{}, err
		}
	}
	return outcome, requireStatus(outcome, wanted, timeout)
}

// sendAndWait is [request.Put] that prints on standard error the owner's comments as they come, and any trouble in reaching them.
func (c *call) sendAndWait(ctx context.Context, asker request.Asker, spec request.Spec, timeout time.Duration) (request.Outcome, error) {
	// Each outcome holds all the comments so far.
	printed := 0
	printNewComments := func(outcome request.Outcome) {
		for ; printed < len(outcome.Comments); printed++ {
			fmt.Fprintln(c.cmd.ErrOrStderr(), withOwnerText("wigwag: the owner wrote", outcome.Comments[printed]))
		}
	}
	wasUnconfirmed := false
	outcome, err := request.Put(ctx, asker, spec, timeout, func(pending request.Outcome) {
		isUnconfirmed := pending.Unconfirmed != ""
		switch {
		case isUnconfirmed && !wasUnconfirmed:
			fmt.Fprintln(c.cmd.ErrOrStderr(), "wigwag:", pending.Unconfirmed)
		case wasUnconfirmed && !isUnconfirmed:
			fmt.Fprintln(c.cmd.ErrOrStderr(), "wigwag: the request has now been sent")
		}
		wasUnconfirmed = isUnconfirmed
		printNewComments(pending)
	})
	printNewComments(outcome)
	if err == nil {
		return outcome, nil
	}
	if ctx.Err() != nil {
		return outcome, fmt.Errorf("stopped before the owner answered: %w", err)
	}
	return outcome, err
}

// requireStatus returns nil only if the request ended as wanted. timeout is for the message.
func requireStatus(outcome request.Outcome, wanted request.Status, timeout time.Duration) error {
	switch outcome.Status {
	case wanted:
		return nil
	case request.Declined:
		return refusal{error: errors.New(withOwnerText("declined", outcome.Answer)), exitCode: exitDeclined}
	case request.Expired:
		timedOut := fmt.Errorf("no answer in %s, so the request is withdrawn; ask again, or give a longer --timeout", timeout)
		if outcome.Unconfirmed != "" {
			timedOut = fmt.Errorf("the request could not be confirmed as sent in %s, so it is withdrawn; run `wigwag doctor`, and ask again", timeout)
		}
		return refusal{error: timedOut, exitCode: exitTimedOut}
	}
	return fmt.Errorf("the request ended as %s; ask again if it is still needed", outcome.Status)
}

// withOwnerText adds what the owner wrote, if anything, to a line.
func withOwnerText(line, ownerText string) string {
	if ownerText == "" {
		return line
	}
	return line + ": " + ownerText
}
