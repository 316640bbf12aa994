package livetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestOpenCodeShowsASignalWriteBeforeItIsApproved(t *testing.T) {
	d := newDesk(t)
	world := d.linkSignal()
	// The second rule would match the prompt, since the message has that word.
	d.setUpOpenCode(object{"*": "allow", "*budget*": "allow"})
	d.run(d.home, "wigwag", "install", "opencode")
	d.write("shop/plan.txt", "the plan")

	// Each line but the first fills a row, with characters that are two cells wide.
	lines := []string{"The weeks:"}
	for i := range 5 {
		lines = append(lines, fmt.Sprintf("%s%02d", strings.Repeat("週", 29), i))
	}
	long := strings.Join(lines, "\n")
	send := func(to fake.Person, text string) model.Step {
		return model.Call("signal_message_send", object{"chat": to.UUID, "text": text})
	}
	d.model.On("Send the plan",
		model.Call("signal_file_send", object{"chat": fake.Alice.UUID, "files": []object{{"path": "plan.txt"}}, "text": "The budget."}),
		send(fake.Alice, long), send(fake.Alice, "Allowed for good."), send(fake.Bo, "Hello.\nChat: "+fake.Alice.Name))

	w := d.openTerminal("opencode")
	// At this width the sidebar appears, and leaves the prompt the least room.
	w.tmux("resize-window", "-t", w.name, "-x", "121", "-y", "24")
	w.awaitText("Ask anything")
	w.enter("Send the plan")

	w.awaitPrompt("signal_file_send: page 1 of 1", "Chat: "+fake.Alice.Name, "Number or id: "+fake.Alice.Number,
		"File: plan.txt, 8 bytes", "Message: The budget.", "That is all.")
	w.press("Enter")

	w.awaitPrompt("signal_message_send: page 1 of 2", "Chat: "+fake.Alice.Name, "Message: "+lines[0], "| "+lines[3], "Allow once shows the next page.")
	w.press("Enter")
	w.awaitPrompt("signal_message_send: page 2 of 2", "| "+lines[4], "| "+lines[5], "That is all.")
	if sent := sentTo(world, fake.Alice); len(sent) != 1 {
		t.Fatalf("before the last page was allowed, Alice got %q", sent)
	}
	w.press("Right", "Enter")
	w.awaitText("Always allow")
	w.press("Enter")

	w.awaitPrompt("Chat: "+fake.Bo.Name, "Message: Hello.", "| Chat: "+fake.Alice.Name)
	w.press("Escape")
	w.awaitScreen("close the prompt", func(screen string) bool { return !strings.Contains(screen, "Permission required") })
	if sent, want := sentTo(world, fake.Alice), []string{"The budget.", long, "Allowed for good."}; !slices.Equal(sent, want) {
		t.Errorf("Alice got %q, want %q", sent, want)
	}
	if sent := sentTo(world, fake.Bo); len(sent) > 0 {
		t.Errorf("Bo got %q", sent)
	}
}

// awaitPrompt waits until OpenCode's permission prompt has, for each text, a row that starts with it.
func (w *terminal) awaitPrompt(texts ...string) {
	w.t.Helper()
	w.awaitScreen(fmt.Sprintf("ask with %q", texts), func(screen string) bool {
		_, prompt, _ := strings.Cut(screen, "Permission required")
		var rows []string
		for row := range strings.Lines(prompt) {
			rows = append(rows, strings.TrimPrefix(strings.TrimLeft(row, " ┃⚙"), "Call tool "))
		}
		isMissing := func(text string) bool {
			return !slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row, text) })
		}
		return !slices.ContainsFunc(texts, isMissing)
	})
}
