package install

import (
	"io/fs"
	"maps"
	"path/filepath"
)

// codexApproved lets a tool run without a prompt. Only the ask tools need it, since Codex never prompts for a read.
var codexApproved = object{"approval_mode": "approve"}

// planCodex adds the Signal tools as a plugin if `codex` can be run. Otherwise, and for a hub, it adds a plain server.
func planCodex(p *plan) {
	dir := p.hostDir()
	settings := p.userOrProject(filepath.Join(dir, "config.toml"), ".codex/config.toml")
	if !p.hub && p.hostOnPath() {
		p.reserveServerName(at(settings, "mcp_servers"))
		planCodexPlugin(p, settings)
	} else {
		p.addServer(at(settings, "mcp_servers"), codexServerEntry(p))
		p.addSkills(dir)
	}

	p.addHooks(p.userOrProject(filepath.Join(dir, "hooks.json"), ".codex/hooks.json"),
		hookEvent{name: "PermissionRequest", matcher: "*", timeout: permissionHookSeconds},
		hookEvent{name: "Stop", timeout: notifyHookSeconds},
	)
	if p.wantsHooks {
		p.note("Codex skips the hooks until you trust them in /hooks.")
	}
	if p.hub {
		p.noteTrustPrompt()
	}
}

// planCodexPlugin registers the plugin's copy as a marketplace, and installs the plugin from it.
func planCodexPlugin(p *plan, settings string) {
	pluginDigest := p.addPlugin(p.pluginDir())
	p.add(change{
		place:  at(settings, "marketplaces", "wigwag"),
		Digest: digest(p.pluginDir()),
		Do:     p.hostCommand("plugin", "marketplace", "add", p.pluginDir()),
		Undo:   p.hostCommand("plugin", "marketplace", "remove", "wigwag"),
	})
	p.add(change{
		place:  at(settings, "plugins", pluginID, "enabled"),
		Digest: pluginDigest,
		Do:     p.hostCommand("plugin", "add", pluginID),
		Undo:   p.hostCommand("plugin", "remove", pluginID),
	})
	for _, tool := range p.Asks {
		rule := at(settings, "plugins", pluginID, "mcp_servers", p.server, "tools", tool)
		p.add(change{place: rule, value: codexApproved, UserMayOverride: true})
	}
}

// codexServerEntry describes a plain server. In Codex that holds its rules too.
func codexServerEntry(p *plan) object {
	entry := object{}
	if !p.hub {
		// Codex passes on only the variables that an entry names, and the plugin's entry lists them.
		manifest, err := fs.ReadFile(p.Plugin, ".codex-plugin/plugin.json")
		p.fail(err)
		_, pluginEntry := parseManifest(manifest)
		maps.Copy(entry, pluginEntry)
		delete(entry, "cwd") // It means the plugin's folder.
	}
	maps.Copy(entry, p.serverEntry("url", "http_headers"))

	tools := object{}
	for _, tool := range p.Asks {
		tools[tool] = codexApproved
	}
	entry["tools"] = tools
	entry["default_tools_approval_mode"] = "writes"
	return entry
}
