package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Host is a program that runs agents.
type Host struct {
	// Name is its word on the command line, and Title what people read.
	Name, Title string

	// aliases are its other names, as [squeeze] leaves them.
	aliases []string
	// describe adds the host's changes to a plan.
	describe func(*plan)
	// folder holds its settings, if a variable can move them.
	folder folder
	// wholeHost says that it has no settings per project, so all of it joins a hub as one agent.
	wholeHost bool
	// seesArguments says that its plugin asks before a call with a recipient, so it has no rules by name.
	seesArguments bool
	// noHub is the next step where nothing can be written for a hub.
	noHub string
}

// All lists the hosts.
func All() []Host {
	return []Host{
		{Name: "claude-code", Title: "Claude Code", aliases: []string{"claude", "claudecli"}, describe: claudeCode, folder: folder{"CLAUDE_CONFIG_DIR", ".claude"}},
		{Name: "codex", Title: "Codex", aliases: []string{"codexcli", "openaicodex"}, describe: codex, folder: folder{"CODEX_HOME", ".codex"}},
		{Name: "grok", Title: "Grok Build", aliases: []string{"grokcli"}, describe: grok, folder: folder{"GROK_HOME", ".grok"}},
		{Name: "antigravity", Title: "Antigravity", aliases: []string{"agy", "antigravitycli", "googleantigravity"}, describe: antigravity},
		{Name: "gemini-cli", Title: "Gemini CLI", aliases: []string{"gemini"}, describe: gemini, folder: folder{"GEMINI_CLI_HOME", ""}},
		{Name: "opencode", Title: "OpenCode", aliases: []string{"opencode1", "opencode2", "opencodev1", "opencodev2"}, describe: openCode,
			folder: folder{"XDG_CONFIG_HOME", ".config"}, seesArguments: true},
		{Name: "hermes", Title: "Hermes Agent", describe: hermes, folder: folder{"HERMES_HOME", ".hermes"}, wholeHost: true, seesArguments: true},
		{Name: "claude-desktop", Title: "Claude Desktop", aliases: []string{"claudeapp"}, describe: claudeDesktop,
			noHub: "Add the hub's public address, followed by /mcp/shared, under Settings, Connectors. Then paste the agent's setup message into a chat."},
		{Name: "cursor", Title: "Cursor", describe: cursor},
		{Name: "vscode", Title: "VS Code", aliases: []string{"code", "visualstudiocode"}, describe: vsCode},
	}
}

// Names lists the name of each host.
func Names() (names []string) {
	for _, host := range All() {
		names = append(names, host.Name)
	}
	return names
}

// Find returns the host with this name, however it is spaced or capitalized.
func Find(name string) (Host, error) {
	wanted := squeeze(name)
	for _, host := range All() {
		if wanted == squeeze(host.Name) || wanted == squeeze(host.Title) || slices.Contains(host.aliases, wanted) {
			return host, nil
		}
	}
	return Host{}, fault.Invalid("There is no host %.40q. Choose from: %s.", name, strings.Join(Names(), ", "))
}

func squeeze(name string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "", ".", "").Replace(text.FoldName(name))
}

// CheckHub refuses a host that cannot be connected to a hub from here.
func (h Host) CheckHub() error {
	if h.noHub != "" {
		return fault.Invalid("%s has no setting that can hold a hub's key. %s", h.Title, h.noHub)
	}
	return nil
}

// A folder is the one that a variable names, or else the usual one in the home folder.
type folder struct{ variable, usual string }

func (f folder) in(home string) string {
	if dir, err := filepath.Abs(os.Getenv(f.variable)); err == nil && os.Getenv(f.variable) != "" {
		return dir
	}
	return filepath.Join(home, f.usual)
}

// A scope tells one install from all others.
type scope struct {
	Host string `json:"host"`
	Hub  bool   `json:"hub,omitempty"`
	// Project is empty where the whole host is meant.
	Project string `json:"project,omitempty"`
	// Profile is VARIABLE=FOLDER, for a whole host whose settings are not in the usual folder.
	Profile string `json:"profile,omitempty"`
}

func (req Request) scope() scope {
	s := scope{Host: req.Host.Name, Hub: req.Project != ""}
	home, _ := os.UserHomeDir() // a plan reports that there is none
	if f := req.Host.folder; s.Hub && !req.Host.wholeHost {
		s.Project = req.Project
	} else if dir := target(f.in(home)); dir != target(filepath.Join(home, f.usual)) {
		s.Profile = f.variable + "=" + dir
	}
	return s
}

// removal is the command that uninstalls s, and where to run it.
func (s scope) removal() string {
	command := "`wigwag uninstall " + s.Host
	switch {
	case s.Project != "":
		return command + " --hub` in " + s.Project
	case s.Hub:
		command += " --hub"
	}
	if s.Profile != "" {
		return command + "` with " + s.Profile
	}
	return command + "`"
}
