package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Agent is an agent that was added with `wigwag up`.
type Agent struct {
	// ID is the hub's.
	ID string
	// RunnerID is made when the agent is first stored. It tells this store from another that has the same key.
	RunnerID string
	Setup
	Grants Grants
	// HostCommands are the slash commands that its host last offered.
	HostCommands []work.Command
}

// Setup says what an agent runs, and who it is on which hub.
type Setup struct {
	// Name is the one that it had when it was last added. The hub has the present one.
	Name string `json:"name"`
	Key  string `json:"key"`
	// HubURL is empty for the hub of this state folder. OwnerID is known only there.
	HubURL  string `json:"hub_url,omitempty"`
	OwnerID string `json:"owner_id,omitempty"`

	Folder string `json:"folder"`
	// Host is a name in the table of hosts. Any other ACP agent has a Command instead.
	Host    string   `json:"host,omitempty"`
	Command []string `json:"command,omitempty"`
	// Path is the PATH of the shell that added it, which finds the project's own tools.
	Path string `json:"path"`

	// Desk is set for an agent that only goes on with a desk session. That is no agent of any hub, and has no key.
	Desk *DeskSetup `json:"desk,omitempty"`
}

// DeskSetup has the parts of a [DeskSession] that its agent needs.
type DeskSetup struct {
	Key       string `json:"key"`
	SessionID string `json:"session_id"`
	IsCopy    bool   `json:"is_copy,omitempty"`
	Profile   string `json:"profile,omitempty"`
}

// Grants are what the flags of `wigwag up` allow an agent. They end with the process that runs it.
type Grants struct {
	// Mode is the one in which its sessions start. Without one, they start in the mode in which the host asks.
	Mode            string `json:"mode,omitempty"`
	AllowUnattended bool   `json:"allow_unattended,omitempty"`
	// TrustedAgents are the names of those whose hand-offs need no approval.
	TrustedAgents []string `json:"trusted_agents,omitempty"`
}

// Agents lists the agents that the user has added, oldest first.
func (s *Store) Agents(ctx context.Context) ([]Agent, error) {
	return s.agentsWhere(ctx, `NOT for_desk`)
}

// AgentsToRun is [Store.Agents] with those of desk sessions.
func (s *Store) AgentsToRun(ctx context.Context) ([]Agent, error) { return s.agentsWhere(ctx, `TRUE`) }

func (s *Store) agentsWhere(ctx context.Context, condition string) ([]Agent, error) {
	fields := func(a *Agent) []any {
		return []any{&a.ID, &a.RunnerID, db.JSON(&a.Setup), db.JSON(&a.Grants), db.JSON(&a.HostCommands)}
	}
	return db.AllRows(ctx, s.db, fields, `SELECT id, runner_id, setup, grants, commands FROM agents WHERE `+condition+` ORDER BY position`)
}

// SaveAgent adds an agent, or changes its setup and grants.
func (s *Store) SaveAgent(ctx context.Context, agent Agent) error {
	const q = `INSERT INTO agents (id, position, setup, grants) VALUES ($1, (SELECT coalesce(max(position), 0) + 1 FROM agents), $2, $3)
		ON CONFLICT (id) DO UPDATE SET setup = $2, grants = $3`
	return s.writeAndRing(ctx, "save the agent", newStatement(q, agent.ID, db.JSON(agent.Setup), db.JSON(agent.Grants)))
}

// GrantAll gives every agent the same grants.
func (s *Store) GrantAll(ctx context.Context, grants Grants) error {
	return s.writeAndRing(ctx, "save the agents' flags", newStatement(`UPDATE agents SET grants = $1`, db.JSON(grants)))
}

// RemoveAgent forgets an agent, with its key, sessions and unsent posts. It may be one that was never there.
func (s *Store) RemoveAgent(ctx context.Context, id string) error {
	return s.writeAndRing(ctx, "remove the agent", newStatement(`DELETE FROM agents WHERE id = $1`, id))
}

// writeAndRing commits, and wakes [Store.Watch].
func (s *Store) writeAndRing(ctx context.Context, what string, changes ...statement) error {
	if err := s.write(ctx, sqlite.Durable, what, changes...); err != nil {
		return err
	}
	return s.db.Ring()
}

// Watch calls changed whenever any process may have changed the agents or the desk sessions, until ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	return s.db.Watch(ctx, changed)
}

// SaveHostCommands replaces [Agent.HostCommands].
func (s *Store) SaveHostCommands(ctx context.Context, agentID string, commands []work.Command) error {
	return s.write(ctx, sqlite.Relaxed, "save the host's commands", newStatement(`UPDATE agents SET commands = $2 WHERE id = $1`, agentID, db.JSON(commands)))
}
