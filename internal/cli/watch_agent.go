package cli

// This file finds the agent whose messages `wigwag watch` waits for.

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

const setHubVariables = "set WIGWAG_URL to the hub's address and WIGWAG_KEY to the agent's key"

type watchedAgent struct {
	url, key string
	// source says where the key was found.
	source string
	// folder is where the command runs. It is empty for the working folder.
	folder string
}

// findWatchedAgent goes by --host, then by the key in the settings, then by what was installed in this project.
func (c *call) findWatchedAgent(command string) (watchedAgent, error) {
	url, key := settings.URL.Get(c.values), settings.Key.Get(c.values)
	chosen := c.stringFlag("host")
	if key != "" && chosen == "" {
		if url == "" {
			return watchedAgent{}, usageError{errors.New("WIGWAG_KEY is set, so also set WIGWAG_URL to the hub's address")}
		}
		return watchedAgent{url: url, key: key, source: settings.Key.Variable()}, nil
	}

	started := hostStartedBy(command)
	wanted := started
	if chosen != "" {
		host, err := hosts.Find(chosen)
		if err != nil {
			return watchedAgent{}, usageError{err}
		}
		wanted = host.Name
	}
	installed, err := installedAgent(wanted)
	if err != nil {
		return watchedAgent{}, err
	}
	agent, err := watchInstalled(installed, url)
	if err != nil {
		return watchedAgent{}, err
	}
	if installed.Host.Name == started {
		// From a subfolder, not every host finds the project's server and rules.
		agent.folder = installed.Project
	}
	return agent, nil
}

// installedAgent returns the agent of the named host in this project or, with no name, the project's only one.
func installedAgent(hostName string) (install.HubAgent, error) {
	folder, err := resolvedWorkingDir()
	if err != nil {
		return install.HubAgent{}, err
	}
	agents, err := install.HubAgentsAt(folder)
	if err != nil {
		return install.HubAgent{}, err
	}
	if hostName != "" {
		agents = slices.DeleteFunc(agents, func(agent install.HubAgent) bool { return agent.Host.Name != hostName })
	}
	if len(agents) == 0 {
		return install.HubAgent{}, usageError{fmt.Errorf("found no agent to watch; run `wigwag install %s --hub URL` in this project, or %s",
			cmp.Or(hostName, "HOST"), setHubVariables)}
	}

	var nearest []string
	for _, agent := range agents {
		if agent.Project == agents[0].Project {
			nearest = append(nearest, agent.Host.Name)
		}
	}
	if len(nearest) > 1 {
		return install.HubAgent{}, usageError{fmt.Errorf("this project has several agents; add --host with one of: %s", strings.Join(nearest, ", "))}
	}
	return agents[0], nil
}

// watchInstalled reads an installed agent's address and key. givenURL, if any, must be that hub's, since a key goes to no other.
func watchInstalled(installed install.HubAgent, givenURL string) (watchedAgent, error) {
	endpoint, key, err := installed.Connection()
	if err != nil {
		return watchedAgent{}, err
	}
	if givenURL != "" {
		given, err := client.New(givenURL, key)
		if err != nil {
			return watchedAgent{}, usageError{err}
		}
		if given.Endpoint() != endpoint {
			return watchedAgent{}, usageError{fmt.Errorf("%s was installed for the hub at %s; leave out --url and WIGWAG_URL, or %s",
				installed.Host.Title, endpoint, setHubVariables)}
		}
	}
	// Commands add /mcp to WIGWAG_URL themselves.
	return watchedAgent{url: strings.TrimSuffix(endpoint, "/mcp"), key: key, source: installed.Host.Title + "'s settings"}, nil
}

// hostStartedBy returns the name of the host whose program a shell command starts with, or "".
func hostStartedBy(command string) string {
	words := strings.Fields(command)
	first := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	if first < 0 {
		return ""
	}
	path := strings.Trim(words[first], `"'`)
	if strings.HasPrefix(path, ".") {
		return "" // It is the user's own script, whatever its name.
	}
	program := filepath.Base(path)
	for _, host := range hosts.All {
		if slices.Contains([]string{host.Command, host.Command + ".exe", host.Command + ".cmd"}, program) {
			return host.Name
		}
	}
	return ""
}
