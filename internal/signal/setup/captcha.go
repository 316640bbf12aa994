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
	captchaScheme      = "signalcaptcha://"
	maxCaptchaLinkSize = 64 << 10
)

// ParseCaptcha returns the solution in a solved captcha's link, even if a terminal broke the link into lines.
func ParseCaptcha(pasted string) (string, error) {
	link := strings.Join(strings.Fields(pasted), "")
	hasSolution := len(link) > len(captchaScheme) && strings.EqualFold(link[:len(captchaScheme)], captchaScheme)
	if !hasSolution || len(link) > maxCaptchaLinkSize {
		return "", fault.Invalid("that is not a solved captcha; copy the address of the Open Signal link, which starts with %s and is under 64 KiB", captchaScheme)
	}
	return link[len(captchaScheme):], nil
}

// SubmitCaptcha answers the challenge of a refused send with what [ParseCaptcha] returned.
func SubmitCaptcha(ctx context.Context, l label.Label, challenge, solution string) error {
	client, err := account.Connect(l)
	if err != nil {
		return err
	}
	if err := client.SubmitRateLimitChallenge(ctx, challenge, solution); err != nil {
		return withNextStep(l, err, "Solve a new one at "+CaptchaPage+" on the network that signal-cli uses, and give it with the latest error's challenge.")
	}
	return nil
}
