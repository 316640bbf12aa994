package install

import "path/filepath"

// planGrok adds the Signal tools as a plugin if `grok` can be run. Otherwise, and for a hub, it adds a plain server.
func planGrok(p *plan) {
	dir := p.hostDir()
	settings := p.userOrProject(filepath.Join(dir, "config.toml"), ".grok/config.toml")
	servers := at(settings, "mcp_servers")
	if !p.hub && p.hostOnPath() {
		p.reserveServerName(servers)
		pluginDigest := p.addPlugin(p.pluginDir())
		p.add(change{
			Digest:    pluginDigest,
			Do:        p.hostCommand("plugin", "install", p.pluginDir(), "--trust"),
			Undo:      p.hostCommand("plugin", "uninstall", "wigwag"),
			undoFirst: true,
		})
	} else {
		p.addServer(servers, p.serverEntry("url", "headers"))
		p.addSkills(dir)
	}

	rules := at(settings, "permission", "allow")
	p.allowTools(rules, "MCPTool("+p.server+"__%s)")
	if p.hub {
		p.noteTrustPrompt()
		return
	}
	// Grok's models often drop the server's prefix, so the bare names get rules too.
	// A hub's do not, since a name such as reply could be any server's.
	p.allowTools(rules, "MCPTool(%s)")
}
