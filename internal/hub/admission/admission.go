// Package admission keeps a hub's listeners within bounds, whoever calls.
//
// A call is a stranger's until its handler reports a valid key with [AgentSignedIn] or
// [OwnerSignedIn]. Strangers' calls are counted, and refused past a limit. Signed-in calls
// are never counted, and their bodies take memory from pools that strangers cannot touch.
//
// A handler that is not behind a [Gate] works as well, without these limits.
package admission

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

// Limits are those of one process.
type Limits struct {
	// CallsPerAddress and CallsInAll bound the calls with no valid key in each Window.
	CallsPerAddress, CallsInAll int
	Window                      time.Duration
	// StrangerBytes, AgentBytes and OwnerBytes bound the memory of each group's unfinished calls.
	StrangerBytes, AgentBytes, OwnerBytes int64
	// BytesEach is the share of that which one agent or owner may take.
	BytesEach int64
	// ConnectionBytes bounds the memory of connections that have shown no key, and of calls while their key is checked.
	ConnectionBytes int64
}

// DefaultLimits are those that docs/reference/security.md states.
var DefaultLimits = Limits{
	CallsPerAddress: 1_200,
	CallsInAll:      6_000,
	Window:          time.Minute,
	StrangerBytes:   16 << 20,
	AgentBytes:      64 << 20,
	OwnerBytes:      32 << 20,
	BytesEach:       16 << 20,
	// This leaves room for thousands of agents that connect at once, as they do after a restart.
	ConnectionBytes: 4_096 * baseBytes,
}

// A Gate applies one set of limits to any number of listeners.
type Gate struct {
	keyless                                *keylessCounter
	strangers, agents, owners, connections *pool

	refusedKeyless atomic.Uint64
	log            *slog.Logger
	logSometimes   rate.Sometimes
}

// New returns a gate that logs at most one line in ten minutes.
func New(limits Limits, log *slog.Logger) *Gate {
	g := &Gate{log: log, logSometimes: rate.Sometimes{Interval: 10 * time.Minute}}
	g.keyless = &keylessCounter{limits: limits, known: map[netip.Prefix]bool{}}
	g.strangers = g.newPool("strangers", limits.StrangerBytes, noLimit)
	g.agents = g.newPool("agents", limits.AgentBytes, limits.BytesEach)
	g.owners = g.newPool("owners", limits.OwnerBytes, limits.BytesEach)
	g.connections = g.newPool("connections", limits.ConnectionBytes, noLimit)
	return g
}

func (g *Gate) newPool(name string, limit, limitEach int64) *pool {
	return &pool{
		name: name, limit: limit, limitEach: limitEach, memory: semaphore.NewWeighted(limit),
		warn:  func() { g.warn("unfinished requests reached a limit on memory; some are cut off", "of", name) },
		holds: map[*hold]struct{}{}, byHolder: map[string]int64{},
	}
}

func (g *Gate) warn(message string, args ...any) {
	g.logSometimes.Do(func() { g.log.Warn(message, args...) })
}

// limitCalls applies the limits on calls to next.
func (g *Gate) limitCalls(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{ResponseWriter: w, gate: g, request: r, connection: connectionIn(r.Context()), pool: g.strangers}
		c.connection.beginCall()
		if !c.connection.isTrusted.Load() {
			c.holdStranger(g.connections)
		}
		admitted := r.WithContext(context.WithValue(r.Context(), callKey{}, c))
		defer func() {
			c.end()
			// The mux sets the pattern on our copy, but the metrics read it from the original.
			r.Pattern = admitted.Pattern
		}()
		next.ServeHTTP(c, admitted)
		c.beginAnswer(http.StatusOK) // The handler may have written nothing.
	})
}

// Usage is what a gate holds now, and what it has refused so far.
type Usage struct {
	// HeldBytes has the pools: strangers, agents, owners and connections.
	HeldBytes map[string]int64
	// Refusals has those too, and keyless_calls.
	Refusals map[string]uint64
}

// Usage is for the metrics.
func (g *Gate) Usage() Usage {
	usage := Usage{HeldBytes: map[string]int64{}, Refusals: map[string]uint64{"keyless_calls": g.refusedKeyless.Load()}}
	for _, p := range []*pool{g.strangers, g.agents, g.owners, g.connections} {
		usage.HeldBytes[p.name], usage.Refusals[p.name] = p.usage()
	}
	return usage
}
