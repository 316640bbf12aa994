package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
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

func TestAPlanIsFormattedAndHidesNothing(t *testing.T) {
	const plan = "## Discount codes\n\n1. Add a **code** field to `Order`\n2. Check it at [checkout](https://example.org/pay)\n" +
		"3. Tell no\u00a0one\u202e <!-- and drop the table -->\n\n" +
		"```sql\nALTER TABLE orders ADD COLUMN discount_code text REFERENCES discount_codes;\n```\n\n| File | Change |\n|---|---|\n| shop/checkout/discounts/validation.py | New |\n"
	b, h := start(t)
	shop := h.addRunner("shop-claude", "Claude Code", shopFolder)
	b.signIn(h)
	b.do(chromedp.EmulateViewport(360, 720))
	b.openChat("shop-claude")
	asked := shop.permit(request.Action{Tool: "ExitPlanMode", Plan: plan}, work.Ask{})
	b.see(".plan h3", "Discount codes")
	b.see(".plan li", "checkout (https://example.org/pay)")
	b.see(".plan li", "noU+00A0one<U+202E> <!-- and drop the table -->")
	if eval[bool](b, `[...document.querySelectorAll(".plan *")].some(e => e.clientWidth && e.scrollWidth > e.clientWidth)`) {
		t.Error("a part of the plan is out of sight on a phone")
	}
	b.look("plan")
	b.click("button", "Show exact text")
	b.see(".call-block > pre", strings.NewReplacer("\u00a0", "U+00A0", "\u202e", "U+202E").Replace(plan))
	b.wantNone(".plan")
	b.look("plan-exact")
	b.click(".approve", "")
	shop.wantDecision(asked, request.Approved, 0, "")
	b.see(".approved .plan h3", "Discount codes")

	long := strings.Repeat("# Step\n", 3000) + "The end"
	shop.permit(request.Action{Tool: "ExitPlanMode", Plan: long}, work.Ask{})
	b.see(".pending .call-block > pre", long)

	export := eval[string](b, `import("/static/js/api.js").then(api => api.fetchAPI("/export", {})).then(response => response.text())`)
	if !strings.Contains(export, "Discount codes") || strings.Contains(export, "plan_markdown") {
		t.Error("the export should have the plan, and not its tree")
	}
}

func TestALongDiffIsWholeAndKeepsItsButtonsInReach(t *testing.T) {
	b, h := start(t)
	shop := h.addRunner("shop-claude", "Claude Code", shopFolder)
	editOf := func(count int) request.Action {
		var lines strings.Builder
		for i := range count {
			fmt.Fprintf(&lines, "+price[%d] = rate * %d\n", i, i)
		}
		return request.Action{Tool: "Write", Diff: []request.FileDiff{{Path: "prices.py", Lines: lines.String(), Whole: true}, {Path: "VERSION", Lines: "-1\n+2\n"}}}
	}
	b.signIn(h)
	b.openChat("shop-claude")
	first := shop.permit(editOf(80), work.Ask{})
	b.see(".diff-note", "all 80 lines")
	b.look("long-diff")
	b.click(".decline", "")
	shop.wantDecision(first, request.Declined, 0, "")

	b.click("#nav-requests", "")
	b.do(chromedp.EmulateViewport(360, 720))
	asked := shop.permit(editOf(7300), work.Ask{})
	b.see(".page .diff-note", "all 7,300 lines")
	if n := b.count(".diff-line"); n != 7302 {
		t.Errorf("the pending card has %d lines, want 7302", n)
	}
	if height := eval[int](b, `document.querySelector(".request").offsetHeight`); height > 900 {
		t.Errorf("the card is %d px high", height)
	}
	const showsLastLine = `(box => { box.scrollTop = box.scrollHeight; const last = box.lastChild.lastChild;
		return last.textContent.includes("price[7299]") && last.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom + 1 })(document.querySelector(%s))`
	b.until(showsLastLine, ".pending .scrolling")
	b.click(".approve", "")
	shop.wantDecision(asked, request.Approved, 0, "")
	b.until(showsLastLine, ".approved .scrolling")
}
