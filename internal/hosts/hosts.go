// Package hosts knows the programs that run agents, and what they keep of their sessions.
//
// [All] is the one table of hosts: whatever takes a host's name looks it up here.
package hosts

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Host is a program that runs agents.
type Host struct {
	// Name is the host's word on the command line. It is stored in
	// installed.json and in hosts' hook settings, so it never changes.
	Name string
	// Title is the name that people read.
	Title string
	// Aliases are other names that people type for the host.
	Aliases []string
	// Command is the host's program on PATH. It is empty for a desktop app.
	Command string
	// Hooks says what `wigwag hook` can do in the host.
	Hooks HookSupport
	// ProfileVariable moves the folder of the host's settings and sessions, and ProjectVariable
	// tells its hooks where a session was started. Either is empty where the host has none that wigwag reads.
	ProfileVariable, ProjectVariable string
	// ACP says how `wigwag up` runs the host. It is nil for one that it cannot run.
	ACP *ACP
}

// HookSupport says what a host lets its hooks do.
type HookSupport int

const (
	// NoHooks means that the host has no hook that wigwag answers.
	NoHooks HookSupport = iota
	// HooksNotify means that a hook hears of a permission prompt, but cannot answer it.
	HooksNotify
	// HooksDecide means that a hook can also answer a permission prompt.
	HooksDecide
)

// The hosts that wigwag knows.
var (
	ClaudeCode    = Host{Name: "claude-code", Title: "Claude Code", Aliases: []string{"claude cli"}, Command: "claude", Hooks: HooksDecide, ACP: &claudeACP, ProfileVariable: "CLAUDE_CONFIG_DIR", ProjectVariable: "CLAUDE_PROJECT_DIR"}
	Codex         = Host{Name: "codex", Title: "Codex", Aliases: []string{"codex cli", "openai codex"}, Command: "codex", Hooks: HooksDecide, ACP: &codexACP, ProfileVariable: "CODEX_HOME"}
	Grok          = Host{Name: "grok", Title: "Grok Build", Aliases: []string{"grok cli"}, Command: "grok"}
	Antigravity   = Host{Name: "antigravity", Title: "Antigravity", Aliases: []string{"antigravity cli", "google antigravity"}, Command: "agy"}
	GeminiCLI     = Host{Name: "gemini-cli", Title: "Gemini CLI", Command: "gemini", Hooks: HooksNotify, ACP: &geminiACP, ProjectVariable: "GEMINI_PROJECT_DIR"}
	OpenCode      = Host{Name: "opencode", Title: "OpenCode", Aliases: []string{"opencode 1", "opencode 2", "opencode v1", "opencode v2"}, Command: "opencode", ACP: &openCodeACP}
	Hermes        = Host{Name: "hermes", Title: "Hermes Agent", Command: "hermes"}
	ClaudeDesktop = Host{Name: "claude-desktop", Title: "Claude Desktop", Aliases: []string{"claude app"}}
	Cursor        = Host{Name: "cursor", Title: "Cursor"}
	VSCode        = Host{Name: "vscode", Title: "VS Code", Aliases: []string{"code", "visual studio code"}}
)

// All lists every host, in the order that help texts show them.
var All = []Host{ClaudeCode, Codex, Grok, Antigravity, GeminiCLI, OpenCode, Hermes, ClaudeDesktop, Cursor, VSCode}

// WithHooks lists the hosts that `wigwag hook` can serve.
func WithHooks() []Host {
	return slices.DeleteFunc(slices.Clone(All), func(host Host) bool { return host.Hooks == NoHooks })
}

// WithACP lists the hosts that `wigwag up` can run.
func WithACP() []Host {
	return slices.DeleteFunc(slices.Clone(All), func(host Host) bool { return host.ACP == nil })
}

// Names returns the name of each host in list.
func Names(list []Host) []string {
	names := make([]string, len(list))
	for i, host := range list {
		names[i] = host.Name
	}
	return names
}

// Find returns the host that typed names: by its name, title, command or an
// alias, however that is spaced or capitalized.
func Find(typed string) (Host, error) {
	host, found := findIn(All, typed)
	if !found {
		return Host{}, fault.Invalid("There is no host %.40q. Choose from: %s.", typed, strings.Join(Names(All), ", "))
	}
	return host, nil
}

// FindWithHooks is [Find] among the hosts of [WithHooks].
func FindWithHooks(typed string) (Host, error) {
	choices := WithHooks()
	host, found := findIn(choices, typed)
	if !found {
		return Host{}, fault.Invalid("%.40q is no host with hooks. Choose from: %s.", typed, strings.Join(Names(choices), ", "))
	}
	return host, nil
}

// FindWithACP is [Find] among the hosts of [WithACP].
func FindWithACP(typed string) (Host, error) {
	choices := WithACP()
	host, found := findIn(choices, typed)
	if !found {
		return Host{}, fault.Invalid("%.40q is no host that wigwag can run. Choose from: %s. For any other agent that speaks ACP, give its command after --.",
			typed, strings.Join(Names(choices), ", "))
	}
	return host, nil
}

func findIn(list []Host, typed string) (Host, bool) {
	wanted := foldSpelling(typed)
	for _, host := range list {
		for _, spelling := range host.spellings() {
			if foldSpelling(spelling) == wanted {
				return host, true
			}
		}
	}
	return Host{}, false
}

// spellings lists every way to name the host.
func (h Host) spellings() []string {
	spellings := append([]string{h.Name, h.Title}, h.Aliases...)
	if h.Command != "" {
		spellings = append(spellings, h.Command)
	}
	return spellings
}

var withoutSeparators = strings.NewReplacer(" ", "", "-", "", "_", "", ".", "")

// foldSpelling drops letter case and whatever people put between words, so that "VS Code" equals "vs-code".
func foldSpelling(name string) string {
	return withoutSeparators.Replace(text.FoldName(name))
}
