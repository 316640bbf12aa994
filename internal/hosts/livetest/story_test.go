package livetest

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	firstPrompt = "Remember the word heron."
	firstAnswer = "I will keep it in mind."
)

// The parts share one session, as a day's work does. So each also shows that the one before left the session usable.
func TestADayOfWork(t *testing.T) {
	eachHost(t, func(_ *testing.T, d *desk, host hosts.Host) {
		o := d.up(host)
		twoTurns(o)
		anApproval(o)
		// Claude Code's tool takes no folder.
		if host.Name != hosts.ClaudeCode.Name {
			aCommandInASubfolder(o)
		}
		aNewFile(o)
		aRefusalWithANote(o)
		stopWhileTheModelThinks(o)
		stopWhileARequestIsOpen(o)
		stopWhileACommandRuns(o)
		aMessageInMidTurn(o)
		aRestart(o)
		aKillInMidTurn(o)
		theModelRefuses(o)
	})
}

// rememberedTurn has a turn, and wants the model to get the first turn with it.
func rememberedTurn(o *owner, prompt, answer string) {
	o.t.Helper()
	o.prompt(prompt, model.Say(answer))
	o.awaitAnswer(answer)
	got := o.awaitModel(prompt)
	if !got.Has(model.Heard, firstPrompt) || !got.Has(model.Said, firstAnswer) {
		o.fatalf("the first turn did not reach the model with %q: %.200q", prompt, got.Entries)
	}
	if posts := o.postsWith(firstAnswer); len(posts) != 1 {
		o.fatalf("the first answer is in %d messages", len(posts))
	}
}

func twoTurns(o *owner) {
	o.prompt(firstPrompt, model.Say(firstAnswer))
	o.awaitAnswer(firstAnswer)
	rememberedTurn(o, "Which word was it?", "It was a bird.")
	o.awaitStatus(hub.StatusIdle)
	if warnings := o.postsWith("without asking"); len(warnings) > 0 {
		o.fatalf("a host that asks is said not to")
	}
}

// awaitCommand wants a request that shows exactly this command, and the project's folder.
func awaitCommand(o *owner, command string) hub.RequestInfo {
	o.t.Helper()
	asked := o.awaitRequest()
	if asked.ToolCall == nil {
		o.fatalf("the request has no tool call: %+v", asked)
	}
	if asked.ToolCall.Command != command || asked.ToolCall.Folder != o.shop {
		o.fatalf("the request shows %+v, want %q in %s", *asked.ToolCall, command, o.shop)
	}
	return asked
}

func anApproval(o *owner) {
	// Past 150 characters, Gemini CLI describes a command in the model's words. The request must not.
	command := `touch 'yes one.txt' && touch "yes two.txt"` + "\ntouch " + strings.Repeat("long", 40)
	o.prompt("Make two files.", model.Run(command), model.Say("Both files are there."))
	asked := awaitCommand(o, command)
	o.awaitStatus(hub.StatusWaiting)
	if o.hasFile("yes one.txt") {
		o.fatalf("the command ran before it was approved")
	}
	o.approve(asked)
	answer := o.awaitAnswer("Both files are there.")
	if !o.hasFile("yes one.txt") || !o.hasFile("yes two.txt") {
		o.fatalf("the approved command did not run")
	}
	if !hasStep(answer.Record, "touch", work.StepDone) {
		o.fatalf("the record does not show the command as done: %+v", answer.Record)
	}
}

func hasStep(record *work.Record, title string, status work.StepStatus) bool {
	if record == nil {
		return false
	}
	for _, step := range record.Steps {
		if strings.Contains(step.Title, title) && step.Status == status {
			return true
		}
	}
	return false
}

