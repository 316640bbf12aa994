package install

import (
	"os"
	"path/filepath"
	"strings"
)

// The desktop apps take no plugin and have no hooks. Each gets the server, the skills, and whatever rules it keeps in a file.

func planClaudeDesktop(p *plan) {
	p.addServer(at(filepath.Join(claudeDesktopDir(p), "claude_desktop_config.json"), "mcpServers"), p.stdioEntry())
	p.addSkills(p.installDir)
	p.note("Claude Desktop keeps no rules in a file. Under Settings, Connectors, wigwag, choose Always allow for: %s.", strings.Join(p.promptFreeTools(), ", "))
	p.note("It takes skills by upload only. Zip those that you want from %s, and add them in its settings.", filepath.Join(p.installDir, "skills"))
}

// claudeDesktopDir is its settings folder. The build from the Microsoft Store has a copy of its own.
func claudeDesktopDir(p *plan) string {
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		storeDirs, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude"))
		if len(storeDirs) > 0 {
			return storeDirs[0]
		}
	}
	return p.inUserConfigDir("Claude")
}

func planCursor(p *plan) {
	dir := filepath.Join(p.home, ".cursor")
	servers := p.userOrProject(filepath.Join(dir, "mcp.json"), ".cursor/mcp.json")
	p.addServer(at(servers, "mcpServers"), p.serverEntry("url", "headers"))
	p.addSkills(dir)
	rules := filepath.Join(dir, "permissions.json")
	p.allowTools(at(rules, "mcpAllowlist"), p.server+":%s")
	p.note("Cursor takes mcpAllowlist in %s in place of the MCP allowlist in its settings. Copy any entries of yours into it.", rules)
}

func planVSCode(p *plan) {
	// The file is edited directly, since `code --add-mcp` has no counterpart that removes a server.
	servers := p.userOrProject(p.inUserConfigDir("Code/User/mcp.json"), ".vscode/mcp.json")
	p.addServer(at(servers, "servers"), p.typedServerEntry())
	p.addSkills(filepath.Join(p.home, ".copilot"))
	p.note("VS Code runs reads unasked, and keeps other rules in no file. Run \"Chat: Manage Tool Approval\", and approve: %s.", strings.Join(p.Asks, ", "))
}
