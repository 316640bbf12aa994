package runner

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// standByFor is how long an agent waits before it looks whether another runner still has its key.
const standByFor = 30 * time.Second

// An agent is one stored agent, for as long as its key, folder and command stay the same.
type agent struct {
	id     string
	runner *Runner
	host   hosts.Host
	log    *slog.Logger
	// hub is nil if the stored address or key is malformed.
	hub Hub

	cancel context.CancelCauseFunc
	ended  chan struct{}

	mu     sync.Mutex
	stored store.Agent
}

var errRunnerStopped = errors.New("wigwag up was stopped")

func (r *Runner) startAgent(stored store.Agent) *agent {
	ctx, cancel := context.WithCancelCause(context.Background())
	a := &agent{
		id: stored.ID, runner: r, host: launch.HostOf(stored.Setup), log: r.options.Log.With("agent", stored.Name),
		cancel: cancel, ended: make(chan struct{}), stored: stored,
	}
	var err error
	a.hub, err = r.options.Connect(stored.Setup)
	go func() {
		defer loop.Nudge(r.changed)
		defer close(a.ended)
		if err != nil {
			a.log.Error("the agent cannot be run", "error", err)
			return
		}
		go received.KeepSweeping(ctx, func() []string { return []string{stored.Folder} })
		a.keepRunning(ctx)
	}()
	return a
}

// keepRunning starts one run after another, until ctx ends or the key does.
func (a *agent) keepRunning(ctx context.Context) {
	// A runner that has been displaced once no longer takes the agent over, or two would trade it for ever.
	takeOver := true
	for {
		err := a.runOnce(ctx, takeOver)
		switch {
		case ctx.Err() != nil:
			return
		case fault.Is(err, fault.Unauthenticated):
			a.log.Warn("the agent has stopped, since it was removed or its key was replaced or turned off; to have it back, run `wigwag up` with its host in its folder")
			return
		case fault.Is(err, fault.Conflict):
			if takeOver {
				a.log.Warn("another wigwag up has taken the agent over; this one stands by")
			}
			takeOver = false
		default:
			a.log.Error("the agent could not start, and will try again", "error", err)
		}
		if !loop.Sleep(ctx, standByFor) {
			return
		}
	}
}

// stop returns once the agent's hosts have ended.
func (a *agent) stop() {
	a.cancel(errRunnerStopped)
	<-a.ended
}

func (a *agent) hasEnded() bool {
	select {
	case <-a.ended:
		return true
	default:
		return false
	}
}

// configure takes what a later `wigwag up` has changed.
func (a *agent) configure(stored store.Agent) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stored.Path, a.stored.Grants = stored.Path, stored.Grants
}

func (a *agent) snapshot() store.Agent {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.stored
}

func (a *agent) setup() store.Setup { return a.snapshot().Setup }

func (a *agent) grants() store.Grants {
	grants := a.snapshot().Grants
	if a.isDeskSession() {
		grants.Mode = "" // That was chosen for the folders of the agents that the user added.
	}
	return grants
}

// rename takes the name that the hub has for the agent now.
func (a *agent) rename(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stored.Name = name
}

func (a *agent) setHostCommands(commands []work.Command) (changed bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	changed = !slices.Equal(a.stored.HostCommands, commands)
	a.stored.HostCommands = commands
	return changed
}

// stillHasItsKey asks the hub, since a key that was replaced may now be a cloud agent's.
func (a *agent) stillHasItsKey(ctx context.Context) bool {
	if a.hasEnded() || a.hub == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	err := a.hub.Call(ctx, "get_briefing", struct{}{}, nil)
	// A limit is applied only to a key that works.
	return err == nil || fault.Is(err, fault.RateLimited)
}
