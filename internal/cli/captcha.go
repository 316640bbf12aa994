package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/signal/setup"
)

func captchaCommand() *cobra.Command {
	return labelCommand("captcha CHALLENGE [LINK]", "Solve the captcha that Signal wants before more sends", cobra.MaximumNArgs(2), captcha)
}

// captchaSteps is what the command prints when it gets a challenge and no link.
// It cannot prompt for the link, which is longer than the line that a terminal takes.
const captchaSteps = `1. Solve the captcha at %s
   in a browser on the same network as signal-cli.
2. Do not open the "Open Signal" link that appears: copy its address.
3. Soon after, run this with that address in place of LINK:

  wigwag captcha %s --account %s 'LINK'`

func captcha(ctx context.Context, c *call) error {
	if len(c.args) == 0 || strings.Contains(c.args[0], "://") {
		return usageError{errors.New("first give the challenge, which follows `wigwag captcha` in the error of the refused send; " +
			"if that named none, Signal only wants you to wait")}
	}
	l, err := c.label()
	if err != nil {
		return err
	}
	challenge := strings.TrimSpace(c.args[0])
	if len(c.args) == 1 {
		return c.print(nil, fmt.Sprintf(captchaSteps, setup.CaptchaPage, challenge, l.Name))
	}
	solution, err := setup.ParseCaptcha(c.args[1])
	if err != nil {
		return usageError{err}
	}
	if err := setup.SubmitCaptcha(ctx, l, challenge, solution); err != nil {
		return err
	}
	return c.print(nil, "Signal accepted the captcha. The send that failed can be made again.")
}
