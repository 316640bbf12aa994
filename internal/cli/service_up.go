package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/runner/enroll"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/uplock"
	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

var upServiceSpecs = slices.Concat(hubServiceSpecs, settings.Up)

var upService = jobService{
	Job: service.Up, command: "wigwag up", subject: "your coding agents", specs: upServiceSpecs, plan: planUpService,
	describeRemoval: func() string {
		return "Uninstalled the service. Your agents and their chats stay, and `wigwag up` runs them again."
	},
}

func planUpService(ctx context.Context, c *call) (servicePlan, error) {
	flags, env, err := c.hubServiceSettings(upServiceSpecs)
	if err != nil {
		return servicePlan{}, err
	}
	hostEnv, leftOut, err := c.hostEnvironment()
	if err != nil {
		return servicePlan{}, err
	}
	maps.Copy(env, hostEnv)

	stateDir := settings.StateDir.Get(c.values)
	if err := c.checkSettings(); err != nil {
		return servicePlan{}, err
	}
	agents, err := store.AgentsIn(ctx, stateDir)
	if err != nil {
		return servicePlan{}, err
	}
	if err := cmp.Or(c.checkRemoteAgent(agents), c.checkFolders()); err != nil {
		return servicePlan{}, usageError{err}
	}
	hubText, err := c.describeHubOfUpService(agents)
	if err != nil {
		return servicePlan{}, usageError{err}
	}

	text := describeServedAgents(agents)
	if isRunByHand(ctx, stateDir) {
		text += "A `wigwag up` that you started by hand is running. The service takes over when that ends.\n"
	}
	if len(leftOut) > 0 {
		text += "Agents do not get these variables of this shell, which may hold secrets: " + strings.Join(leftOut, ", ") +
			". If a host needs one, put it in that host's own settings.\n"
	}
	return servicePlan{flags, env, text + hubText}, nil
}

// checkRemoteAgent makes sure that the agent of WIGWAG_KEY will run, though the service is not given that key.
func (c *call) checkRemoteAgent(agents []store.Agent) error {
	hubURL, key := settings.URL.Get(c.values), settings.Key.Get(c.values)
	if hubURL == "" && key == "" {
		return nil
	}
	isStored := slices.ContainsFunc(agents, func(agent store.Agent) bool { return agent.Key == key && agent.HubURL == hubURL })
	if isStored {
		return nil
	}
	return errors.New("WIGWAG_URL and WIGWAG_KEY do not name an agent that was added here, and a service is given no key; " +
		"run `wigwag up HOST` once with both in the agent's folder, or unset both for a hub here")
}

func (c *call) checkFolders() error {
	folders := settings.Folders.Get(c.values)
	for _, folder := range folders {
		// The service would read it as two other folders.
		if strings.Contains(folder, ",") {
			return fmt.Errorf("--folders cannot pass on %s, since it has a comma; name a link to it", folder)
		}
	}
	_, err := enroll.Subfolders(folders)
	return err
}

// describeHubOfUpService says who will serve the agents' hub. It refuses flags that nothing would follow.
func (c *call) describeHubOfUpService(agents []store.Agent) (string, error) {
	const noHub = "It starts no hub. The agents' keys stay in the state folder, and `wigwag doctor` checks the service.\n"
	hubFlags := strings.Join(c.givenHubFlags(), ", ")
	_, urlSource := c.values.Lookup(settings.URL.Spec)
	urlIsInFile := c.values.IsSet(settings.URL.Spec) && urlSource != settings.URL.Variable()
	hubService := service.Hub.Installed()
	switch {
	case urlIsInFile && hubFlags != "":
		return "", fmt.Errorf("with %s, the service starts no hub; take that line and the key out, or leave out %s", urlSource, hubFlags)
	case urlIsInFile, !c.wantsLocalHub(agents):
		return noHub, nil
	case hubService == nil:
		return "It serves the hub too, on " + settings.Listen.Get(c.values) + ", whenever no other wigwag does.\n" + c.adviseSignIn(), nil
	case hubFlags != "":
		return "", fmt.Errorf("the hub has a service of its own, so this one would not follow %s; leave that out, "+
			"or run `wigwag service uninstall hub` to have this one serve the hub too", hubFlags)
	}

	ours := c.hubLocator()
	theirs := hubLocator{stateDir: hubService.Flag(settings.StateDir.Name), db: hubService.Flag(settings.DB.Name)}
	if ours.stateDir != theirs.stateDir || ours.db != theirs.db {
		return "", fmt.Errorf("the agents must use the state folder and database of the hub's service; give%s",
			cmp.Or(theirs.flags().Exact, " neither --state-dir nor --db, and unset their variables"))
	}
	return "The hub stays with its own service. `wigwag doctor` checks both.\n", nil
}

func describeServedAgents(agents []store.Agent) string {
	const howToAdd = "`wigwag up claude` in a project hands it an agent.\n"
	if len(agents) == 0 {
		return "It runs now and from each login, and has no agent yet. " + howToAdd
	}
	names := make([]string, len(agents))
	for i, agent := range agents {
		names[i] = agent.Name
	}
	return "It runs " + strings.Join(names, ", ") + ", now and from each login. " + howToAdd
}

// isRunByHand is false where an earlier install of the service may be what runs the agents.
func isRunByHand(ctx context.Context, stateDir string) bool {
	if service.Up.Installed() != nil {
		return false
	}
	running, _ := uplock.IsRunning(ctx, stateDir) // An error only costs a hint.
	return running
}
