package hook_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func suggesting(suggestions string) string {
	return strings.Replace(listing, `"tool_name"`, `"permission_suggestions":`+suggestions+`,"tool_name"`, 1)
}

func TestOnlyTheWiderChoiceChangesPermissions(t *testing.T) {
	const rule = `[{"type":"addRules","rules":[{"toolName":"Bash","ruleContent":"npm test *"}],"behavior":"allow","destination":"localSettings"}]`
	for _, tt := range []struct{ host, suggestions, choice string }{
		{"claude", rule, "Always allow Bash(npm test *) in this project"},
		{"claude", `[{"type":"addRules","rules":[{"toolName":"WebSearch"}],"behavior":"allow","destination":"userSettings"}]`,
			"Always allow every use of WebSearch in all your projects"},
		{"claude", `[{"type":"addDirectories","directories":["/a b"],"destination":"session"},{"type":"setMode","mode":"acceptEdits","destination":"session"}]`,
			`Always allow access to "/a b" for this session, and accept edits for this session`},
		// Nothing is offered that the words would not cover.
		{"claude", `[{"type":"setMode","mode":"bypassPermissions","destination":"session"}]`, ""},
		{"claude", strings.Replace(rule, `"behavior"`, `"forEver":true,"behavior"`, 1), ""},
		{"claude", strings.Replace(rule, "localSettings", "cloud", 1), ""},
		{"claude", strings.Replace(rule, `}]`+`,"behavior":"allow","destination":"localSettings"}`, `}],"behavior":"allow","destination":"session"},{"type":"removeRules"}`, 1), ""},
		{"claude", `[]`, ""},
		{"codex", rule, ""},
	} {
		for choice := range 3 {
			p := &phone{outcome: request.Outcome{Status: request.Approved, Choice: choice}}
			out, _, err := p.hook(t, tt.host, suggesting(tt.suggestions), unsaid)
			testenv.Check(t, err)
			if got := strings.Join(p.asked[0].Choices, "|"); got != tt.choice {
				t.Errorf("%s offers %q, want %q", tt.suggestions, got, tt.choice)
			}
			widens := choice == 1 && tt.choice != ""
			if strings.Contains(out, `"updatedPermissions":`+tt.suggestions) != widens || strings.Contains(out, "updatedPermissions") != widens {
				t.Errorf("%s with choice %d printed %s", tt.suggestions, choice, out)
			}
		}
	}
}

func TestQuestionsAreAnsweredInTheHostsSpelling(t *testing.T) {
	const options = `"options":[{"label":"SQLite"},{"label":"Post, gres"},{"label":"Redis  7"}]`
	questions := prompt("AskUserQuestion", `{"questions":[{"question":"One?",`+options+`},{"question":"Many?","multiSelect":true,`+options+`}]}`)
	for _, tt := range []struct{ one, many, want string }{
		{"2", "1, 3", `{"Many?":"SQLite, Redis  7","One?":"Post, gres"}`},
		{"sqlite.", "3 and 2", `{"Many?":"Redis  7, \"Post, gres\"","One?":"SQLite"}`},
		{"Redis 7", "Post, gres", `{"Many?":"\"Post, gres\"","One?":"Redis  7"}`},
		{"1, 2", "１、３", `{"Many?":"SQLite, Redis  7","One?":"1, 2"}`},
		{"None of them", "1, and also Mongo", `{"Many?":"1, and also Mongo","One?":"None of them"}`},
	} {
		p := &phone{answers: []string{tt.one, tt.many}}
		out, _, err := p.hook(t, "claude", questions, unsaid)
		testenv.Check(t, err)
		contains(t, out, `"behavior":"allow"`, `"answers":`+tt.want, `"questions":[`)
		contains(t, p.asked[1].Text(), "(2 of 2)", request.SeveralHint)
	}

	// One answer of two settles nothing, and a refusal is a denial.
	for status, want := range map[request.Status]string{request.Pending: "", request.Approved: "", request.Declined: `"deny"`} {
		p := &phone{answers: []string{"1"}, outcome: request.Outcome{Status: status}}
		if out, _, _ := p.hook(t, "claude", questions, unsaid); !strings.Contains(out, want) || (out == "") != (want == "") {
			t.Errorf("%s printed %q", status, out)
		}
	}
}

