package install

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// planClaudeCode adds the Signal tools as a plugin if `claude` can be run, and otherwise as a plain server.
func planClaudeCode(p *plan) {
	dir := p.hostDir()
	// This file lists the servers. It lies in the home folder itself, unless the variable moves it.
	stateFile := filepath.Join(settingsFolder{variable: p.recipe.folder.variable}.in(p.home), ".claude.json")
	settings := p.userOrProject(filepath.Join(dir, "settings.json"), ".claude/settings.local.json")

	toolPrefix := "mcp__" + p.server
	switch {
	case p.hub:
		// This is Claude Code's local scope. Its .mcp.json is for sharing, and
		// `claude mcp add` would show the key in the process list.
		p.addServer(at(stateFile, "projects", filepath.ToSlash(p.repository()), "mcpServers"), p.typedServerEntry())
		p.addSkills(dir)
	case p.hostOnPath():
		toolPrefix = "mcp__plugin_wigwag_wigwag"
		p.reserveServerName(at(stateFile, "mcpServers"))
		planClaudePlugin(p, settings)
	default:
		reserveInClaudeProjects(p, stateFile)
		p.addServer(at(stateFile, "mcpServers"), p.typedServerEntry())
		p.addSkills(dir)
	}

	p.allowTools(at(settings, "permissions", "allow"), toolPrefix+"__%s")
	// Its dialog stays usable while the hook runs, so the hook can stay with a prompt for long.
	after := []string{"--after", "1m"}
	p.addHooks(settings,
		hookEvent{name: "PermissionRequest", matcher: "*", timeout: dayHookSeconds, flags: append(after, "--timeout", "24h")},
		hookEvent{name: "Notification", matcher: "*", timeout: notifyHookSeconds, flags: after},
		hookEvent{name: "Stop", timeout: notifyHookSeconds},
		hookEvent{name: "StopFailure", timeout: notifyHookSeconds},
	)
	if p.wantsHooks {
		p.note("A prompt that you leave unanswered for a minute goes to your phone too.")
	}
}

// planClaudePlugin registers the plugin's copy as a marketplace, and installs the plugin from it.
func planClaudePlugin(p *plan, settings string) {
	pluginDigest := p.addPlugin(p.pluginDir())
	p.add(change{
		place:  at(settings, "extraKnownMarketplaces", "wigwag"),
		Digest: digest(p.pluginDir()),
		Do:     p.hostCommand("plugin", "marketplace", "add", p.pluginDir()),
		Undo:   p.hostCommand("plugin", "marketplace", "remove", "wigwag"),
	})
	p.add(change{
		place:     at(settings, "enabledPlugins", pluginID),
		Digest:    pluginDigest,
		Do:        p.hostCommand("plugin", "install", pluginID),
		Undo:      p.hostCommand("plugin", "uninstall", pluginID),
		undoFirst: true,
	})
}

// reserveInClaudeProjects covers the servers that `claude mcp add` puts under
// a project. One with wigwag's name would outrank ours, and get its rules.
func reserveInClaudeProjects(p *plan, stateFile string) {
	projects, _ := readSetting(at(stateFile, "projects")).(object)
	for _, path := range slices.Sorted(maps.Keys(projects)) {
		project, _ := projects[path].(object)
		if !config.Empty(project["mcpServers"]) {
			p.reserveServerName(at(stateFile, "projects", path, "mcpServers"))
		}
	}
}
