package receiver

// This file has the part of a status that is about sending.

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/delivery"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// SendProblem says why Signal's server takes no sends, and since when. It is empty if nothing is known against them.
func (s Status) SendProblem() string {
	switch {
	case !s.UnreachableSince.IsZero():
		return describeOutage(s)
	case s.SendLimit != nil:
		return s.SendLimit.describe()
	}
	return ""
}

func (l *SendLimit) describe() string {
	return "Signal has limited this account's sends since " + l.Since.Format(time.RFC3339)
}

func sendLimitOf(account label.Label, stored mirror.SendLimit) *SendLimit {
	if stored.Since == 0 {
		return nil
	}
	limit := &SendLimit{Since: timeOf(stored.Since), Until: timeOf(stored.Until)}
	if stored.Challenge != "" {
		limit.CaptchaCommand = delivery.Judge{Label: account.Name}.CaptchaCommand(stored.Challenge)
	}
	return limit
}

// withLimitAdvice adds the way out of a rate limit to a hint about receiving, since mending one does not mend the other.
func withLimitAdvice(hint fault.Wording, status Status) fault.Wording {
	limit := status.SendLimit
	if limit == nil {
		return hint
	}
	until := limit.Until.Format(time.RFC3339)
	advice := fault.Wordf("%s, so they may fail until %s.", limit.describe(), until)
	if limit.CaptchaCommand != "" {
		advice = fault.Wordf("%s %s can end that with `%s`.", advice, fault.TheUser, limit.CaptchaCommand)
	}
	if hint.ForAgent == "" {
		return advice
	}
	return fault.Wordf("%s %s", hint, advice)
}
