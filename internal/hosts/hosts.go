// Package hosts knows the programs that run agents, and answers their hooks.
//
// A hook allows a tool call only after the owner approved that very call. In
// every other case it gives no decision, so the host's own prompt follows.
package hosts

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Host is a program that runs agents.
type Host struct {
	// Name is its word on the command line, and Title what the owner reads.
	Name, Title string
	// decides says whether a hook can answer its permission prompt.
	decides bool
}

// All lists the hosts that have hooks.
var All = []Host{
	{Name: "claude-code", Title: "Claude Code", decides: true},
	{Name: "codex", Title: "Codex", decides: true},
	{Name: "gemini-cli", Title: "Gemini CLI"},
}

// Names lists the name of each host.
func Names() []string {
	names := make([]string, len(All))
	for i, host := range All {
		names[i] = host.Name
	}
	return names
}

// Find returns the host with this name, title or first word of its name.
func Find(name string) (Host, error) {
	wanted := text.FoldName(name)
	for _, host := range All {
		if short, _, _ := strings.Cut(host.Name, "-"); wanted == host.Name || wanted == short || wanted == text.FoldName(host.Title) {
			return host, nil
		}
	}
	return Host{}, fault.Invalid("%q is no host with hooks. Choose from: %s.", name, strings.Join(Names(), ", "))
}
