package livetest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

const claudeDialog = "Do you want to proceed?"

func TestClaudeCodeAtTheDeskIsAnsweredFromThePhone(t *testing.T) {
	o := newDesk(t).withHooks(hosts.ClaudeCode)
	// This hook shows which Notification events the host has sent, and so has given wigwag's hook too.
	logType := `grep -o '"notification_type":"[a-z_]*"' | cut -d'"' -f4 | xargs touch`
	o.writeJSON(".claude/settings.json", object{"hooks": object{"Notification": []object{{"hooks": []object{{"type": "command", "command": logType}}}}}})
	w := o.openClaudeCode()
	o.say("/away")

	// A plan is shown whole, and its approval allows nothing else.
	plan := "# Plan\n\n" + strings.Repeat("1. Add the column\n", 400) + "2. Fix `cart.py`"
	w.prompt("Plan the change.", model.Call("EnterPlanMode", object{}), writePlan(plan), model.Call("ExitPlanMode", object{}),
		model.Create(filepath.Join(o.shop, "cart.py"), "total = 0"), model.Say("The plan is carried out."))
	asked := o.awaitRequest()
	if strings.TrimSpace(asked.ToolCall.Plan) != plan {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	o.await("the host's reminder of its dialog", func() bool { return o.hasFile("permission_prompt") })
	o.approve(asked)
	asked = o.awaitRequest()
	if diff := asked.ToolCall.Diff; len(diff) != 1 || diff[0].Lines != "+total = 0\n" {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	o.approve(asked)
	o.awaitPost("The plan is carried out.")
	o.await("the host's reminder that it is idle", func() bool { return o.hasFile("idle_prompt") })

	// Several questions, of which one takes several answers.
	options := []object{{"label": "SQLite", "description": "one file"}, {"label": "Postgres", "description": "a server"}, {"label": "Redis", "description": "a cache"}}
	const choose = "Choose the stores."
	long := strings.Repeat("A line of the answer.\n", 900) + "The choices are made."
	w.prompt(choose, model.Call("AskUserQuestion", object{"questions": []object{
		{"question": "Which for orders?", "header": "Orders", "multiSelect": false, "options": options},
		{"question": "Which for tests?", "header": "Tests", "multiSelect": true, "options": options},
	}}), model.Say(long))
	for _, step := range [][2]string{{"Which for orders?", "Postgres"}, {"Which for tests?", "1, 3"}} {
		asked = o.awaitRequest()
		if !strings.Contains(asked.Question, step[0]) || !slices.Equal(asked.Options, []string{"SQLite", "Postgres", "Redis"}) {
			o.fatalf("the question is %q, with %q", asked.Question, asked.Options)
		}
		o.answer(asked, object{"answer": step[1]})
	}
	o.awaitPost("The choices are made.")
	if got := o.model.Requests(choose)[1]; !got.Has(model.Heard, `orders?\"=\"Postgres\"`) || !got.Has(model.Heard, `tests?\"=\"SQLite, Redis\"`) {
		t.Errorf("the model did not get the answers: %.600q", got.Entries[len(got.Entries)-2:])
	}
	lines := 0
	for _, part := range o.postsWith("A line of the answer.") {
		lines += strings.Count(part.Text, "A line of the answer.")
	}
	if lines != 900 {
		t.Errorf("the owner got %d lines of the answer", lines)
	}

	// A plain yes holds once, and the wider choice for good.
	const command = "git commit --allow-empty --dry-run"
	w.prompt("Commit thrice.", model.Run(command), model.Run(command), model.Run(command), model.Say("It ran thrice."))
	o.approve(awaitCommand(o, command))
	asked = awaitCommand(o, command)
	if len(asked.Choices) != 1 || !strings.HasPrefix(asked.Choices[0], "Always allow Bash(git commit") {
		o.fatalf("the choices are %q", asked.Choices)
	}
	o.answer(asked, object{"decision": "approve", "choice": 1})
	o.awaitPost("It ran thrice.")

	w.prompt("Run out of credit.", model.Refuse("Your credit balance is too low"))
	if failure := o.awaitPost("stopped with an error"); !strings.Contains(failure.Text, "Credit balance is too low") {
		t.Errorf("the owner was told %q", failure.Text)
	}
	o.expectPosts(0, "needs you")
}

func TestClaudeCodeHasNotFinishedWhileASubagentWorks(t *testing.T) {
	o := newDesk(t).withHooks(hosts.ClaudeCode)
	w := o.openClaudeCode()
	const task = "Make the subagent's file."
	o.model.On(task, model.Run("touch sub.txt"), model.Say("The subagent is done."))
	delegate := model.Call("Agent", object{"description": "helper", "prompt": task, "subagent_type": "general-purpose", "run_in_background": true})

	// Such a subagent's dialog shows only once the hook has ended, so a later /away can only tell of it.
	w.prompt("Delegate at the desk.", delegate, model.Say("It is handed over."))
	w.awaitText(claudeDialog)
	o.say("/away")
	if notice := o.awaitPost("needs you at the computer"); !strings.Contains(notice.Text, "touch sub.txt") {
		t.Errorf("the owner was told %q", notice.Text)
	}
	w.answerDialog("Enter", claudeDialog)
	o.awaitPost("finished")

	w.prompt("Delegate while away.", delegate, model.Say("It is under way."))
	asked := awaitCommand(o, "touch sub.txt")
	w.awaitText("It is under way.")
	w.awaitText("Waiting for 1 background agent")
	o.expectPosts(1, "finished")
	o.approve(asked)
	o.awaitPost("It is under way.")
	o.expectPosts(2, "finished")
	o.expectPosts(1, "needs you")
}

func TestClaudeCodesOpenPromptFollowsTheOwner(t *testing.T) {
	o := newDesk(t).withHooks(hosts.ClaudeCode)
	o.editClaudeHooks("--after 1m", "--after 1h")
	w := o.openClaudeCode()

	// The request ends when the owner says Yes, and not only when the command does.
	const slow = "until [ -e gate ]; do sleep 0.1; done; touch slow.txt"
	w.prompt("Run the slow one.", model.Run(slow), model.Run("touch no.txt"))
	w.awaitText(claudeDialog)
	o.say("/away")
	asked := awaitCommand(o, slow)
	o.say("/back")
	o.awaitWithdrawal(asked, "")
	o.say("/away")
	asked = awaitCommand(o, slow)
	w.answerDialog("Enter", claudeDialog)
	o.awaitWithdrawal(asked, hub.ViaDesk)

	o.write("shop/gate", "")
	asked = awaitCommand(o, "touch no.txt")
	w.answerDialog("Escape", claudeDialog)
	o.awaitWithdrawal(asked, hub.ViaDesk)
	if !o.hasFile("slow.txt") || o.hasFile("no.txt") {
		t.Error("the wrong command has run")
	}

	// Of two dialogs at once, only the one that was answered loses its request.
	o.write("api/first.txt", "one")
	o.write("api/second.txt", "two")
	readBoth := func(context.Context, model.Request) model.Reply {
		return model.Reply{Tool: "Read", Arguments: object{"file_path": o.api + "/first.txt"}, Also: []object{{"file_path": o.api + "/second.txt"}}}
	}
	w.prompt("Read both.", readBoth, nil, model.Say("Both are read."))
	o.await("two requests", func() bool { return len(o.requests("?status=pending")) == 2 })
	w.answerDialog("Enter", "1 of 2")
	o.await("one request", func() bool { return len(o.requests("?status=pending")) == 1 })
	o.approve(o.awaitRequest())
	o.awaitPost("Both are read.")

	// A run with no terminal has no dialog, so its hook must not stay with one.
	o.say("/back")
	o.model.On("Run headless.", model.Run("touch no.txt"), model.Say("It was denied."))
	o.run(o.shop, "claude", "--permission-mode", "manual", "--print", "Run headless.")

	// The owner leaves without a word, and hears how the turn ends once they have answered.
	o.editClaudeHooks("--after 1h", "--after 1s")
	w = o.openClaudeCode()
	w.prompt("Run it unwatched.", model.Run("touch late.txt"), model.Say("The late one ran."))
	o.approve(awaitCommand(o, "touch late.txt"))
	o.awaitPost("The late one ran.")

	w.prompt("Run it in vain.", model.Run("touch vain.txt"))
	asked = awaitCommand(o, "touch vain.txt")
	w.kill()
	o.awaitWithdrawal(asked, "")
	o.expectPosts(0, "needs you")
}

func TestAReplyGoesOnWithItsSessionOfClaudeCode(t *testing.T) {
	o := newDesk(t).withHooks(hosts.ClaudeCode)
	first, second := o.openClaudeCode(), o.openClaudeCode()
	apples, pears := finishBothWhileAway(o, first, second)
	if apples.Session == pears.Session || !strings.HasPrefix(apples.Text, "["+apples.Session+"] Claude Code finished") {
		o.fatalf("the sessions are %q and %q", apples.Session, pears.Session)
	}

	o.reply(apples, "Go on in a copy.", model.Run("touch copy.txt"), model.Say("The copy went on."))
	o.awaitNotice("run “wigwag up”")
	o.startUp()
	offer := o.awaitRequest()
	if !strings.Contains(offer.Action, "open at the desk") || len(o.model.Requests("Go on in a copy.")) > 0 {
		o.fatalf("the owner was asked %q", offer.Action)
	}
	o.approve(offer)
	o.approve(awaitCommand(o, "touch copy.txt"))
	copied := o.awaitPost("The copy went on.")
	o.expectHistory("Go on in a copy.", "Apples it is.", "Pears it is.")
	if copied.Session == apples.Session {
		t.Error("the copy has the name of its original")
	}

	// The offer ends when the desk lets go, and the session itself goes on.
	o.reply(apples, "Go on for real.", model.Say("The original went on."))
	offer = o.awaitRequest()
	first.enter("/exit")
	first.awaitExit()
	o.awaitWithdrawal(offer, "")
	if answer := o.awaitPost("The original went on."); answer.Session != apples.Session {
		t.Errorf("the answer is from %s", answer.Session)
	}
	o.expectHistory("Go on for real.", "Apples it is.", "The copy went on.")

	// What is said at the desk between two replies is not lost to the second.
	transcripts, _ := filepath.Glob(filepath.Join(o.home, ".claude/projects/*/*.jsonl"))
	original := slices.IndexFunc(transcripts, func(file string) bool {
		content, _ := os.ReadFile(file)
		return strings.Contains(string(content), "Go on for real.")
	})
	o.model.On("Back at the desk.", model.Say("The desk spoke."))
	o.run(o.shop, "claude", "--print", "--resume", strings.TrimSuffix(filepath.Base(transcripts[original]), ".jsonl"), "Back at the desk.")
	o.reply(apples, "And once more.", model.Say("It went on again."))
	o.awaitPost("It went on again.")
	o.expectHistory("And once more.", "The desk spoke.", "The copy went on.")

	o.reply(copied, "More of the copy.", model.Say("The copy went further."))
	o.awaitPost("The copy went further.")
	o.expectHistory("More of the copy.", "The copy went on.", "The original went on.")
}

// expectHistory wants the model to have got a cue in a session in which it had said one thing, and not the other.
func (o *owner) expectHistory(cue, said, notSaid string) {
	o.t.Helper()
	if got := o.awaitModel(cue); !got.Has(model.Said, said) || got.Has(model.Said, notSaid) {
		o.fatalf("%q reached a session with %.100q", cue, got.Entries)
	}
}
