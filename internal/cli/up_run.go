package cli

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/hub/local"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/runner"
	"github.com/wigwag-mcp/wigwag/internal/runner/desk"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// runAgents runs the agents, and takes replies to desk sessions, until ctx ends. h is the hub of this process, or nil.
func (u *upCall) runAgents(ctx context.Context, h *hub.Hub) error {
	desks := u.newDeskService()
	defer desks.Close()
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		served <- desks.Run(ctx)
		stop()
	}()
	err := u.newRunner(ctx, h, desks).Run(ctx)
	stop()
	return errors.Join(err, <-served)
}

func (u *upCall) newDeskService() *desk.Service {
	options := desk.Options{Grants: u.grantsForOthers(), Log: u.log}
	options.Open = func(ctx context.Context, wanted store.Channel) (desk.Channel, error) {
		const forRunner = true
		return u.openDeskChannel(ctx, wanted, forRunner)
	}
	return desk.New(u.store, options)
}

func (u *upCall) newRunner(ctx context.Context, h *hub.Hub, desks *desk.Service) *runner.Runner {
	localHub := u.localHub()
	connect := func(setup store.Setup) (runner.Hub, error) {
		switch {
		case setup.Desk != nil:
			return desks.AgentLine(ctx, setup.Desk.Key)
		case setup.HubURL != "":
			return remoteHub(setup.HubURL, setup.Key)
		case h != nil:
			return tools.InProcess{Hub: h, Key: setup.Key, Log: u.log}, nil
		}
		return &local.RunnerClient{Hub: localHub, Key: setup.Key}, nil
	}
	needsAgents := h == nil && !u.boolFlag("stand-by")
	return runner.New(u.store, runner.Options{Connect: connect, NeedsAgents: needsAgents, SendRules: u.sendRules, Version: version(), Log: u.log})
}

func remoteHub(url, key string) (runner.Hub, error) {
	hubClient, err := client.New(url, key)
	if err != nil {
		return nil, err
	}
	return hubClient.ForRunner(), nil
}
