package livetest

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
)

func TestCodexAtTheDeskIsAnsweredFromThePhone(t *testing.T) {
	o := newDesk(t).withHooks(hosts.Codex)
	w := o.openCodex()

	// One that was answered at the desk is no news. One that is still open there can only be told of.
	w.prompt("Run two.", model.Run("touch first.txt"), model.Run("touch second.txt"), model.Say("Both ran."))
	w.answerDialog("Enter", "$ touch first.txt")
	w.awaitText("$ touch second.txt")
	o.say("/away")
	if notice := o.awaitPost("needs you at the computer"); !strings.Contains(notice.Text, "touch second.txt") {
		t.Errorf("the owner was told %q", notice.Text)
	}
	w.answerDialog("Enter", "$ touch second.txt")
	o.awaitPost("Both ran.")

	answer := strings.Repeat("A line of the answer. ", 100) + "The file is made."
	w.prompt("Make a file.", model.Create(filepath.Join(o.shop, "cart.py"), "total = 0"), model.Say(answer))
	asked := o.awaitRequest()
	if diff := asked.ToolCall.Diff; len(diff) != 1 || diff[0].Lines != "+total = 0\n" || diff[0].Path != filepath.Join(o.shop, "cart.py") {
		o.fatalf("the request shows %+v", *asked.ToolCall)
	}
	o.approve(asked)
	o.awaitPost(answer)
	o.expectPosts(1, "needs you")
}

func TestAReplyGoesOnWithItsSessionOfCodex(t *testing.T) {
	o := newDesk(t).withHooks(hosts.Codex)
	first, second := o.openCodex(), o.openCodex()
	apples, pears := finishBothWhileAway(o, first, second)
	o.startUp()

	o.say("Whose is this?")
	o.awaitNotice("No session got that")
	o.reply(apples, "--help me with the apples", model.Say("The apples go on."))
	first.awaitText("The apples go on.")
	o.awaitPost("The apples go on.")
	o.expectHistory("--help me with the apples", "Apples it is.", "Pears it is.")

	const look = "Look at the sales."
	o.model.On(look, o.readCopy("sales.csv"), model.Say("May was good."))
	o.call(http.MethodPost, "/chats/"+o.chatID+"/messages", object{"text": look, "replying_to": apples.ID, "files": []string{o.upload("sales.csv", []byte(salesTable))}}, nil)
	o.awaitPost("May was good.")
	if got := o.lastRequest(look); !got.Has(model.Heard, "May,31415") {
		o.fatalf("the session did not read the table: %.400q", got.Entries)
	}

	// With its terminal closed, and although the owner is not away, the turn's prompt and its end come to them.
	second.enter("/quit")
	second.awaitText("codex resume")
	o.say("/back")
	o.reply(pears, "Go on with the pears.", model.Run("touch pears.txt"), model.Say("The pears go on."))
	o.approve(awaitCommand(o, "touch pears.txt"))
	o.awaitPost("The pears go on.")
	o.expectHistory("Go on with the pears.", "Pears it is.", "Apples it is.")

	// After a reboot, no daemon runs.
	first.kill()
	o.run(o.shop, "codex", "app-server", "daemon", "stop")
	o.reply(pears, "Run out of credit.", model.Refuse("no credit is left"))
	if failure := o.awaitPost("stopped with an error"); !strings.Contains(failure.Text, "no credit is left") {
		t.Errorf("the owner was told %q", failure.Text)
	}
}
