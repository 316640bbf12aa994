package install

import (
	"io/fs"
	"path/filepath"
)

func planAntigravity(p *plan) {
	dir := filepath.Join(p.home, ".gemini", "config")
	server := p.server
	if !p.hub && p.has("agy") {
		server = "wigwag_wigwag"
		contents := p.plugin(p.pluginDir())
		// It knows a local plugin by a manifest at the top, which the shared root must lack for Codex's sake.
		manifest, err := fs.ReadFile(p.Plugin, ".antigravity-plugin/plugin.json")
		p.fail(err)
		p.add(change{place: at(filepath.Join(p.pluginDir(), "plugin.json")), Tree: p.pluginDir(), value: manifest})
		p.add(change{Digest: contents, undoFirst: true, leaves: filepath.Join(dir, "plugins", "wigwag"),
			Do:   []string{"agy", "plugin", "install", p.pluginDir()},
			Undo: []string{"agy", "plugin", "uninstall", "wigwag"}})
	} else {
		p.serve(at(p.scoped(filepath.Join(dir, "mcp_config.json"), ".agents/mcp_config.json"), "mcpServers"), p.entry("serverUrl", "headers"))
		p.skills(dir)
	}
	p.allow(at(filepath.Join(p.home, ".gemini", "antigravity-cli", "settings.json"), "permissions", "allow"), "mcp("+server+"/%s)")
}