func TestAPlanThatFitsNoRequestIsSentWholeBeforeIt(t *testing.T) {
	input := `{"plan":"` + strings.Repeat(`A step.\n`, 4000) + `"}`
	p := &phone{outcome: approved, refuses: func(spec request.Spec) error {
		if len(spec.Text()) > request.MaxSignalMessage {
			return fault.Invalid("too long")
		}
		return nil
	}}
	out, _, err := p.hook(t, "claude", prompt("ExitPlanMode", input), unsaid)
	testenv.Check(t, err)
	contains(t, out, `"updatedInput":`+input)
	if steps := strings.Count(fmt.Sprint(p.notes), "A step."); steps != 4000 {
		t.Errorf("the owner saw %d steps", steps)
	}

	// Where a part of it cannot be shown, nothing is asked.
	p.asked = nil
	out, _, _ = p.hook(t, "claude", prompt("ExitPlanMode", strings.Replace(input, `\n"}`, `SECRET"}`, 1)), unsaid)
	if out != "" || len(p.asked) > 0 {
		t.Errorf("printed %.80q after %d requests", out, len(p.asked))
	}
	contains(t, p.notes[len(p.notes)-1], "cannot be shown whole")
}

func TestAPatchIsADiffWhereThatShowsAllOfIt(t *testing.T) {
	for _, tt := range []struct{ body, want string }{
		{`*** Add File: a\n+x\n*** Delete File: b`, "Whole file: a\n+x\nFile: b\n\\ The file is deleted"},
		{`*** Update File: a\n*** Move to: b c\n@@ def f():\n-x\n\n+y\n*** End of File`,
			"File: a\n\\ The file is moved to \"b c\"\n@@ def f():\n-x\n \n+y\n\\ At the end of the file"},
		{`*** Update File: a\n-x\n *** Delete File: b`, ""},
		{`*** Update File: a\nno mark`, ""},
		{`*** Environment: remote\n*** Add File: a\n+x`, ""},
		{`rm -rf /\n*** Add File: a\n+x`, ""},
		{`*** Add File: a`, ""},
	} {
		patch := `*** Begin Patch\n` + tt.body + `\n*** End Patch`
		_, shown, _ := strings.Cut(actionFor(t, "apply_patch", `{"command":"`+patch+`"}`).Text(), "\n")
		if want := cmp.Or(tt.want, strings.ReplaceAll(patch, `\n`, "\n")); shown != want {
			t.Errorf("%s is shown as %q, want %q", tt.body, shown, want)
		}
	}
}

func TestALongAnswerComesWholeUpToItsLimit(t *testing.T) {
	for words, want := range map[int]int{20_000: 20_000, 100_000: 28_000} {
		p := &phone{}
		_, _, err := p.hook(t, "codex", `{"hook_event_name":"Stop","last_assistant_message":"`+strings.Repeat("word ", words)+`"}`, unsaid)
		testenv.Check(t, err)
		all := fmt.Sprint(p.notes)
		if got := strings.Count(all, "word"); got != want || strings.Contains(all, "The rest is at the desk") != (want < words) {
			t.Errorf("the owner got %d of %d words, ending in %q", got, words, all[len(all)-80:])
		}
	}
}

func TestARefusedRequestStillCallsTheOwner(t *testing.T) {
	p := &phone{refuses: func(request.Spec) error { return fault.TryLater(0, "Too many.") }}
	if out, _, _ := p.hook(t, "codex", listing, unsaid); out != "" {
		t.Errorf("printed %q", out)
	}
	contains(t, fmt.Sprint(p.notes), "needs you at the computer", "too many", "\nls\n")
}
