package install

import (
	"os"
	"path/filepath"
	"strings"
)

func planClaudeDesktop(p *plan) {
	dir := p.appDir("Claude")
	// The build from the Microsoft Store has its own copy of that folder.
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		if stored, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(stored) > 0 {
			dir = stored[0]
		}
	}
	p.serve(at(filepath.Join(dir, "claude_desktop_config.json"), "mcpServers"), p.stdio())
	p.skills(p.own)
	p.note("Claude Desktop keeps no rules in a file. Under Settings, Connectors, wigwag, choose Always allow for: %s.", strings.Join(p.unasked(), ", "))
	p.note("It takes skills by upload only. Zip those that you want from %s, and add them in its settings.", filepath.Join(p.own, "skills"))
}

func planCursor(p *plan) {
	dir := filepath.Join(p.home, ".cursor")
	p.serve(at(p.scoped(filepath.Join(dir, "mcp.json"), ".cursor/mcp.json"), "mcpServers"), p.entry("url", "headers"))
	p.skills(dir)
	rules := filepath.Join(dir, "permissions.json")
	p.allow(at(rules, "mcpAllowlist"), p.server+":%s")
	p.note("Cursor takes mcpAllowlist in %s in place of the MCP allowlist in its settings. Copy any entries of yours into it.", rules)
}

func planVSCode(p *plan) {
	// `code --add-mcp` has no counterpart that removes.
	p.serve(at(p.scoped(p.appDir("Code/User/mcp.json"), ".vscode/mcp.json"), "servers"), p.typed(p.entry("url", "headers")))
	p.skills(filepath.Join(p.home, ".copilot"))
	p.note("VS Code runs reads unasked, and keeps other rules in no file. Run \"Chat: Manage Tool Approval\", and approve: %s.", strings.Join(p.Asks, ", "))
}
