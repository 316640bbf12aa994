package runner

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// DefaultIdleAfter is how long a host runs on with nothing to do. Each takes hundreds of megabytes.
const DefaultIdleAfter = 10 * time.Minute

// ErrNoAgents ends a runner that has none left to run.
var ErrNoAgents = errors.New("no agent is left to run, since each was removed or has lost its key; run `wigwag up HOST` in a project to add one")

// Options configure a [Runner].
type Options struct {
	// Connect returns an agent's way to its hub. It makes no call yet.
	Connect func(store.Setup) (Hub, error)
	// NeedsAgents makes [Runner.Run] fail with [ErrNoAgents], where the process has no other job. Listening for desk sessions is one.
	NeedsAgents bool
	// SendRules say which files a host may send, from its folder.
	SendRules source.Rules
	// Version is wigwag's, which hosts are told.
	Version string
	Log     *slog.Logger
	// IdleAfter is [DefaultIdleAfter] unless set.
	IdleAfter time.Duration
}

// Runner runs all the agents of a store. Only one may use a store at a time.
type Runner struct {
	store   *store.Store
	options Options
	changed chan struct{}

	mu     sync.Mutex
	agents map[string]*agent
}

// New returns a runner that has not started.
func New(s *store.Store, options Options) *Runner {
	options.IdleAfter = cmp.Or(options.IdleAfter, DefaultIdleAfter)
	return &Runner{store: s, options: options, changed: make(chan struct{}, 1), agents: map[string]*agent{}}
}

// Run runs the agents, and those that are added meanwhile, until ctx ends. It then ends
// their turns and hosts, and takes a moment to tell the hub, which should still be there.
func (r *Runner) Run(ctx context.Context) error {
	if err := r.store.Watch(ctx, func() { loop.Nudge(r.changed) }); err != nil {
		return err
	}
	defer r.stopAll()
	for {
		// The end of ctx is an ordinary stop, and must not show as a failed read.
		stored, err := r.store.AgentsToRun(context.WithoutCancel(ctx))
		if err != nil {
			return err
		}
		if running := r.follow(stored); running == 0 && r.options.NeedsAgents && !r.hasDeskSessions(ctx) {
			return ErrNoAgents
		}
		select {
		case <-r.changed:
		case <-ctx.Done():
			return nil
		}
	}
}

func (r *Runner) hasDeskSessions(ctx context.Context) bool {
	has, _ := r.store.HasDeskSessions(context.WithoutCancel(ctx)) // Whatever serves them reports a failure.
	return has
}

// follow makes the agents that run agree with those that are stored, and says how many run.
func (r *Runner) follow(stored []store.Agent) (running int) {
	wanted := map[string]store.Agent{}
	for _, next := range stored {
		wanted[next.ID] = next
	}
	for _, current := range r.list() {
		next, isWanted := wanted[current.id]
		if isWanted && runsTheSame(current.setup(), next.Setup) {
			continue
		}
		current.stop()
		r.remove(current)
	}
	for _, next := range stored {
		current := r.find(next.ID)
		if current == nil {
			current = r.startAgent(next)
			r.add(current)
		}
		current.configure(next)
		if !current.hasEnded() {
			running++
		}
	}
	return running
}

// runsTheSame ignores what can change without ending the agent's turns.
func runsTheSame(before, after store.Setup) bool {
	before.Name, before.Path = after.Name, after.Path
	return reflect.DeepEqual(before, after)
}

func (r *Runner) stopAll() {
	var stopping sync.WaitGroup
	for _, current := range r.list() {
		stopping.Go(current.stop)
	}
	stopping.Wait()
}

// find returns nil for an agent that is not this runner's.
func (r *Runner) find(agentID string) *agent {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.agents[agentID]
}

func (r *Runner) list() []*agent {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.agents))
}

func (r *Runner) add(a *agent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.agents[a.id] = a
}

func (r *Runner) remove(a *agent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.agents, a.id)
}
