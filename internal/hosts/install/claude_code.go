package install

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

func planClaudeCode(p *plan) {
	dir := p.dir()
	state := filepath.Join(settingsFolder{p.recipe.folder.variable, ""}.in(p.home), ".claude.json")
	settings := p.scoped(filepath.Join(dir, "settings.json"), ".claude/settings.local.json")
	prefix := "mcp__" + p.server
	switch {
	case p.hub:
		// This is its local scope, since .mcp.json is for sharing. `claude mcp add` would show the key in the process list.
		p.serve(at(state, "projects", filepath.ToSlash(p.repository()), "mcpServers"), p.typed(p.entry("url", "headers")))
		p.skills(dir)
	case p.has("claude"):
		prefix = "mcp__plugin_wigwag_wigwag"
		p.serve(at(state, "mcpServers"), nil)
		contents := p.plugin(p.pluginDir())
		p.add(change{place: at(settings, "extraKnownMarketplaces", "wigwag"), Digest: digest(p.pluginDir()),
			Do:   []string{"claude", "plugin", "marketplace", "add", p.pluginDir()},
			Undo: []string{"claude", "plugin", "marketplace", "remove", "wigwag"}})
		p.add(change{place: at(settings, "enabledPlugins", pluginID), Digest: contents, undoFirst: true,
			Do:   []string{"claude", "plugin", "install", pluginID},
			Undo: []string{"claude", "plugin", "uninstall", pluginID}})
	default:
		// `claude mcp add` puts a server here. It would outrank ours, and get its rules.
		projects, _ := p.peek(at(state, "projects")).(object)
		for _, project := range slices.Sorted(maps.Keys(projects)) {
			if settings, _ := projects[project].(object); !config.Empty(settings["mcpServers"]) {
				p.serve(at(state, "projects", project, "mcpServers"), nil)
			}
		}
		p.serve(at(state, "mcpServers"), p.typed(p.stdio()))
		p.skills(dir)
	}
	p.allow(at(settings, "permissions", "allow"), prefix+"__%s")
	p.hook(settings, "PermissionRequest", "*", 600)
	p.hook(settings, "Notification", "*", 60)
	p.hook(settings, "Stop", "", 60)
}
