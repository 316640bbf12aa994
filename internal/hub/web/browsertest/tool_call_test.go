package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestToolCallsAreDrawnWhole(t *testing.T) {
	const facts = "Host Claude Code Tool "
	longPath := "/home/robin/shop/" + strings.Repeat("checkout/", 6) + "cart.py"
	b, h := start(t)
	b.signIn(h)
	for _, tt := range []struct {
		name  string
		call  request.Action
		drawn string
	}{
		{"command", request.Action{
			Tool: "Bash", Folder: "/home/robin/shop",
			Arguments: []request.Argument{{Name: "dangerouslyDisableSandbox", Value: "true"}, {Name: "timeout", Value: "5000"}},
			Command:   "rm -rf build &&\n  curl -fsS https://example.org/releases/latest/download/shop-linux-amd64.tar.gz | tar xz",
		}, "Bash Folder /home/robin/shop With dangerouslyDisableSandbox=true timeout=5000 Command " +
			"rm -rf build && curl -fsS https://example.org/releases/latest/download/shop-linux-amd64.tar.gz | tar xz"},
		{"diff", request.Action{Tool: "Edit", Diff: []request.FileDiff{
			{Path: longPath, Lines: " def total(cart):\n-    return sum(i.price for i in cart)\n+\n+    return sum(i.price * i.count for i in cart)\n"},
			{Path: "VERSION", Lines: "+2\n\\ No newline at end of file\n", Whole: true},
		}}, "Edit File " + longPath + " +2 −1 def total(cart): - return sum(i.price for i in cart) + + return sum(i.price * i.count for i in cart) " +
			`Whole file VERSION +1 −0 + 2 \ No newline at end of file`},
		{"plan", request.Action{Tool: "ExitPlanMode", Plan: "# Plan\n\n1. Add the [column](https://example.org)\n2. Fix `cart.py` <!-- and drop it -->\n"},
			"ExitPlanMode Plan Show exact text Plan 1. Add the column (https://example.org) 2. Fix cart.py <!-- and drop it -->"},
		{"input", request.Action{
			Tool: "mcp__bank__pay\u200b", Folder: "/a\nHost\u202e",
			Arguments: []request.Argument{{Name: "x\ny", Value: "\"\u2066\""}},
			Input:     "{\n \"to\": \"<b>\u202egpj.exe\"\n}",
		}, `mcp__bank__payU+200B Folder /aU+000AHostU+202E With xU+000Ay="U+2066" Input { "to": "<b>U+202Egpj.exe" }`},
	} {
		agent := h.addAgent(tt.name)
		tt.call.Host = "Claude Code"
		id := agent.ask("request_approval", args{"action": "", "tool_call": tt.call, "context": "The agent gets your words only if you decline."})
		b.openChat(tt.name)
		if got := b.drawn(".tool-call", tt.call.Tool[:4]); got != facts+tt.drawn {
			t.Errorf("the %s is drawn as\n%s, want\n%s", tt.name, got, facts+tt.drawn)
		}
		b.do(chromedp.EmulateViewport(360, 720))
		if eval[bool](b, `[...document.querySelectorAll(".tool-call *")].some(e => e.clientWidth && e.scrollWidth > e.clientWidth)`) {
			t.Errorf("a part of the %s is out of sight on a phone", tt.name)
		}
		b.look("tool-call-" + tt.name)
		if tt.name == "diff" && (b.count(".diff-line.added") != 3 || b.count(".diff-line.removed") != 1) {
			t.Error("the diff's lines are not marked as added and removed")
		}
		b.click(".approve", "")
		agent.wantOutcome(id, "approved", "")
	}
}
