package setup

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// CaptchaPage is where a person solves a captcha.
const CaptchaPage = "https://signalcaptchas.org/challenge/generate.html"

const (
	scheme      = "signalcaptcha://"
	maxSolution = 64 << 10
)

// ParseCaptcha reads the link of a solved captcha, also one that a terminal broke into lines.
func ParseCaptcha(text string) (string, error) {
	text = strings.Join(strings.Fields(text), "")
	if len(text) <= len(scheme) || len(text) > maxSolution || !strings.EqualFold(text[:len(scheme)], scheme) {
		return "", fault.Invalid("that is not a solved captcha; copy the address of the Open Signal link, which starts with %s and is under 64 KiB", scheme)
	}
	return text[len(scheme):], nil
}

// SubmitCaptcha answers the challenge of a refused send with what [ParseCaptcha] returned.
func SubmitCaptcha(ctx context.Context, l label.Label, challenge, solution string) error {
	client, err := account.Connect(l)
	if err != nil {
		return err
	}
	if err := client.SubmitRateLimitChallenge(ctx, challenge, solution); err != nil {
		return explain(l, err, "Solve a new one at "+CaptchaPage+" on the network that signal-cli uses, and give it with the latest error's challenge.")
	}
	return nil
}
