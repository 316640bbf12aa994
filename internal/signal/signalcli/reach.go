package signalcli

// signal-cli has no call that says whether it is connected. This file reads that from the outcomes of other calls.

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Reach is what one event shows of the way from signal-cli to Signal's server.
type Reach int

const (
	// ReachUnknown is the result of most calls, since signal-cli answers them by itself.
	ReachUnknown Reach = iota
	// Reached means that the server answered, even if it refused that one call.
	Reached
	// Unreachable means that nothing gets through, either for the network or for a [Lockout].
	Unreachable
)

// Observation is all that one call shows of Signal's server.
type Observation struct {
	Reach Reach
	// Lockout is set, beside [Unreachable], if the server refuses every call of this signal-cli or this account.
	Lockout Lockout
	// IsProbe is set for a probe that failed on the network. A failed send cannot tell that from a lockout.
	IsProbe bool
	// Limit is set if a send ran into a rate limit. LiftsLimit is set by a confirmed send and by an accepted captcha.
	Limit      *RateLimit
	LiftsLimit bool
}

const (
	// probeTimeout is how long each call of [Client.Online] waits for the server.
	probeTimeout = 10 * time.Second
	// observeTimeout bounds how long an [Observer] holds up a call's result.
	observeTimeout = 2 * time.Second
)

// Observer stores what a client's calls show. It is not told of a call that shows nothing.
type Observer func(context.Context, Observation) error

// Observed returns a copy of the client that tells observe of each call that reaches Signal's server, or fails to.
func (c *Client) Observed(observe Observer) *Client {
	observed := *c
	observed.observer = observe
	return &observed
}

func (c *Client) observe(ctx context.Context, seen Observation) {
	if c.observer == nil || seen == (Observation{}) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), observeTimeout)
	defer cancel()
	_ = c.observer(ctx, seen) // A send's outcome must not depend on this, and the next call is observed again.
}

// Online reports whether the daemon can reach Signal's server, and is not locked out. It sends nothing to anybody.
//
// It first lists the account's devices, which asks the server that carries the messages. Failing
// that, it looks up the account's own number, unless account is a UUID. Signal rations look-ups.
func (c *Client) Online(ctx context.Context, account string) bool {
	devicesErr := c.probe(ctx, "listDevices", nil)
	if lockoutOf("listDevices", devicesErr) != "" {
		return false
	}
	if reachOfRequest(devicesErr) == Reached {
		return true
	}
	if strings.HasPrefix(account, "+") {
		lookUpErr := c.probe(ctx, "getUserStatus", Params{"recipient": []string{account}})
		if reachOfRequest(lookUpErr) == Reached {
			return true
		}
	}
	// A failed look-up shows no outage, since another server answers those.
	timedOut := errors.Is(devicesErr, context.DeadlineExceeded) && ctx.Err() == nil
	if timedOut || HasCode(devicesErr, CodeIO) {
		c.observe(ctx, Observation{Reach: Unreachable, IsProbe: true})
	}
	return false
}

func (c *Client) probe(ctx context.Context, method string, params Params) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return c.Call(ctx, method, params, nil)
}

// observationOf judges a finished call. result is what it was decoded into.
func observationOf(method string, result any, err error) Observation {
	if lockout := lockoutOf(method, err); lockout != "" {
		return Observation{Reach: Unreachable, Lockout: lockout}
	}
	sent, isWrite := result.(*Sent)
	switch {
	case isWrite && method == "sendTyping":
		return Observation{Reach: reachOfWrite(*sent, err)} // It is no message, so it shows nothing of the limit on those.
	case isWrite:
		isConfirmed := slices.ContainsFunc(sent.Results, func(r Result) bool { return r.Type == Success })
		return Observation{Reach: reachOfWrite(*sent, err), Limit: rateLimitOf(err), LiftsLimit: isConfirmed}
	case method == "listDevices", method == "getUserStatus":
		return Observation{Reach: reachOfRequest(err)}
	case method == "submitRateLimitChallenge" && err == nil:
		return Observation{Reach: Reached, LiftsLimit: true}
	}
	return Observation{}
}

var (
	// refusedByServer finds an HTTP status of 400 to 499 in signal-cli's error. One of 500 or more is the server being down.
	refusedByServer  = text.LazyRegexp(`: \[4\d\d\]`)
	networkException = text.LazyRegexp(`\((?:Socket|SocketTimeout|Connect|UnknownHost|NoRouteToHost|PushNetwork|WebSocketUnavailable)Exception\)`)
)

// reachOfRequest judges a call that always goes to a server. It is never [Unreachable].
func reachOfRequest(err error) Reach {
	if err == nil {
		return Reached
	}
	refusal, ok := errors.AsType[*RPCError](err)
	if !ok {
		return ReachUnknown
	}
	if lockoutIn(refusal) != "" {
		return ReachUnknown // It may be a lockout, so it must not end one.
	}
	if refusal.Code == CodeRateLimit || refusedByServer().MatchString(refusal.Message) {
		return Reached
	}
	return ReachUnknown
}

func reachOfWrite(sent Sent, err error) Reach {
	refusal, refused := errors.AsType[*RPCError](err)
	switch {
	case !refused:
		return reachOfResults(sent.Results)
	case refusal.Response != nil:
		return reachOfResults(refusal.Response.Results)
	case networkException().MatchString(refusal.Message):
		return Unreachable
	}
	return reachOfRequest(err)
}

// reachOfResults passes over an unregistered recipient and a changed safety number, which signal-cli also reports when it is offline.
func reachOfResults(results []Result) Reach {
	reach := ReachUnknown
	for _, result := range results {
		switch result.Type {
		case Success, RateLimitFailure, ProofRequiredFailure:
			return Reached
		case NetworkFailure:
			reach = Unreachable
		}
	}
	return reach
}
