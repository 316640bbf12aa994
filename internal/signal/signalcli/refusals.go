package signalcli

// This file reads the refusals of Signal's server that outlast the call which met them.

import (
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Lockout is why Signal's server refuses every call, and hands over no messages. The mirror stores these names.
type Lockout string

const (
	Outdated     Lockout = "outdated"
	Unauthorized Lockout = "unauthorized"
)

// Cause is a clause.
func (l Lockout) Cause() string {
	if l == Outdated {
		return "Signal's server refuses this signal-cli as too old (status 499)"
	}
	return "Signal's server refuses this device's login (status 401 or 403)"
}

// NextStep completes "You can".
func (l Lockout) NextStep() string {
	if l == Outdated {
		return updateSignalCLI + ", and restart it"
	}
	return "look under Linked devices on the phone, and link or register the account again if it was removed; otherwise check any proxy"
}

var (
	outdatedSign     = text.LazyRegexp(`: \[499\]|\(DeprecatedVersionException\)`)
	unauthorizedSign = text.LazyRegexp(`: \[40[13]\]|Authorization failed!|\(AuthorizationFailedException\)`)
)

// lockoutOf returns the lockout that a call's error proves, or "". Only the list of devices proves one: every
// device may ask for it, whereas a send can be refused for its group, and a look-up by the server that answers those.
func lockoutOf(method string, err error) Lockout {
	refusal, refused := errors.AsType[*RPCError](err)
	if !refused || method != "listDevices" {
		return ""
	}
	return lockoutIn(refusal)
}

func lockoutIn(refusal *RPCError) Lockout {
	switch {
	case outdatedSign().MatchString(refusal.Message):
		return Outdated
	case unauthorizedSign().MatchString(refusal.Message):
		return Unauthorized
	}
	return ""
}

// RateLimit is Signal's limit on an account's sends.
type RateLimit struct {
	// Wait is zero if Signal named none.
	Wait time.Duration
	// Challenge is set if solving a captcha lifts the limit.
	Challenge string
}

// longestWait bounds the wait that is believed. Signal's longest is a day.
const longestWait = 7 * 24 * time.Hour

// rateLimitOf returns the limit that stopped a write, or nil. Of a group's several, it takes the longest.
func rateLimitOf(err error) *RateLimit {
	refusal, refused := errors.AsType[*RPCError](err)
	if !refused {
		return nil
	}
	var limit *RateLimit
	if refusal.Code == CodeRateLimit || refusal.HitRateLimit() {
		limit = &RateLimit{}
	}
	if refusal.Response == nil {
		return limit
	}
	for _, result := range refusal.Response.Results {
		if result.Type != RateLimitFailure && result.Type != ProofRequiredFailure {
			continue
		}
		wait := time.Duration(min(max(result.RetryAfterSeconds, 0), int64(longestWait.Seconds()))) * time.Second
		if limit == nil || wait >= limit.Wait {
			limit = &RateLimit{Wait: wait, Challenge: result.Token}
		}
	}
	return limit
}
