package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// A HubAgent is a host that an install connected to a hub.
type HubAgent struct {
	Host hosts.Host
	// Project is the folder that the install ran in. It is empty where the whole host is the agent.
	Project string

	// server is the hub's entry in the host's settings.
	server place
}

// HubAgentsAt lists the agents that work in a folder, whose path has no links: those of the
// nearest project first, then those of the projects around it, then those that are a whole host.
func HubAgentsAt(folder string) ([]HubAgent, error) {
	dataDir, err := findDataDir()
	if err != nil {
		return nil, err
	}
	rec, err := readRecord(dataDir)
	if err != nil {
		return nil, err
	}
	var agents []HubAgent
	for _, entry := range rec.Entries {
		host, err := hosts.Find(entry.Host)
		if err != nil {
			continue // A newer wigwag installed it.
		}
		server := slices.IndexFunc(entry.Changes, change.isHubServer)
		if server >= 0 && entry.covers(host, folder) {
			agents = append(agents, HubAgent{Host: host, Project: entry.Project, server: entry.Changes[server].place})
		}
	}
	slices.SortStableFunc(agents, func(a, b HubAgent) int { return cmp.Compare(len(b.Project), len(a.Project)) })
	return agents, nil
}

func (c change) isHubServer() bool {
	return len(c.Path) > 0 && c.Path[len(c.Path)-1] == hubServer
}

// covers reports whether the install holds for its host when that works in folder.
func (s scope) covers(host hosts.Host, folder string) bool {
	if s.Project == "" {
		return s == Request{Host: host, Project: folder}.scope() // It may be another profile's.
	}
	relative, err := filepath.Rel(s.Project, folder)
	return err == nil && filepath.IsLocal(relative)
}

// Connection returns the hub's address and the agent's key. The record holds neither,
// so they are read from the host's settings, which also makes them those that the host uses.
func (a HubAgent) Connection() (endpoint, key string, err error) {
	entry, _ := readSetting(a.server).(object)
	endpoint, _ = firstOf(entry, "url", "serverUrl").(string)
	headers, _ := firstOf(entry, "headers", "http_headers").(object)
	authorization, _ := headers["Authorization"].(string)
	key, hasKey := strings.CutPrefix(authorization, "Bearer ")
	if endpoint == "" || !hasKey {
		return "", "", fmt.Errorf("cannot read the hub's address and key from %s; repeat `wigwag install %s --hub URL`", a.server, a.Host.Name)
	}
	return endpoint, key, nil
}

// firstOf returns the value of the first of these keys that entry has, or nil.
func firstOf(entry object, keys ...string) any {
	for _, key := range keys {
		if value, found := entry[key]; found {
			return value
		}
	}
	return nil
}
