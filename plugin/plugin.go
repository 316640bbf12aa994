// Package plugin is the plugin root for every agent host: manifests, skills
// and thin shims. The folder works alone, also as a marketplace of one plugin.
//
// The manifests are generated: see internal/manifests.
package plugin

import "embed"

// Version is the release's version. It is written nowhere else by hand.
const Version = "0.2.0"

// Files is the plugin root, without Go files.
//
//go:embed .agents .antigravity-plugin .claude-plugin .codex-plugin opencode skills
//go:embed .mcp.json __init__.py gemini-extension.json mcp_config.json plugin.yaml
var Files embed.FS
