package livetest

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestGeminiCLIStartsCleanAndAsksOnlyForWrites(t *testing.T) {
	d := newDesk(t)
	o, agent := d.serve()
	o.installOnHub(hosts.GeminiCLI, agent)
	world := d.linkSignal()
	d.run(d.home, "wigwag", "install", "gemini-cli")
	d.model.On("Use the hub",
		model.Call("get_new_messages", object{}),
		model.Call("reply", object{"chat_id": o.chatID, "text": "A reply."}),
		model.Call("ask_owner", object{"question": "A question?"}),
		model.Call("set_wake_link", object{"url": ""}))
	d.model.On("Use Signal",
		model.Call("signal_chat_read", object{"method": "list"}),
		model.Call("signal_send_message", object{"text": "A note."}),
		model.Call("signal_message_send", object{"chat": fake.Alice.UUID, "text": "Hello."}))

	w := d.openTerminal("gemini")
	w.awaitText("Type your message")
	w.enter("/mcp list")
	w.awaitScreen("list both servers", func(screen string) bool { return strings.Count(screen, "Ready (") == 2 })
	if shown := w.tmux("capture-pane", "-p", "-J", "-S", "-", "-t", w.name); strings.Contains(shown, "Unrecognized") {
		t.Errorf("Gemini CLI warns:\n%s", shown)
	}

	// A prompt for an earlier call would keep the last one from coming.
	w.enter("Use the hub")
	w.awaitText(`Allow execution of MCP tool "set_wake_link"`)
	o.awaitAnswer("A reply.")
	o.awaitRequest()
	w.press("Escape")
	w.awaitText("Type your message")

	w.enter("Use Signal")
	w.awaitText(`Allow execution of MCP tool "signal_message_send"`)
	if sent := world.Calls("send"); len(sent) != 1 || !strings.Contains(sent[0].Text("message"), "A note.") {
		t.Errorf("sent %v, want the note alone", sent)
	}
}

func TestGeminiCLIsNoticeHasTheCommand(t *testing.T) {
	o := newDesk(t).withHooks(hosts.GeminiCLI)
	w := o.openTerminal("gemini")
	w.awaitText("Type your message")
	w.prompt("Run two.", model.Run("touch first.txt"), model.Run("touch second.txt"), model.Say("Both ran."))
	w.awaitText("Allow once")
	o.say("/away")
	o.awaitPost("touch first.txt")
	w.press("Enter")
	o.awaitPost("touch second.txt")
	o.expectPosts(2, "needs you at the computer")
}