func aCommandInASubfolder(o *owner) {
	o.write("shop/docs/index.md", "")
	o.prompt("Make a page.", model.RunIn("docs", "touch page.md"), model.Say("The page is there."))
	asked := o.awaitRequest()
	if asked.ToolCall.Folder != filepath.Join(o.shop, "docs") {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	o.approve(asked)
	o.awaitAnswer("The page is there.")
	if !o.hasFile("docs/page.md") {
		o.fatalf("the command did not run in the folder that was shown")
	}
}

func aNewFile(o *owner) {
	file := filepath.Join(o.shop, "notes.txt")
	showsTheFile := func(diffs []request.FileDiff) bool {
		return len(diffs) == 1 && strings.HasSuffix(diffs[0].Path, "notes.txt") && strings.Contains(diffs[0].Lines, "+Buy milk")
	}
	o.prompt("Take a note.", model.Create(file, "Buy milk"), model.Say("The note is taken."))
	asked := o.awaitRequest()
	if !showsTheFile(asked.ToolCall.Diff) {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	o.approve(asked)
	record := o.awaitAnswer("The note is taken.").Record
	if !o.hasFile("notes.txt") {
		o.fatalf("the approved file was not written")
	}
	if record == nil || !showsTheFile(record.Files) {
		o.t.Errorf("the record is %+v", record)
	}
}

// That this is asked at all shows that the earlier approval of touch was for once.
func aRefusalWithANote(o *owner) {
	const note = "Not that one, leave the folder as it is."
	o.model.On(note, model.Say("I will leave it."))
	o.prompt("Make another file.", model.Run("touch no.txt"), model.Say("That was declined."))
	o.answer(awaitCommand(o, "touch no.txt"), object{"decision": "decline", "note": note})
	o.awaitPost("I will leave it.")
	if o.hasFile("no.txt") {
		o.fatalf("the declined command ran")
	}
}

// stop sends /stop, and waits until the chat says so once more.
func stop(o *owner) {
	o.t.Helper()
	before := len(o.postsWith("Stopped"))
	o.say("/stop")
	o.await("the chat to say that the turn was stopped", func() bool { return len(o.postsWith("Stopped")) > before })
	o.awaitStatus(hub.StatusIdle)
}

func stopWhileTheModelThinks(o *owner) {
	const prompt = "Think for ever."
	thinking, hungUp := context.WithCancel(o.t.Context())
	defer hungUp()
	o.prompt(prompt, func(ctx context.Context, _ model.Request) model.Reply {
		<-ctx.Done()
		hungUp()
		return model.Reply{Text: "Too late."}
	})
	o.awaitModel(prompt)
	o.awaitStatus(hub.StatusWorking)
	stop(o)
	o.await("the host to hang up on the model", func() bool { return thinking.Err() != nil })
}

func stopWhileARequestIsOpen(o *owner) {
	o.prompt("Make a third file.", model.Run("touch stopped.txt"), model.Say("That was cancelled."))
	awaitCommand(o, "touch stopped.txt")
	stop(o)
	o.await("the request to be withdrawn", func() bool { return o.requests("")[0].Status == request.Cancelled })
	rememberedTurn(o, "Are you still there?", "Still here.")
	if o.hasFile("stopped.txt") {
		o.fatalf("the command of a stopped turn ran")
	}
}

func stopWhileACommandRuns(o *owner) {
	const command = "touch building.txt && sleep 600"
	isRunning := func() bool { return slices.Contains(slices.Collect(maps.Values(o.processes())), "sleep 600") }
	o.prompt("Run the long build.", model.Run(command), model.After(nil, model.Say("The build is over.")))
	o.approve(awaitCommand(o, command))
	o.await("the command to start", isRunning)
	stop(o)
	o.await("the command to end", func() bool { return !isRunning() })
}

// Whether the host is steered or the message is queued, the model gets it once, and its answer comes.
func aMessageInMidTurn(o *owner) {
	const first, second = "Write the report.", "And keep it short."
	gate := make(chan struct{})
	o.prompt(first, model.After(gate, model.Say("Here is the report.")))
	o.awaitModel(first)
	o.prompt(second, model.Say("Here is a shorter one."))
	o.await("the runner to fetch the second message", func() bool {
		for _, message := range o.messages() {
			if message.Text == second {
				return message.Recipients[0].Fetched
			}
		}
		return false
	})
	close(gate)
	o.awaitPost("Here is a shorter one.")
	o.awaitStatus(hub.StatusIdle)
	if requests := o.model.Requests(second); len(requests) != 1 {
		o.fatalf("the second message was put to the model %d times", len(requests))
	}
}

func aRestart(o *owner) {
	o.endRunner(os.Interrupt)
	o.start()
	rememberedTurn(o, "The laptop has restarted.", "I remember it all.")

	// A session that is loaded again must ask again.
	o.prompt("Make a fourth file.", model.Run("touch restarted.txt"), model.Say("The fourth is there."))
	o.approve(awaitCommand(o, "touch restarted.txt"))
	o.awaitAnswer("The fourth is there.")
}

// The host waits for the owner here. A command that OpenCode has started
// would outlive it, since OpenCode puts each in a session of its own.
func aKillInMidTurn(o *owner) {
	const prompt = "Make a last file."
	o.prompt(prompt, model.Run("touch killed.txt"))
	awaitCommand(o, "touch killed.txt")
	o.endRunner(os.Kill)

	asked := len(o.model.Requests(prompt))
	o.start()
	o.awaitPost("interrupted")
	o.await("the request to be withdrawn", func() bool { return o.requests("")[0].Status == request.Cancelled })
	rememberedTurn(o, "What happened?", "I was cut off.")
	if o.hasFile("killed.txt") {
		o.fatalf("the command of an interrupted turn ran")
	}
	if len(o.model.Requests(prompt)) != asked {
		o.fatalf("the interrupted turn was run again")
	}
}

func theModelRefuses(o *owner) {
	o.prompt("Spend some more.", model.Refuse("The scripted account is empty"))
	o.awaitPost("The turn failed")
	if posts := o.postsWith("The scripted account is empty"); len(posts) != 1 || !strings.HasPrefix(posts[0].Text, "The turn failed") {
		o.fatalf("the reason is in %+v", posts)
	}
	o.awaitStatus(hub.StatusIdle)
}
