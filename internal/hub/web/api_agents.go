package web

import (
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
)

type agentList struct {
	Agents []hub.AgentInfo `json:"agents"`
}

type agentIDs struct {
	AgentIDs []string `json:"agent_ids"`
}

type setupList struct {
	Setups []hub.Setup `json:"setups"`
}

func agentRoutes() []route {
	return []route{
		get("/agents", "listAgents", "List your agents, oldest first",
			noBody(func(c call) (agentList, error) {
				agents, err := c.owner.Agents(c.ctx)
				return agentList{agents}, err
			})),
		post("/agents", "addAgent", "Add an agent; its key is shown once",
			withBody(func(c call, agent hub.NewAgent) (hub.Setup, error) {
				return c.owner.AddAgent(c.ctx, agent)
			})),
		get("/agents/{id}", "getAgent", "One agent, by id or name",
			noBody(func(c call) (hub.AgentInfo, error) {
				return c.owner.Agent(c.ctx, c.id)
			})),
		patch("/agents/{id}", "updateAgent", "Change an agent",
			withBody(func(c call, change hub.AgentChange) (hub.AgentInfo, error) {
				return c.owner.UpdateAgent(c.ctx, c.id, change)
			})),
		remove("/agents/{id}", "removeAgent", "Remove an agent and cancel its pending requests",
			noBody(func(c call) (done, error) {
				return done{}, c.owner.RemoveAgent(c.ctx, c.id)
			})),
		post("/agents/{id}/rotate", "rotateKey", "Make a new key; the old one stops at once",
			noBody(func(c call) (hub.Setup, error) {
				return c.owner.RotateKey(c.ctx, c.id)
			})),
		post("/agents/{id}/disable", "disableAgent", "Turn an agent's key off",
			noBody(func(c call) (hub.AgentInfo, error) {
				return c.owner.DisableAgent(c.ctx, c.id)
			})),
		post("/agents/{id}/wake-link/test", "testWakeLink", "Call an agent's wake link now",
			noBody(func(c call) (wake.Result, error) {
				return wake.TestLink(c.ctx, c.owner, c.id)
			})),
		remove("/agents/{id}/wake-link", "removeWakeLink", "Remove an agent's wake link",
			noBody(func(c call) (hub.AgentInfo, error) {
				return wake.RemoveLink(c.ctx, c.owner, c.id)
			})),
		post("/setup-messages", "rotateKeys", "Make new keys for all of these agents, or for none",
			withBody(func(c call, agents agentIDs) (setupList, error) {
				setups, err := c.owner.RotateKeys(c.ctx, agents.AgentIDs)
				return setupList{setups}, err
			})),
	}
}
