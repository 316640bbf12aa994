package hook_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoTokenLeavesInAnyField(t *testing.T) {
	const random = "q7ZkL2mV5xTb4RwN8cYh3JdF6gPs9AeU1oKi"
	const token = "ghp_" + random
	// These end just before a cut, which would leave the start of the token.
	nearly200, nearly2000 := strings.Repeat("a", 184), strings.Repeat("a", 1984)
	for _, tt := range []struct{ event, shown string }{
		{prompt("Bash", `{"command":"GH_TOKEN=`+token+` gh pr merge 7"}`), "GH_TOKEN=ghp_[masked] gh pr merge 7"},
		{prompt("Bash", `{"command":"ls","env":{"A":"`+token+`"}}`), `env={"A":"ghp_[masked]"}`},
		{prompt("Bash", `{"command":"ls","description":"`+nearly200+` `+token+`"}`), "a ghp_[masked]"},
		{prompt("Write", `{"content":"A=1\n\u0067hp_`+random+`\nB=2"}`), `A=1\nghp_[masked]\nB=2`},
		{prompt("Write", `{"file_path":"/`+token+`","content":"A=1\n\u0067hp_`+random+`\n"}`), "/ghp_[masked]\n+A=1\n+ghp_[masked]"},
		{prompt("Edit", `{"file_path":"/.env","old_string":"A=1","new_string":"A=`+token+`"}`), "-A=1\n+A=ghp_[masked]"},
		{prompt("ExitPlanMode", `{"plan":"Use `+token+`"}`), ":\nUse ghp_[masked]"},
		{prompt("AskUserQuestion", `{"questions":[{"question":"Use `+token+`?"}]}`), "Use ghp_[masked]?"},
		{prompt("AskUserQuestion", `{"questions":[{"question":"Which?","options":[{"label":"`+token+`"}]}]}`), "[ghp_[masked]]"},
		{suggesting(`[{"type":"addRules","behavior":"allow","destination":"session","rules":[{"toolName":"Bash","ruleContent":"` + token + `"}]}]`), "Bash(ghp_[masked])"},
		{`{"hook_event_name":"Notification","details":{"command":"` + nearly2000 + ` ` + token + `"}}`, "a ghp_[masked]"},
		{`{"hook_event_name":"StopFailure","error":"` + token + `"}`, "ghp_[masked]"},
		{strings.Replace(listing, "/shop", "/"+token, 1), "in /ghp_[masked]"},
		{`{"hook_event_name":"Notification","message":"` + token + `"}`, "ghp_[masked]"},
		{`{"hook_event_name":"Stop","last_assistant_message":"a ` + token + `"}`, "a ghp_[masked]"},
		{`{"hook_event_name":"AfterAgent","prompt_response":"` + token + `"}`, "ghp_[masked]"},
	} {
		p := &phone{outcome: approved}
		if _, _, err := p.hook(t, "claude", tt.event, unsaid); err != nil {
			t.Fatal(err)
		}
		sent := fmt.Sprint(p.notes)
		for _, asked := range p.asked {
			sent += fmt.Sprint(asked.Text(), asked.Context, asked.Action, asked.Options, asked.Choices)
		}
		if !strings.Contains(sent, tt.shown) || strings.Contains(sent, random[:6]) {
			t.Errorf("sent %s, want %s", sent, tt.shown)
		}
	}
}
