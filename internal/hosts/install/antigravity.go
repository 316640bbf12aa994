package install

import (
	"io/fs"
	"path/filepath"
)

// planAntigravity adds the Signal tools as a plugin if `agy` can be run. Otherwise, and for a hub, it adds a plain server.
func planAntigravity(p *plan) {
	dir := filepath.Join(p.home, ".gemini", "config")
	serverInRules := p.server
	if !p.hub && p.hostOnPath() {
		serverInRules = "wigwag_wigwag" // It names a plugin's server PLUGIN_SERVER.
		planAntigravityPlugin(p, dir)
	} else {
		servers := p.userOrProject(filepath.Join(dir, "mcp_config.json"), ".agents/mcp_config.json")
		p.addServer(at(servers, "mcpServers"), p.serverEntry("serverUrl", "headers"))
		p.addSkills(dir)
	}
	settings := filepath.Join(p.home, ".gemini", "antigravity-cli", "settings.json")
	p.allowTools(at(settings, "permissions", "allow"), "mcp("+serverInRules+"/%s)")
}

func planAntigravityPlugin(p *plan, hostDir string) {
	pluginDigest := p.addPlugin(p.pluginDir())
	// Antigravity knows a local plugin by a plugin.json at its top. The
	// shared plugin has none, since Codex would hide tools if it saw one.
	manifest, err := fs.ReadFile(p.Plugin, ".antigravity-plugin/plugin.json")
	p.fail(err)
	p.add(change{place: at(filepath.Join(p.pluginDir(), "plugin.json")), Tree: p.pluginDir(), value: manifest})
	p.add(change{
		Digest:       pluginDigest,
		Do:           p.hostCommand("plugin", "install", p.pluginDir()),
		Undo:         p.hostCommand("plugin", "uninstall", "wigwag"),
		undoFirst:    true,
		installsInto: filepath.Join(hostDir, "plugins", "wigwag"),
	})
}
