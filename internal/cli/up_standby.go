package cli

// This file is `wigwag up --stand-by`, which the service runs. Where an `up` by hand
// would exit or give up, this one waits, and takes over each job that falls free.

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// lookAgainEvery is how often a process that stands by looks whether a job has fallen free.
const lookAgainEvery = 2 * time.Second

// standBy returns only when ctx ends, or on a failure.
func (u *upCall) standBy(ctx context.Context) error {
	err := u.takeOver(ctx)
	if errors.Is(err, context.Canceled) {
		return nil // It was stopped while it waited.
	}
	return err
}

func (u *upCall) takeOver(ctx context.Context) error {
	if err := u.awaitAgents(ctx); err != nil {
		return err
	}
	// Not before now, since the flags of the `up` that ran until now were its own.
	if err := u.applyGrants(ctx); err != nil {
		return err
	}
	mustServe, err := u.mustServeHub(ctx)
	if err != nil {
		return err
	}
	if mustServe {
		return u.serveAndRun(ctx)
	}
	u.locks.EndStart()
	u.log.Info("running the agents; their hub is served elsewhere")
	return u.runAndServeLater(ctx)
}

// awaitAgents returns when this process is starting as the one that runs the agents.
func (u *upCall) awaitAgents(ctx context.Context) (err error) {
	for isFirst := true; ; isFirst = false {
		if err := u.locks.BeginStart(ctx); err != nil {
			return err
		}
		u.runsAgents, err = u.locks.ClaimAgents()
		if err != nil {
			return err
		}
		if u.runsAgents {
			return nil
		}
		u.locks.EndStart()
		if isFirst {
			u.log.Info("another wigwag up runs the agents; this one takes over when that ends")
		}
		if !loop.Sleep(ctx, lookAgainEvery) {
			return ctx.Err()
		}
	}
}

// runAndServeLater runs the agents at once. Their turns go on if this process has to take the hub over.
func (u *upCall) runAndServeLater(ctx context.Context) error {
	// The hub outlasts the agents, so that it hears how their turns ended.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	running, stopRunning := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		served <- u.serveWhenNeeded(serving)
		stopRunning()
	}()
	err := u.runAgents(running, nil)
	stopServing()
	if err != nil {
		<-served
		return err
	}
	return <-served
}

func (u *upCall) serveWhenNeeded(ctx context.Context) error {
	for loop.Sleep(ctx, lookAgainEvery) {
		// An `up` that is just starting may be about to serve the hub.
		if err := u.locks.BeginStart(ctx); err != nil {
			return err
		}
		mustServe, err := u.mustServeHub(ctx)
		if err != nil {
			return err
		}
		if mustServe {
			return u.withServer(ctx, u.log, func(h *hub.Hub, srv *server.Server) error {
				if err := u.joinLocalHub(ctx, h, srv); err != nil {
					return err
				}
				u.locks.EndStart()
				return srv.Serve(ctx)
			})
		}
		u.locks.EndStart()
	}
	return nil
}

// mustServeHub reports whether a hub is wanted here, and nothing else serves it.
func (u *upCall) mustServeHub(ctx context.Context) (bool, error) {
	if u.hubURL != "" {
		return false, nil
	}
	// At login the hub's own service may be a moment later than this one. It has the user's flags for the hub.
	if service.Hub.Installed() != nil {
		return false, nil
	}
	if _, served := u.localHub().Find(); served {
		return false, nil
	}
	agents, err := u.store.Agents(ctx)
	return u.wantsLocalHub(agents), err
}

// wantsLocalHub is false for a user whose agents are all on other hubs, and who gave no flag for one here.
func (c *call) wantsLocalHub(agents []store.Agent) bool {
	isLocal := func(agent store.Agent) bool { return agent.HubURL == "" }
	return len(agents) == 0 || slices.ContainsFunc(agents, isLocal) || len(c.givenHubFlags()) > 0
}

// givenHubFlags lists those of the command line that only the process that serves the hub can follow.
func (c *call) givenHubFlags() (given []string) {
	for _, spec := range append(slices.Clone(settings.Serve), settings.Bridge.Spec, settings.Folders.Spec) {
		if c.cmd.Flags().Changed(spec.Name) {
			given = append(given, "--"+spec.Name)
		}
	}
	return given
}
