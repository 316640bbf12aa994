package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/uplock"
	"github.com/wigwag-mcp/wigwag/internal/service"
)

const (
	// oldestNode is the major version that the adapters need.
	oldestNode = 22
	// nodeTimeout leaves time for a version manager that stands in for Node.
	nodeTimeout = 15 * time.Second
	// startTimeout bounds the wait for an `up` that is just starting.
	startTimeout = 5 * time.Second
)

// checkUp checks the agents that `wigwag up` has added. It says nothing to a user who has neither one nor the service.
func (c *checker) checkUp(ctx context.Context, h Hub) {
	c.checkJobService(ctx, service.Up)
	if h.StateDir == "" {
		return
	}
	agents, err := store.AgentsIn(ctx, h.StateDir)
	if err != nil {
		c.add(Problem, "up", "Its agents cannot be read: "+err.Error()+".",
			"If the file is damaged, stop `wigwag up`, move it away with its -wal and -shm files, and add the agents again.")
		return
	}
	if len(agents) == 0 {
		return
	}
	c.checkUpRuns(ctx, h)
	for _, agent := range agents {
		c.checkAgent(ctx, agent.Setup)
	}
}

func (c *checker) checkUpRuns(ctx context.Context, h Hub) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	switch running, err := uplock.IsRunning(ctx, h.StateDir); {
	case ctx.Err() != nil:
		c.add(Notice, "up", "One is still starting.", "Run this again in a minute.")
	case err != nil:
		c.add(Problem, "up", err.Error()+".", "Check the state folder's permissions.")
	case running:
		c.add(OK, "up", "running", "")
	default:
		c.addUnredacted(Notice, "up", "It is not running, so its agents are offline.",
			"Run `wigwag up"+h.Flags+"`, or `"+service.Up.InstallCommand()+h.Flags+"` to keep it running.")
	}
}

// checkAgent starts no host. It names no argument of a command, since one may be a key.
func (c *checker) checkAgent(ctx context.Context, setup store.Setup) {
	plan, err := launch.Prepare(setup)
	if err != nil {
		c.add(Problem, "agent", setup.Name+" cannot start.", err.Error())
		return
	}
	program := plan.Command.Program
	if plan.Download != "" {
		program = plan.HostProgram // The command is npx, which says nothing about the agent.
	}
	detail := fmt.Sprintf("%s: %s in %s", setup.Name, program, setup.Folder)
	if setup.HubURL != "" {
		detail += ", on the hub at " + concealURL(setup.HubURL)
	}
	c.add(OK, "agent", detail, "")
	if plan.Download != "" {
		c.checkNode(ctx, setup, plan.Download)
	}
}

// checkNode is for an agent whose adapter npx fetches and runs.
func (c *checker) checkNode(ctx context.Context, setup store.Setup, download string) {
	install := fmt.Sprintf("Install Node.js %d or later, and run `wigwag up %s` in %s, which takes the new PATH.",
		oldestNode, launch.HostOf(setup).Command, setup.Folder)
	switch node := nodeVersion(ctx, setup); {
	case node == 0:
		c.add(Problem, "adapter", setup.Name+" needs Node for its adapter, and has none that works.", install)
	case node < oldestNode:
		c.add(Problem, "adapter", fmt.Sprintf("%s has Node %d, which is too old for its adapter.", setup.Name, node), install)
	default:
		c.add(Notice, "adapter", fmt.Sprintf("%s has Node %d. Unless it has done so before, npx fetches %s, with the next message.", setup.Name, node, download), "")
	}
}

// nodeVersion is the major version of the Node that the agent would get, or 0. That can depend on its PATH and its folder.
func nodeVersion(ctx context.Context, setup store.Setup) (major int) {
	plan, err := launch.Prepare(store.Setup{Folder: setup.Folder, Path: setup.Path, Command: []string{"node"}})
	if err != nil {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, nodeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, plan.Command.Program, "--version")
	cmd.Dir, cmd.Env, cmd.WaitDelay = plan.Command.Folder, plan.Command.Env, time.Second
	out, _ := cmd.Output()
	_, _ = fmt.Sscanf(string(out), "v%d", &major) // Anything else leaves it 0.
	return major
}
