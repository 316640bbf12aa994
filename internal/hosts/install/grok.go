package install

import "path/filepath"

func planGrok(p *plan) {
	dir := p.dir()
	settings := p.scoped(filepath.Join(dir, "config.toml"), ".grok/config.toml")
	if !p.hub && p.has("grok") {
		p.serve(at(settings, "mcp_servers"), nil)
		contents := p.plugin(p.pluginDir())
		p.add(change{Digest: contents, undoFirst: true,
			Do:   []string{"grok", "plugin", "install", p.pluginDir(), "--trust"},
			Undo: []string{"grok", "plugin", "uninstall", "wigwag"}})
	} else {
		p.serve(at(settings, "mcp_servers"), p.entry("url", "headers"))
		p.skills(dir)
	}
	rules := at(settings, "permission", "allow")
	p.allow(rules, "MCPTool("+p.server+"__%s)")
	if !p.hub { // models often drop the prefix, but a hub's bare names, such as reply, could be any server's
		p.allow(rules, "MCPTool(%s)")
	}
	p.needsTrust(p.hub)
}
