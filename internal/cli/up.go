package cli

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	hubstore "github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/uplock"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func upCommand() *cobra.Command {
	cmd := hubCommand("up [HOST] [-- COMMAND...]", "Run a coding agent here, and work with it from a browser or phone", refuseLoosePublic, up)
	cmd.Long = "Runs a coding agent in this folder, as an agent of your hub. HOST is claude, codex, gemini or opencode; " +
		"any other agent that speaks ACP is given as a command after --. Agents that were added before run too, and your replies reach sessions that hooks have written from.\n" +
		"It starts a hub unless one runs on the state folder. With WIGWAG_URL and WIGWAG_KEY, it is that agent on that hub."
	cmd.Example = "  wigwag up claude\n  wigwag up codex --name reviewer\n  wigwag up -- some-agent --acp\n  wigwag up"
	cmd.ValidArgs = hosts.Names(hosts.WithACP())
	cmd.Flags().String("name", "", "the agent's `NAME` (default FOLDER-HOST)")
	cmd.Flags().Bool("added-only", false, "run the agents that were added before, and add none even if there are none")
	cmd.Flags().Bool("stand-by", false, "with --added-only, keep running, and take over the agents and the hub when another wigwag leaves them")
	settings.AddFlags(cmd.Flags(), settings.Up...)
	settings.AddFlags(cmd.Flags(), settings.Serve...)
	addBridgeFlags(cmd)
	return cmd
}

// An upCall is one run of `wigwag up`.
type upCall struct {
	*call
	log      *slog.Logger
	stateDir string
	store    *store.Store
	grants   store.Grants
	// folders are the parents of those in which the web app may start an agent.
	folders []string
	// sendRules say which files the agents may send.
	sendRules source.Rules
	// hubURL and key are set for an agent on a hub elsewhere.
	hubURL, key string
	// wanted is the agent to add or find. It is nil if only those from before are to run.
	wanted *store.Agent
	// hasDeskSessions says that there are some whose replies to listen for, as this process starts.
	hasDeskSessions bool
	// runsAgents says that no other `up` does, on this state folder.
	runsAgents bool
	locks      uplock.Locks
}

func up(ctx context.Context, c *call) error {
	u := &upCall{call: c, log: c.serverLog()}
	if err := u.readSettings(); err != nil {
		return err
	}
	if err := u.readArguments(); err != nil {
		return err
	}
	var err error
	u.store, err = store.Open(ctx, u.stateDir)
	if err != nil {
		return err
	}
	defer u.store.Close()
	u.hasDeskSessions, err = u.store.HasDeskSessions(ctx)
	if err != nil {
		return err
	}
	if err := u.chooseHostIfNone(ctx); err != nil {
		return err
	}

	u.locks = uplock.In(u.stateDir)
	defer u.locks.Close()
	if u.boolFlag("stand-by") {
		return u.standBy(ctx)
	}
	if err := u.locks.BeginStart(ctx); err != nil {
		return err
	}
	u.runsAgents, err = u.locks.ClaimAgents()
	if err != nil {
		return err
	}

	_, hubRuns := u.localHub().Find()
	servesHub := u.hubURL == "" && !hubRuns
	doesBoth := servesHub && u.runsAgents
	if len(u.folders) > 0 && !doesBoth {
		return usageError{errors.New("--folders needs the hub and the agents in this very process; stop the other wigwag, unset WIGWAG_URL, or leave --folders out")}
	}
	if err := u.applyGrants(ctx); err != nil {
		return err
	}
	if servesHub {
		return u.serveAndRun(ctx)
	}
	return u.joinAndRun(ctx)
}

func (u *upCall) readSettings() error {
	u.grants = store.Grants{
		Mode: settings.Mode.Get(u.values), AllowUnattended: settings.AllowUnattended.Get(u.values), TrustedAgents: settings.TrustAgents.Get(u.values),
	}
	u.folders = settings.Folders.Get(u.values)
	u.hubURL, u.key = settings.URL.Get(u.values), settings.Key.Get(u.values)
	u.stateDir = settings.StateDir.Get(u.values)
	u.sendRules = u.sourceRules()
	// --db can put the hub's file in a project.
	u.sendRules.Private = append(u.sendRules.Private, u.hubLocation(), u.hubLocation()+"-wal")
	if err := u.checkSettings(); err != nil {
		return err
	}
	if u.boolFlag("stand-by") && !u.boolFlag("added-only") {
		return usageError{errors.New("--stand-by is for the agents that were added before; give --added-only too")}
	}
	if (u.hubURL == "") != (u.key == "") {
		return usageError{errors.New("only one of WIGWAG_URL and WIGWAG_KEY is set; set both for an agent on that hub, or neither for a hub here")}
	}
	return nil
}

// applyGrants ends the grants of an earlier process, so that no agent has more than a running `up` was given.
// With a host named, the flags are for that agent alone, which gets them when it is stored.
func (u *upCall) applyGrants(ctx context.Context) error {
	isForAll := u.wanted == nil
	hasGrants := u.grants.Mode != "" || u.grants.AllowUnattended || len(u.grants.TrustedAgents) > 0
	switch {
	case u.runsAgents:
		return u.store.GrantAll(ctx, u.grantsForOthers())
	case isForAll && hasGrants:
		return u.store.GrantAll(ctx, u.grants)
	}
	return nil
}

// grantsForOthers are those of every agent but the wanted one. With a host named, the flags are for that agent alone.
func (u *upCall) grantsForOthers() store.Grants {
	if u.wanted != nil {
		return store.Grants{}
	}
	return u.grants
}

// joinAndRun is for a hub that another process serves.
func (u *upCall) joinAndRun(ctx context.Context) error {
	var err error
	if u.hubURL != "" {
		err = u.joinRemoteHub(ctx)
	} else {
		err = u.withHub(ctx, hubstore.Change, func(h *hub.Hub, _ *hubstore.Store) error { return u.joinLocalHub(ctx, h, nil) })
	}
	if err != nil {
		return err
	}
	u.locks.EndStart()
	if !u.runsAgents {
		return nil
	}
	return u.runAgents(ctx, nil)
}

// serveAndRun serves the hub until the agents have stopped, so that it hears how their turns ended.
func (u *upCall) serveAndRun(ctx context.Context) error {
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServing()
	// Until there are agents to wait for, the hub stops with ctx.
	detachFromContext := context.AfterFunc(ctx, stopServing)

	return u.withServer(serving, u.log, func(h *hub.Hub, srv *server.Server) error {
		if err := u.joinLocalHub(serving, h, srv); err != nil {
			return err
		}
		u.locks.EndStart()
		if !u.runsAgents {
			return srv.Serve(serving)
		}
		detachFromContext()
		running, stopRunning := context.WithCancel(ctx)
		ran := make(chan error, 1)
		go func() {
			ran <- u.runAgents(running, h)
			stopServing()
		}()
		err := srv.Serve(serving)
		stopRunning()
		return errors.Join(err, <-ran)
	})
}
