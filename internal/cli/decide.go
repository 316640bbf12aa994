package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

const defaultTimeout = 10 * time.Minute

// A refusal is an owner's no or their silence, each with an exit code of its own.
type refusal struct {
	error
	exit int
}

// decide puts the command's argument to the owner, and fails unless the outcome is the wanted one.
func (c *call) decide(ctx context.Context, r request.Spec, wanted request.Status, timeout time.Duration) (request.Outcome, error) {
	var err error
	if r.Subject, err = c.subject(ctx, strings.Fields(c.cmd.Use)[1]); err != nil {
		return request.Outcome{}, err
	}
	if !utf8.ValidString(r.Subject + " " + r.Context + " " + strings.Join(r.Options, " ")) {
		return request.Outcome{}, usageError{errors.New("the text is not UTF-8, so your owner would see something else; convert it, for example with `iconv`")}
	}
	asker, err := c.asker(ctx, c.session())
	if err != nil {
		return request.Outcome{}, err
	}
	defer asker.Close()
	outcome, err := c.put(ctx, asker, r, timeout)
	if err == nil && c.wantsJSON() {
		err = c.print(struct {
			Status   request.Status `json:"status"`
			Answer   string         `json:"answer,omitempty"`
			Comments []string       `json:"comments,omitempty"`
		}(outcome), "")
	}
	if err != nil || outcome.Status == wanted {
		return outcome, err
	}
	switch outcome.Status {
	case request.Declined:
		return outcome, refusal{errors.New(withWords("declined", outcome.Answer)), exitDeclined}
	case request.Expired:
		return outcome, refusal{fmt.Errorf("no answer in %s, so the request is withdrawn; ask again, or give a longer --timeout", timeout), exitTimedOut}
	}
	return outcome, fmt.Errorf("the request ended as %s; ask again if it is still needed", outcome.Status)
}

// put waits for the outcome, and passes the owner's comments on as they come.
func (c *call) put(ctx context.Context, asker request.Asker, r request.Spec, timeout time.Duration) (request.Outcome, error) {
	told := 0
	tell := func(outcome request.Outcome) {
		for ; told < len(outcome.Comments); told++ {
			fmt.Fprintln(c.cmd.ErrOrStderr(), withWords("wigwag: the owner wrote", outcome.Comments[told]))
		}
	}
	outcome, err := request.Put(ctx, asker, r, timeout, tell)
	tell(outcome)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("stopped before the owner answered: %w", err)
	}
	return outcome, err
}

func withWords(what, words string) string {
	if words == "" {
		return what
	}
	return what + ": " + words
}

// timeoutFlag is how long the owner has. A bare number is seconds.
type timeoutFlag time.Duration

func (f *timeoutFlag) String() string { return time.Duration(*f).String() }

func (f *timeoutFlag) Type() string { return "duration" }

func (f *timeoutFlag) Set(text string) error {
	timeout, err := settings.ParseDuration(text)
	if err != nil || timeout <= 0 || timeout > request.MaxTimeout {
		return fmt.Errorf("write it like 90s, 10m or 2h, up to %gh", request.MaxTimeout.Hours())
	}
	*f = timeoutFlag(timeout)
	return nil
}
