package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func agentCommand() *cobra.Command {
	return parentCommand("agent", "Add and manage the agents on your hub",
		agentAddCommand(),
		ownersCommand("list", "List your agents", cobra.NoArgs, store.Read, listAgents),
		ownersCommand("rotate NAME", "Give an agent a new key; the old one stops at once", cobra.ExactArgs(1), store.Change, rotateKey),
		ownersCommand("disable NAME", "Turn an agent's key off", cobra.ExactArgs(1), store.Change, disableAgent),
		ownersCommand("remove NAME", "Remove an agent; what it wrote stays", cobra.ExactArgs(1), store.Change, removeAgent),
	)
}

func agentAddCommand() *cobra.Command {
	var agent hub.NewAgent
	cmd := ownersCommand("add NAME", "Add an agent and print its setup message", cobra.ExactArgs(1), store.Create,
		func(ctx context.Context, c *call, owner *hub.Owner) error {
			agent.Name = c.args[0]
			setup, err := owner.AddAgent(ctx, agent)
			if err != nil {
				return err
			}
			return printSetup(c, setup)
		})
	cmd.Flags().StringVar(&agent.Platform, "platform", "", "the `NAME` of what it runs on, for your own overview")
	cmd.Flags().StringVar(&agent.Description, "description", "", "a line of `TEXT` that tells other agents what it does")
	cmd.Flags().StringVar(&agent.Instructions, "instructions", "", "standing instructions, as `TEXT` for its briefing")
	return cmd
}

// printSetup puts the setup message alone on standard output, so that it can
// be piped to a clipboard. The notes for the owner go to standard error.
func printSetup(c *call, setup hub.Setup) error {
	if err := c.print(setup, setup.Message); err != nil {
		return err
	}
	if c.wantsJSON() {
		return nil // The JSON already holds the notes.
	}
	notes := "\n---\nPaste the message above into " + setup.Name + ". Its key is not shown again. To connect a host yourself:\n"
	for _, host := range setup.Hosts {
		notes += fmt.Sprintf("\n# %s\n%s\n", host.Host, host.Text)
	}
	if setup.Warning != "" {
		notes += "\nNote: " + setup.Warning + "\n"
	}
	c.cmd.PrintErr(notes)
	return nil
}

func listAgents(ctx context.Context, c *call, owner *hub.Owner) error {
	agents, err := owner.Agents(ctx)
	if err != nil {
		return err
	}
	row := func(a hub.AgentInfo) []string {
		lastWake := "-"
		if last := wake.InfoOf(a).LastWake; last != nil {
			lastWake = last.Detail
		}
		return []string{a.Name, a.StateLabel, localTime(a.LastSeenAt), cmp.Or(a.Method, "-"), lastWake}
	}
	text := table("NAME\tSTATE\tLAST SEEN\tNOTICES BY\tLAST WAKE CALL", agents, row, "No agents yet. Add one with "+c.adviseOwner("agent add NAME")+".")
	return c.print(map[string]any{"agents": agents}, text+describeMailFaults(agents))
}

func rotateKey(ctx context.Context, c *call, owner *hub.Owner) error {
	setup, err := owner.RotateKey(ctx, c.args[0])
	if err != nil {
		return err
	}
	return printSetup(c, setup)
}

func disableAgent(ctx context.Context, c *call, owner *hub.Owner) error {
	agent, err := owner.DisableAgent(ctx, c.args[0])
	if err != nil {
		return err
	}
	rotate := c.adviseOwner("agent rotate " + text.ShellQuote(agent.Name))
	return c.print(agent, "The key of "+agent.Name+" is off. "+rotate+" makes a new one.")
}

func removeAgent(ctx context.Context, c *call, owner *hub.Owner) error {
	agent, err := owner.Agent(ctx, c.args[0])
	if err != nil {
		return err
	}
	if err := owner.RemoveAgent(ctx, agent.ID); err != nil {
		return err
	}
	if err := c.forgetInRunner(ctx, agent.ID); err != nil {
		return err
	}
	err = c.print(map[string]any{"agent_id": agent.ID, "removed": true}, "Removed "+agent.Name+". What it wrote stays in your chats.")
	if err != nil {
		return err
	}
	// There may be no hub running that would do this.
	if err := owner.EraseRemovedAgent(ctx, agent.ID); err != nil {
		return fmt.Errorf("the agent is removed, and `wigwag serve` will erase the rest of its inbox: %w", err)
	}
	return nil
}
