package livetest

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestClaudeCodeShowsADiff(t *testing.T) {
	d := newDesk(t)
	d.write("shop/cart.py", "def total(cart):\n    return 0\n")
	file := filepath.Join(d.shop, "cart.py")
	o := d.up(hosts.ClaudeCode)
	o.prompt("Fix the total.",
		model.Call("Read", object{"file_path": file}),
		model.Call("Edit", object{"file_path": file, "old_string": "    return 0\n", "new_string": "    return sum(cart)\n"}),
		model.Say("The total is fixed."))

	const change = "-    return 0\n+    return sum(cart)"
	asked := o.awaitRequest()
	if diff := asked.ToolCall.Diff; len(diff) != 1 || !strings.HasSuffix(diff[0].Path, "cart.py") || !strings.Contains(diff[0].Lines, change) {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	o.approve(asked)
	record := o.awaitAnswer("The total is fixed.").Record
	if record == nil || len(record.Files) != 1 || !strings.Contains(record.Files[0].Lines, change) {
		o.fatalf("the record is %+v", record)
	}
	if content := testenv.Must(os.ReadFile(file)); !strings.Contains(string(content), "sum(cart)") {
		t.Errorf("the file holds %q", content)
	}
}

func TestClaudeCodeAsksAQuestion(t *testing.T) {
	o := newDesk(t).up(hosts.ClaudeCode)
	question := object{"question": "Which database?", "header": "Database", "multiSelect": false, "options": []object{
		{"label": "SQLite", "description": "one file"}, {"label": "Postgres", "description": "a server"},
	}}
	const prompt = "Add a database."
	o.prompt(prompt, model.Call("AskUserQuestion", object{"questions": []object{question}}), model.Say("The choice is made."))

	asked := o.awaitRequest()
	second := slices.IndexFunc(asked.Options, func(option string) bool { return strings.HasPrefix(option, "Postgres") })
	if !strings.Contains(asked.Question, "Which database?") || second != 1 {
		o.fatalf("the question is %q, with %q", asked.Question, asked.Options)
	}
	o.answer(asked, object{"answer": asked.Options[second]})
	o.awaitAnswer("The choice is made.")
	if got := o.model.Requests(prompt)[1]; !got.Has(model.Heard, `=\"Postgres\"`) {
		t.Errorf("the model did not get the answer: %.300q", got.Entries)
	}
}

var planFile = regexp.MustCompile(`/\S+/plans/[\w-]+\.md`)

// writePlan writes to the file that Claude Code has named for the plan.
func writePlan(plan string) model.Step {
	return func(ctx context.Context, request model.Request) model.Reply {
		var file string
		for _, entry := range request.Entries {
			if named := planFile.FindString(entry.Text); named != "" {
				file = named
			}
		}
		return model.Call("Write", object{"file_path": file, "content": plan})(ctx, request)
	}
}

func TestClaudeCodeShowsAPlan(t *testing.T) {
	const plan = "# Plan\n\n1. Add the column\n2. Fix `cart.py`"
	o := newDesk(t).up(hosts.ClaudeCode, "--mode", "plan")
	o.prompt("Plan the change.", writePlan(plan), model.Call("ExitPlanMode", object{}), model.Run("touch planned.txt"), model.Say("The plan is carried out."))

	asked := o.awaitRequest()
	if strings.TrimSpace(asked.ToolCall.Plan) != plan {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	// Claude Code also offers to stop asking from here on. A plain yes must not pick that.
	o.approve(asked)
	o.approve(awaitCommand(o, "touch planned.txt"))
	o.awaitAnswer("The plan is carried out.")
}

// Claude Code's model can enter the plan mode unasked. By default, a classifier then decides on its commands.
func TestClaudeCodeStillAsksInPlanMode(t *testing.T) {
	o := newDesk(t).up(hosts.ClaudeCode)
	o.prompt("Look around first.", model.Call("EnterPlanMode", object{}), model.Run("touch early.txt"), model.Say("It is done."))
	awaitCommand(o, "touch early.txt")
}

func TestClaudeCodeSaysWhichSessionsAreOpen(t *testing.T) {
	const session, prompt = "5f0c1d7e-3b52-4c0a-9a41-7d2e8b6c9f13", "Think at the desk."
	d := newDesk(t)
	at := hosts.Place{Program: "claude", Folder: d.shop, Env: d.env}
	isOpen := func() bool { return testenv.Must(hosts.ClaudeCode.OpenAnywhere(t.Context(), at, session)) }
	if isOpen() {
		t.Fatal("a session is open before it was started")
	}

	d.model.On(prompt, model.After(nil, model.Say("Never.")))
	claude := d.command(d.shop, "claude", "--session-id", session, "--print", prompt)
	testenv.Check(t, claude.Start())
	testenv.Eventually(t, patience, "the session to be open", isOpen)

	testenv.Check(t, claude.Process.Kill())
	_ = claude.Wait()
	if isOpen() {
		t.Error("a session is open after its process was killed")
	}
}
