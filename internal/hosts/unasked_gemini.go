package hosts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

const geminiAskingMode = "default"

var geminiTools = actingTools{commands: []string{"run_shell_command"}, files: []string{"replace", "write_file"}}

// geminiToolLists are the lists under "tools" in settings.json,
// with the priority that Gemini CLI gives each among the user's policies.
var geminiToolLists = []struct {
	name     string
	allows   bool
	priority int
}{{"core", true, 250}, {"allowed", true, 300}, {"confirmationRequired", false, 350}, {"exclude", false, 400}}

// geminiRules reads the settings files and the user's policies, since Gemini CLI has no command that prints its rules.
// It counts the project's file even where Gemini CLI would first want the folder to be trusted.
func geminiRules(at Place) []blanketRule {
	userFolder := filepath.Join(cmp.Or(at.variable("GEMINI_CLI_HOME"), at.home()), ".gemini")
	rules := geminiListRules(filepath.Join(userFolder, "settings.json"))
	rules = append(rules, geminiListRules(filepath.Join(at.Folder, ".gemini", "settings.json"))...)

	policies, _ := os.ReadDir(filepath.Join(userFolder, "policies")) // Most users have no such folder.
	for _, policy := range policies {
		if filepath.Ext(policy.Name()) == ".toml" {
			rules = append(rules, geminiPolicyRules(filepath.Join(userFolder, "policies", policy.Name()))...)
		}
	}
	return rules
}

func geminiListRules(file string) []blanketRule {
	var rules []blanketRule
	for _, list := range geminiToolLists {
		for _, tool := range stringsIn(readSetting(file, "tools", list.name)) {
			remedy := fmt.Sprintf("add `%s` to `tools.confirmationRequired` in `%s`", tool, file)
			rules = append(rules, blanketRule{tool: tool, allows: list.allows, priority: list.priority, remedy: remedy})
		}
	}
	return rules
}

func geminiPolicyRules(file string) []blanketRule {
	var rules []blanketRule
	entries, _ := readSetting(file, "rule").([]any)
	for _, entry := range entries {
		rule, _ := entry.(config.Object)
		if !isBlanketPolicy(rule) {
			continue
		}
		priority, _ := strconv.Atoi(config.Text(rule["priority"]))
		for _, tool := range stringsIn(rule["toolName"]) {
			remedy := fmt.Sprintf("remove the rule that allows `%s` from `%s`", tool, file)
			rules = append(rules, blanketRule{tool: tool, allows: rule["decision"] == "allow", priority: priority, remedy: remedy})
		}
	}
	return rules
}

// isBlanketPolicy reports whether a policy's rule decides every call of its tools in the asking mode.
func isBlanketPolicy(rule config.Object) bool {
	for _, condition := range []string{"argsPattern", "commandPrefix", "commandRegex", "mcpName", "subagent", "toolAnnotations"} {
		if rule[condition] != nil {
			return false
		}
	}
	modes := stringsIn(rule["modes"])
	return len(modes) == 0 || slices.Contains(modes, geminiAskingMode)
}
