package hook_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// actionFor runs the hook on a permission prompt, and returns what the owner is asked.
func actionFor(t *testing.T, tool, input string) request.Action {
	t.Helper()
	p := &phone{outcome: approved}
	if _, _, err := p.hook(t, "claude", prompt(tool, input), unsaid); err != nil {
		t.Fatal(err)
	}
	if len(p.asked) != 1 {
		t.Fatalf("%s asked %d times, and told %q", input, len(p.asked), p.notes)
	}
	return *p.asked[0].Action
}

func TestEditsAndPlansAreShownAsSuch(t *testing.T) {
	const oldToken, newToken = "ghp_q7ZkL2mV5xTb4RwN8cYh3JdF6gPs9AeU1oKi", "ghp_iKo1UeA9sPg6FdJ3hYc8NwR4bTx5Vm2LkZ7q"
	for _, tt := range []struct{ tool, input, want string }{
		{"Edit", `{"file_path":"/shop/cart.py","old_string":"a\nb\nc","new_string":"a\nB\nc","replace_all":true}`,
			"change a file (Edit) in /shop, with replace_all=true:\nFile: /shop/cart.py\n a\n-b\n+B\n c"},
		{"Edit", `{"file_path":"/a b","old_string":"x\n","new_string":""}`,
			"change a file (Edit) in /shop:\nFile: \"/a b\"\n-x\n "},
		{"Edit", `{"file_path":"/.env","old_string":"` + oldToken + `\na","new_string":"` + newToken + `\nb"}`,
			"change a file (Edit) in /shop:\nFile: /.env\n-ghp_[masked]\n-a\n+ghp_[masked]\n+b"},
		{"Write", `{"file_path":"/shop/cart.py","content":"a\n\nFile: /other\n"}`,
			"change a file (Write) in /shop:\nWhole file: /shop/cart.py\n+a\n+\n+File: /other"},
		{"Write", `{"file_path":"/x","content":"a","Content":"b"}`,
			"change a file (Write) in /shop, with Content=\"b\":\nWhole file: /x\n+a\n\\ No newline at end of file"},
		{"ExitPlanMode", `{"plan":"# Plan\n\n1. Add it\n","planFilePath":"/p.md"}`,
			"follow a plan (ExitPlanMode) in /shop, with planFilePath=\"/p.md\":\n# Plan\n\n1. Add it\n"},
	} {
		if got := actionFor(t, tt.tool, tt.input).Text(); got != "Claude Code wants to "+tt.want {
			t.Errorf("%s is shown as %q, want %q", tt.input, got, tt.want)
		}
	}
}

func TestWhatADiffOrPlanWouldHideStaysJSON(t *testing.T) {
	for _, tt := range []struct{ tool, input string }{
		{"Edit", `{"file_path":"/x","old_string":"a\r\nb","new_string":"a\nb"}`},
		{"Edit", `{"file_path":"/x","old_string":"a","new_string":"a"}`},
		{"Edit", `{"file_path":"/x","old_string":"a","new_string":null}`},
		{"Edit", `{"file_path":"/x","old_string":"a","new_string":"\ud800"}`},
		{"Edit", `{"file_path":"","old_string":"a","new_string":"b"}`},
		{"Write", `{"file_path":"/x","content":""}`},
		{"Write", `{"file_path":"/x","content":"\u0000"}`},
		{"Write", `["/x"]`},
		{"ExitPlanMode", `{"plan":" "}`},
		{"mcp__x__Edit", `{"file_path":"/x","old_string":"a","new_string":"b"}`},
	} {
		shown := actionFor(t, tt.tool, tt.input).Input
		if strings.Join(strings.Fields(shown), "") != strings.ReplaceAll(tt.input, " ", "") {
			t.Errorf("%s is shown as the input %q", tt.input, shown)
		}
	}
}

func TestBothTextsOfAnEditCanBeReadFromItsDiff(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(1, 2))
	passage := func() string {
		pieces := []string{"a", "b", "\n", "\n", "\n", "+", "-", " ", "é"}
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 200 {
		kept := passage()
		before, after := passage()+kept+passage()+"old", passage()+kept+passage()
		input, _ := json.Marshal(map[string]string{"file_path": "/x", "old_string": before, "new_string": after})
		var readBefore, readAfter string
		for line := range strings.Lines(actionFor(t, "Edit", string(input)).Diff[0].Lines) {
			if line[0] != '+' {
				readBefore += line[1:]
			}
			if line[0] != '-' {
				readAfter += line[1:]
			}
		}
		if readBefore != before+"\n" || readAfter != after+"\n" {
			t.Fatalf("%s reads as %q and %q", input, readBefore, readAfter)
		}
	}
}
