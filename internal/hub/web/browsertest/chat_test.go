package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"

	"github.com/chromedp/chromedp"
)

func TestWritingSearchingAndTheInbox(t *testing.T) {
	b, h := start(t)
	scout := h.addAgent("Scout")
	scout.say(scout.chatID, "The **Café** report\n\n```sh\nmake test\n```\n\n| Suite | Time |\n|---|--:|\n| unit | 4 s |")
	chatter(scout, 0, 55)
	b.signIn(h)
	b.click("#nav-search", "")
	b.fill("[type=search]", "cafe\r")
	b.see(".hit", "The Café report make test Suite | Time unit | 4 s")
	b.look("search")
	b.click(".hit mark", "Café")
	b.see(".found .code-block", "make test")
	b.see(".found td", "unit")
	b.click(".found .reply", "")
	b.press("Thanks")
	b.look("quoting")
	b.do(chromedp.Reload())
	b.see(".replying", "Café")
	b.fill("textarea", "\r")
	b.see(".own .quote", "Café")
	b.see(".receipts", "Waiting for Scout")
	scout.receive("Thanks")
	b.see(".receipts", "Fetched by Scout")

	b.click("#nav-requests", "")
	approval := scout.ask("request_approval", args{"action": "Delete the log"})
	b.fill(".request-controls > input", "Keep it")
	b.look("inbox")
	b.click(".decline", "")
	scout.wantOutcome(approval, "declined", "Keep it")
	b.click(".request-tabs a", "History")
	b.until(`!document.querySelector("[href='#/requests'][aria-current=page]")`)
	b.see(".request.declined", "in the web app")
	b.look("history")
	b.click(".in-chat-link", "")
	b.see(".answer .receipts", "")
	if n := eval[int](b, `document.querySelector(".timeline").textContent.split("Keep it").length - 1`); n != 1 {
		t.Errorf("the note shows %d times", n)
	}
}

func TestManyTabsShareOneStream(t *testing.T) {
	b, h := start(t)
	scout := h.addAgent("Scout")
	b.signIn(h)
	b.openChat("Scout")
	// With a stream each, the seventh tab would find no free connection.
	last := b
	for range 6 {
		ctx, closeTab := chromedp.NewContext(b.ctx)
		t.Cleanup(closeTab)
		tab := *b
		tab.ctx = ctx
		last = &tab
		last.do(chromedp.Navigate(h.proxy.URL + "/#/chats/" + scout.chatID))
		last.see(".pane h2", "Scout")
	}
	scout.say(scout.chatID, "For all tabs")
	last.see(".message", "For all tabs")
	b.see(".message", "For all tabs")
	last.do(chromedp.Navigate("about:blank"))
	scout.say(scout.chatID, "For those left")
	b.see(".message", "For those left")
}

func TestAPressOnAChatOutlastsNewsInIt(t *testing.T) {
	b, h := start(t)
	scout := h.addAgent("Scout")
	b.signIn(h)
	at := b.aim(".chat-row .strong", "Scout")
	mouse := func(kind input.DispatchMouseEventType) {
		send(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 1})
	}
	mouse("mousePressed")
	scout.call("reply", args{"chat_id": scout.chatID, "text": "Just now"})
	eventually(t, "the app to have the news", func() bool {
		return eval[bool](b, `import("/static/js/store.js").then(({state}) => state.chats[0].unread === 1)`)
	})
	eval[bool](b, `new Promise(drawn => requestAnimationFrame(() => setTimeout(() => drawn(true))))`)
	mouse("mouseReleased")
	b.see(".pane h2", "Scout")
	b.see(".chat-row", "Just now")
}
