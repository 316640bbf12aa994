package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

func (b *browser) wantTyped(text string) {
	b.t.Helper()
	b.until(`document.querySelector("textarea").value === %s`, text)
}

// catchCopies stands in for the clipboard, which all tests would share.
func (b *browser) catchCopies() {
	b.t.Helper()
	eval[bool](b, `(navigator.clipboard.writeText = async text => { window.copied = text }, true)`)
}

func TestMentionsAndInputMethods(t *testing.T) {
	b, h := start(t)
	zoe, translator := h.addAgent("Zoë Scout"), h.addAgent("翻訳係")
	b.signIn(h)
	b.click("#new-group", "")
	b.see("dialog", "New group")
	b.press("Launch")
	b.click(".member", "Zoë")
	b.click(".member", "翻訳係")
	b.submit("Create group")
	b.fill("textarea", "me@")
	if n := b.count(".mention"); n != 0 {
		t.Errorf("an email address got %d suggestions", n)
	}
	b.press(" @")
	b.see(".mention[aria-selected=true]", "Zoë")
	b.look("mentions")
	b.press(kb.ArrowDown + kb.Tab)
	b.wantTyped("me@ @翻訳係 ")
	b.press("@ZOE\r")
	b.wantTyped("me@ @翻訳係 @Zoë Scout ")
	b.press("\r")
	group := zoe.receive("me@ @翻訳係 @Zoë Scout")

	b.press("@")
	b.click(".mention", "翻訳係")
	send(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "にほん", SelectionStart: 3, SelectionEnd: 3})
	send(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 13})
	send(b, input.InsertText, input.InsertTextParams{Text: "日本"})
	// Safari's Enter comes after the composition has ended.
	send(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 229})
	b.wantTyped("@翻訳係 日本")
	send(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, Modifiers: 8})
	b.press("please\r")
	translator.receive("@翻訳係 日本\nplease")
	b.see(".message:last-child .owing", "Waiting for 翻訳係 ·")

	translator.say(group, "承知しました。明日の朝までに翻訳を終えます。")
	zoe.say(group, "راجعت الإصدار 2.4، وكل شيء جاهز!\n\n- الاختبارات ناجحة\n- التوثيق `docs/` محدث")
	b.see(".message", "الاختبارات")
	b.look("scripts")
	b.until(`(text => text.scrollWidth > text.clientWidth && text.getBoundingClientRect().right <= text.parentNode.getBoundingClientRect().right + 1)(`+find+`)`,
		".preview bdi", "راجعت")
}

func TestMarkdownAndCopying(t *testing.T) {
	b, h := start(t)
	scout := h.addAgent("Scout")
	const report = "## Report\n\n> All *green*, see [the log](https://example.com/log).\n\n- [x] Build\n- [ ] Ship `v2`\n\n" +
		"```sh\ngo test -race -count=1 ./internal/hub/web/browsertest -run TestMarkdown\n```\n\n" +
		"| Suite | Result | Time |\n|---|---|--:|\n| unit | passed | 4 s |\n| browser | passed | 58 s |\n\n" +
		"**结论：**备份已经完成。これは*「重要」*です。~~취소(old)~~는\n\n" +
		"![chart](https://example.com/chart.png) [run](javascript:alert(1))"
	scout.say(scout.chatID, report)
	b.signIn(h)
	b.openChat("Scout")
	b.see(".markdown a", "chart")
	if n := b.count(".markdown img, .markdown a:not([href^=https])"); n != 0 {
		t.Errorf("%d images or scripts got through", n)
	}
	b.see(".markdown strong", "结论：")
	b.look("markdown")

	b.catchCopies()
	b.click(".code-head button", "Copy")
	b.until(`window.copied === "go test -race -count=1 ./internal/hub/web/browsertest -run TestMarkdown"`)
	b.click(".message-tools .copy", "")
	b.until(`window.copied === %s`, report)

	// A browser that lets no page copy.
	eval[bool](b, `(Object.defineProperty(navigator, "clipboard", {value: undefined}), document.execCommand = () => false, true)`)
	b.click(".code-head button", "")
	b.until(`getSelection().toString().startsWith("go test")`)
}

func TestChattingAndAnsweringByKeyboard(t *testing.T) {
	b, h := start(t)
	scout := h.addAgent("Scout")
	scout.say(scout.chatID, "Good morning")
	question := scout.ask("ask_owner", args{"question": "Which branch?", "options": []string{"main", "next"}})
	approval := scout.ask("request_approval", args{"action": "Push it"})
	b.signIn(h)
	b.tabTo(".chat-row")
	b.press("\r")
	b.tabTo(".message .reply")
	b.press("\r")
	b.see(".replying", "Good morning")
	b.press("Morning\r")
	b.see(".own .quote", "Good morning")

	b.tabTo(".pass")
	b.press("\r")
	scout.wantOutcome(question, "declined", "")
	b.see(".request.declined", "Which branch?")
	// The focus stays on the settled card, so a second Enter approves nothing.
	b.press("\r")
	b.until(`document.activeElement.querySelector(".request.declined")`)
	scout.wantOutcome(approval, "pending", "")
	b.tabTo(".approve")
	b.press("\r")
	scout.wantOutcome(approval, "approved", "")

	b.tabTo("#nav-search")
	b.press("\r")
	b.see("h2", "Search your chats")
	b.press("good\r")
	b.tabTo(".hit")
	b.press("\r")
	b.until(`document.activeElement.matches(".found")`)
}
