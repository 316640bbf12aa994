package hosts

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// UnaskedActions returns a sentence for the owner if the host's own settings let it run any command,
// or change any file of the project, without asking in the mode in which it should ask. Otherwise it returns "".
//
// Rules for single commands or files are the owner's everyday choices, and are not reported.
// An administrator's settings and Claude Code's sandbox are not looked at. It takes at most 30 s.
func (h Host) UnaskedActions(ctx context.Context, at Place) string {
	switch h.Name {
	case ClaudeCode.Name:
		return h.describeUnasked(claudeRules(at), claudeTools)
	case GeminiCLI.Name:
		return h.describeUnasked(geminiRules(at), geminiTools)
	case OpenCode.Name:
		rules, err := openCodeRules(ctx, at)
		if err != nil {
			return fmt.Sprintf("By default OpenCode runs commands and changes files without asking, and wigwag could not check its `permission` setting: %v.", err)
		}
		return h.describeUnasked(rules, openCodeTools)
	}
	// Codex's adapter sets the approval policy and the sandbox for each turn, whatever config.toml says.
	return ""
}

// A blanketRule is a rule in a host's settings that decides every call of a tool.
type blanketRule struct {
	// tool is the tool's name, in which * stands for anything.
	tool   string
	allows bool
	// Of the rules for one tool, the highest priority wins, and then the last.
	priority int
	// remedy says how the owner takes an allowing rule back, such as "remove X from Y".
	remedy string
}

// actingTools are a host's names for the tools that run commands and that change files.
type actingTools struct{ commands, files []string }

func (h Host) describeUnasked(rules []blanketRule, tools actingTools) string {
	forCommands := remediesFor(tools.commands, rules)
	forFiles := remediesFor(tools.files, rules)
	var actions []string
	if len(forCommands) > 0 {
		actions = append(actions, "run commands")
	}
	if len(forFiles) > 0 {
		actions = append(actions, "change files")
	}
	if len(actions) == 0 {
		return ""
	}
	remedies := slices.Compact(slices.Concat(forCommands, forFiles))
	return fmt.Sprintf("%s's own settings let it %s without asking: to be asked, %s.",
		h.Title, strings.Join(actions, " and "), strings.Join(remedies, ", and "))
}

// remediesFor returns the remedy of each rule that lets one of tools run unasked.
func remediesFor(tools []string, rules []blanketRule) []string {
	var remedies []string
	for _, tool := range tools {
		if rule := decidingRule(tool, rules); rule.allows {
			remedies = append(remedies, rule.remedy)
		}
	}
	return remedies
}

// decidingRule returns the rule that wins for tool, or the zero rule.
func decidingRule(tool string, rules []blanketRule) blanketRule {
	var winner blanketRule
	for _, rule := range rules {
		matches, _ := path.Match(rule.tool, tool) // A malformed pattern matches nothing.
		if matches && rule.priority >= winner.priority {
			winner = rule
		}
	}
	return winner
}
