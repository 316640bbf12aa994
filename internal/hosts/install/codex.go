package install

import (
	"io/fs"
	"maps"
	"path/filepath"
)

func planCodex(p *plan) {
	dir := p.dir()
	settings := p.scoped(filepath.Join(dir, "config.toml"), ".codex/config.toml")
	approved := object{"approval_mode": "approve"} // for the asks; reads run unasked as it is
	if !p.hub && p.has("codex") {
		p.serve(at(settings, "mcp_servers"), nil)
		contents := p.plugin(p.pluginDir())
		p.add(change{place: at(settings, "marketplaces", "wigwag"), Digest: digest(p.pluginDir()),
			Do:   []string{"codex", "plugin", "marketplace", "add", p.pluginDir()},
			Undo: []string{"codex", "plugin", "marketplace", "remove", "wigwag"}})
		p.add(change{place: at(settings, "plugins", pluginID, "enabled"), Digest: contents,
			Do:   []string{"codex", "plugin", "add", pluginID},
			Undo: []string{"codex", "plugin", "remove", pluginID}})
		for _, tool := range p.Asks {
			p.add(change{place: at(settings, "plugins", pluginID, "mcp_servers", p.server, "tools", tool), value: approved, Yields: true})
		}
	} else {
		entry, tools := object{}, object{}
		if !p.hub { // the plugin's entry names the variables that Codex has to pass on
			manifest, err := fs.ReadFile(p.Plugin, ".codex-plugin/plugin.json")
			p.fail(err)
			_, packaged := serverIn(manifest)
			maps.Copy(entry, packaged)
			delete(entry, "cwd")
		}
		maps.Copy(entry, p.entry("url", "http_headers"))
		for _, tool := range p.Asks {
			tools[tool] = approved
		}
		entry["default_tools_approval_mode"], entry["tools"] = "writes", tools
		p.serve(at(settings, "mcp_servers"), entry)
		p.skills(dir)
	}

	hooks := p.scoped(filepath.Join(dir, "hooks.json"), ".codex/hooks.json")
	p.hook(hooks, "PermissionRequest", "*", 600)
	p.hook(hooks, "Stop", "", 60)
	if p.hooks {
		p.note("Codex skips the hooks until you trust them in /hooks.")
	}
	p.needsTrust(p.hub)
}
