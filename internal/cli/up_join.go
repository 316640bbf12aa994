package cli

// This file puts the agent of `wigwag up` on its hub, and prints what a newcomer needs next.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/runner/enroll"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// upResult is what --json prints.
type upResult struct {
	servingResult
	Agents []upAgent `json:"agents"`
	// HandedOver says that another `up` runs the agents.
	HandedOver bool `json:"handed_over,omitempty"`
}

type upAgent struct {
	ID     string `json:"agent_id"`
	Name   string `json:"name"`
	ChatID string `json:"chat_id,omitempty"`
	Folder string `json:"folder"`
	Host   string `json:"host"`
}

// joinLocalHub adds the wanted agent, if any, and prints the agents and how to reach them. srv is nil if another process serves the hub.
func (u *upCall) joinLocalHub(ctx context.Context, h *hub.Hub, srv *server.Server) error {
	owner, err := h.LocalOwner(ctx, settings.Owner.Get(u.values))
	if err != nil {
		return err
	}
	managed := enrollingOwner{hub: h, owner: owner}
	var added enroll.Result
	if u.wanted != nil {
		added, err = enroll.Local(ctx, u.store, managed, *u.wanted)
		if err != nil {
			return err
		}
	}
	if len(u.folders) > 0 {
		if _, err := enroll.Subfolders(u.folders); err != nil {
			return usageError{err}
		}
		owner.OfferLaunching(&folderLauncher{up: u, owner: managed})
	}
	agents, err := enroll.Refresh(ctx, u.store, managed)
	if err != nil {
		return err
	}

	result, text := u.describeAgents(agents, added)
	for i, agent := range result.Agents {
		// One of another owner or hub is not found, and is listed without its chat.
		info, _ := owner.Agent(ctx, agent.ID)
		result.Agents[i].ChatID = info.ChatID
	}
	hubText := ""
	result.servingResult, hubText, err = u.describeHub(ctx, h, srv)
	if err != nil {
		return err
	}
	text += "\n" + hubText + "\n"
	if srv == nil {
		return u.print(result, text+u.describeUnusedFlags())
	}
	if err := u.print(result, text+"\n"+u.phoneAdvice(srv.Addresses)); err != nil {
		return err
	}
	u.showPhoneCode(ctx, h, srv.Addresses)
	return nil
}

func (u *upCall) joinRemoteHub(ctx context.Context) error {
	if u.stringFlag("name") != "" {
		return usageError{errors.New("the agent of WIGWAG_KEY has its name on that hub; leave --name out, or unset WIGWAG_URL and WIGWAG_KEY")}
	}
	remote, err := remoteHub(u.hubURL, u.key)
	if err != nil {
		return usageError{err}
	}
	var added enroll.Result
	if u.wanted != nil {
		u.wanted.HubURL, u.wanted.Key = u.hubURL, u.key
		joining, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		added, err = enroll.Remote(joining, u.store, remote, *u.wanted)
	} else {
		err = u.followRemoteHub(ctx)
	}
	if err != nil {
		return err
	}
	agents, err := u.store.Agents(ctx)
	if err != nil {
		return err
	}
	result, text := u.describeAgents(agents, added)
	result.URL = u.hubURL
	return u.print(result, text+"\nWrite to it on the hub at "+u.hubURL+"\n"+u.describeUnusedFlags())
}

// followRemoteHub gives the agent that has the key the address that is set now.
func (u *upCall) followRemoteHub(ctx context.Context) error {
	stored, found, err := enroll.WithKey(ctx, u.store, u.key)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	stored.HubURL = u.hubURL
	return u.store.SaveAgent(ctx, stored)
}

// describeAgents lists the agents that run here, or only the one that is handed over.
func (u *upCall) describeAgents(agents []store.Agent, added enroll.Result) (upResult, string) {
	result := upResult{Agents: []upAgent{}, HandedOver: !u.runsAgents}
	if !u.runsAgents && added.ID != "" {
		agents = slices.DeleteFunc(agents, func(agent store.Agent) bool { return agent.ID != added.ID })
	}
	var text strings.Builder
	for _, agent := range agents {
		title := launch.HostOf(agent.Setup).Title
		result.Agents = append(result.Agents, upAgent{ID: agent.ID, Name: agent.Name, Folder: agent.Folder, Host: title})
		isAdded := agent.ID == added.ID
		if isAdded && added.IsNew {
			text.WriteString("Added ")
		}
		fmt.Fprintf(&text, "%s: %s in %s\n", agent.Name, title, agent.Folder)
		if isAdded && added.HasNewKey {
			text.WriteString("  Its key had been replaced or turned off, so it has a new one.\n")
		}
		plan, err := launch.Prepare(agent.Setup)
		if err != nil {
			fmt.Fprintf(&text, "  %v\n", err)
			continue
		}
		if isAdded && plan.Download != "" {
			fmt.Fprintf(&text, "  It needs an adapter. With your first message npx fetches that, once: %s.\n", plan.Download)
		}
	}
	if u.runsAgents && u.hasDeskSessions {
		text.WriteString("Your replies go to the sessions that you started at the desk.\n")
	}
	switch {
	case !u.runsAgents && added.ID != "":
		text.WriteString("Handed it to the wigwag up that is already running, which serves all your agents.\n")
	case !u.runsAgents:
		text.WriteString("A wigwag up is already running, and serves them.\n")
	case len(agents) == 0:
		text.WriteString("No agent yet. Run `wigwag up claude` in a project, or name another host.\n")
	}
	return result, text.String()
}

// waysToThePhone is the short form of docs/guides/phone.md.
const waysToThePhone = `To go on from your phone, start this with one of:
  --telegram        The quickest; run ` + "`wigwag telegram link`" + ` first. Telegram can read the chats.
  --tailscale       The whole web app, for your own devices. Nobody in between can read it.
  --domain NAME     The same on a server with a name, open to the internet.
  --public-url URL  The same behind your own proxy or tunnel, which can read it.
  --signal          End-to-end encrypted; needs signal-cli, and ` + "`wigwag link`" + ` first.
claude.ai and ChatGPT need --tailscale=public or --domain. Each vendor can read its agent's chats.
`

func (u *upCall) phoneAdvice(addresses hub.Addresses) string {
	keepRunning := "To keep this running from each login: `wigwag service install up`.\n"
	if given := u.givenHubFlags(); len(given) > 0 {
		keepRunning = "To keep this running from each login: `wigwag service install up`, with the same " + strings.Join(given, ", ") + ".\n"
	}
	if u.boolFlag("stand-by") {
		keepRunning = "" // This is that service.
	}
	switch {
	case settings.Bridge.Get(u.values):
		return "On your phone: write to an agent in Signal, starting with @ and its name.\n" + keepRunning
	case settings.Telegram.Get(u.values):
		return "On your phone: write to your bot in Telegram, once it is paired.\n" + keepRunning
	case u.showsPhoneCode(addresses):
		return keepRunning
	case addresses.Public != "" && addresses.Owner == addresses.Public:
		return "On your phone: in the web app, open Settings, press Show code and scan it.\n" + keepRunning
	}
	return waysToThePhone + keepRunning
}

// describeUnusedFlags names the flags of `serve` that do nothing, since this process serves no hub.
func (u *upCall) describeUnusedFlags() string {
	unused := u.givenHubFlags()
	if len(unused) == 0 {
		return ""
	}
	return "\nNot used, since the hub runs already: " + strings.Join(unused, ", ") + ". Start that hub again with them.\n"
}
