package install

import (
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// A recipe says how wigwag is installed in one of [hosts.All].
type recipe struct {
	// plan adds the host's changes to a plan.
	plan func(*plan)
	// folder holds the host's settings. It is set only where a variable can move them.
	folder settingsFolder
	// noProjectSettings says that the host has one set of settings for all projects, so all of it joins a hub as one agent.
	noProjectSettings bool
	// pluginChecksArguments says that the plugin sees a call's arguments, and asks
	// before one that has a recipient. Such a host gets no rules that allow a tool by name.
	pluginChecksArguments bool
	// hubByHand is set for a host that has no file for a hub's key. It tells the user what to do instead.
	hubByHand string
}

// recipeFor returns the recipe for a host's name, or the zero recipe for an unknown name.
func recipeFor(hostName string) recipe {
	switch hostName {
	case hosts.ClaudeCode.Name:
		return recipe{plan: planClaudeCode, folder: settingsFolder{hosts.ClaudeCode.ProfileVariable, ".claude"}}
	case hosts.Codex.Name:
		return recipe{plan: planCodex, folder: settingsFolder{hosts.Codex.ProfileVariable, ".codex"}}
	case hosts.Grok.Name:
		return recipe{plan: planGrok, folder: settingsFolder{"GROK_HOME", ".grok"}}
	case hosts.Antigravity.Name:
		return recipe{plan: planAntigravity}
	case hosts.GeminiCLI.Name:
		return recipe{plan: planGeminiCLI, folder: settingsFolder{"GEMINI_CLI_HOME", ""}}
	case hosts.OpenCode.Name:
		return recipe{plan: planOpenCode, folder: settingsFolder{"XDG_CONFIG_HOME", ".config"}, pluginChecksArguments: true}
	case hosts.Hermes.Name:
		return recipe{plan: planHermes, folder: settingsFolder{"HERMES_HOME", ".hermes"}, pluginChecksArguments: true, noProjectSettings: true}
	case hosts.ClaudeDesktop.Name:
		return recipe{plan: planClaudeDesktop, hubByHand: claudeDesktopHubByHand}
	case hosts.Cursor.Name:
		return recipe{plan: planCursor}
	case hosts.VSCode.Name:
		return recipe{plan: planVSCode}
	}
	return recipe{}
}

const claudeDesktopHubByHand = "Add the hub's public address, followed by /mcp/shared, under Settings, Connectors. " +
	"Then paste the agent's setup message into a chat."

// CheckHubSupport refuses a host that [Install] cannot connect to a hub.
func CheckHubSupport(host hosts.Host) error {
	if advice := recipeFor(host.Name).hubByHand; advice != "" {
		return fault.Invalid("%s has no setting that can hold a hub's key. %s", host.Title, advice)
	}
	return nil
}

// A settingsFolder is the folder that an environment variable names or, without that, the usual one.
type settingsFolder struct {
	variable string
	// usual is relative to the home folder.
	usual string
}

// in returns the folder's absolute path for the user with this home folder.
func (f settingsFolder) in(home string) string {
	usual := filepath.Join(home, f.usual)
	named := os.Getenv(f.variable)
	if named == "" {
		return usual
	}
	absolute, err := filepath.Abs(named)
	if err != nil {
		return usual // The path is relative, and the working folder is gone.
	}
	return absolute
}
