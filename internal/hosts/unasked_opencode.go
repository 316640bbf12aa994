package hosts

import (
	"context"
	"slices"
)

const openCodeAskingMode = "build"

// OpenCode's rules name permissions. That of "edit" covers every tool that changes a file.
var openCodeTools = actingTools{commands: []string{"bash"}, files: []string{"edit"}}

// openCodeRules asks OpenCode for the rules of its asking mode, from all its files and plugins.
// The last rule that matches wins, and the first allows everything.
func openCodeRules(ctx context.Context, at Place) ([]blanketRule, error) {
	// Two OpenCodes that set up the same database at once make one of them crash, and the other here is the session's.
	at.Env = append(slices.Clip(at.Env), "OPENCODE_DB=:memory:")
	var agent struct {
		Permission []struct{ Permission, Pattern, Action string }
	}
	if err := at.query(ctx, &agent, "debug", "agent", openCodeAskingMode); err != nil {
		return nil, err
	}
	const remedy = "set `\"permission\": {\"bash\": \"ask\", \"edit\": \"ask\"}` in `opencode.json`"
	var rules []blanketRule
	for _, rule := range agent.Permission {
		if rule.Pattern == "*" {
			rules = append(rules, blanketRule{tool: rule.Permission, allows: rule.Action == "allow", remedy: remedy})
		}
	}
	return rules, nil
}
