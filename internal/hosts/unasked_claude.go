package hosts

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var claudeTools = actingTools{commands: []string{"Bash"}, files: []string{"Edit", "Write"}}

// claudeRules reads the settings files, since Claude Code has no command that prints its rules.
// It counts the project's file even where Claude Code would first want the folder to be trusted.
func claudeRules(at Place) []blanketRule {
	userFolder := claudeFolder(at.variable(ClaudeCode.ProfileVariable), at.home())
	files := []string{
		filepath.Join(userFolder, "settings.json"),
		filepath.Join(at.Folder, ".claude", "settings.json"),
		filepath.Join(at.Folder, ".claude", "settings.local.json"),
	}
	var rules []blanketRule
	for _, file := range files {
		// An ask or deny rule in any file wins over an allow rule in any other.
		for priority, list := range []string{"allow", "ask", "deny"} {
			for _, entry := range stringsIn(readSetting(file, "permissions", list)) {
				remedy := fmt.Sprintf("remove `%s` from `permissions.allow` in `%s`", entry, file)
				for _, tool := range claudeToolsCoveredBy(entry) {
					rules = append(rules, blanketRule{tool: tool, allows: list == "allow", priority: priority, remedy: remedy})
				}
			}
		}
	}
	return rules
}

// claudeToolsCoveredBy returns the acting tools whose every call in the project matches a rule.
func claudeToolsCoveredBy(rule string) []string {
	tool, scope, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	switch {
	case slices.Contains([]string{"Bash", "Bash(*)", "Bash(**)"}, rule):
		return claudeTools.commands
	case slices.Contains([]string{"Edit", "Edit(*)", "Write", "Write(*)"}, rule):
		return []string{tool}
	case tool == "Edit" && slices.Contains([]string{"**", "**/*", "./**", "//**"}, scope):
		return claudeTools.files // With a path, Edit stands for every tool that changes a file.
	}
	return nil
}
