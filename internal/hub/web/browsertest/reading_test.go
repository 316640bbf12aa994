package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wigwag-mcp/wigwag/internal/work"
)

// inSight is JavaScript for whether an element lies whole in the timeline's view, with nothing over its middle.
const inSight = `(e => { const r = e?.getBoundingClientRect(), view = document.querySelector(".timeline").getBoundingClientRect();
	return r && r.top >= view.top && r.bottom <= view.bottom && e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)) })(` + find + `)`

func (b *browser) wantInSight(selector, text string) {
	b.t.Helper()
	b.until(inSight, selector, text)
}

// scrollTo brings an element to the top ("start") or the bottom ("end") of its list.
func (b *browser) scrollTo(selector, text, edge string) {
	b.t.Helper()
	b.see(selector, text)
	eval[bool](b, find+`.scrollIntoView({block: %s}), true`, selector, text, edge)
}

// paragraphs is an answer several screens long, whose parts read "Plan 7." and so on.
func paragraphs(name string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf("%s %d. Some words on it.", name, i+1)
	}
	return strings.Join(parts, "\n\n")
}

func TestALongAnswerOpensAtItsFirstLine(t *testing.T) {
	b, h := startPhone(t)
	shop := h.addRunner("shop-claude", "Claude Code", shopFolder)
	answer := func(text string) { shop.finish(work.Post{ChatID: shop.chatID, Text: text}) }
	b.signIn(h)
	b.openChat("shop-claude")
	b.sendMessage("What is the plan?")
	b.see(".receipts", "")

	answer(paragraphs("Plan", 60))
	b.wantInSight(".markdown p", "Plan 1.")
	b.see(".jump", "Latest messages")
	eventually(t, "the hub to have the read mark", func() bool {
		return eval[bool](b, callAPI+`.then(({chats}) => chats.every(chat => !chat.unread))`, "GET", "/chats", nil)
	})
	b.do(chromedp.Reload())
	b.wantInSight(".markdown p", "Plan 1.")
	b.wantNone(".unread-line")
	b.click(".jump", "")
	b.wantInSight(".markdown p", "Plan 60.")

	// An answer that streams is followed until its first line is at the top.
	stream := func(text string) {
		shop.report(shop.chatID, "", text)
		b.wantStreamed(text)
	}
	stream(paragraphs("Draft", 2))
	stream(paragraphs("Draft", 60))
	b.wantStreamAt(0)
	answer(paragraphs("Draft", 60))
	b.wantNone(".streaming")
	b.wantInSight(".markdown p", "Draft 1.")

	// A reader who is halfway through it stays there.
	b.click(".jump", "")
	b.wantNone(".jump")
	stream(paragraphs("Report", 60))
	eval[float64](b, `document.querySelector(".timeline").scrollTop += document.querySelector(".streaming").offsetHeight / 2`)
	b.wantStreamAt(0.5)
	answer(paragraphs("Report", 60))
	b.wantNone(".streaming")
	b.wantInSight(".markdown p", "Report 33.")

	// One who has followed it to its end stays at the end.
	b.click(".jump", "Latest messages")
	b.wantNone(".jump")
	stream(paragraphs("Notes", 50))
	b.click(".jump", "")
	b.wantNone(".jump")
	answer(paragraphs("Notes", 60))
	b.wantNone(".streaming")
	b.wantInSight(".markdown p", "Notes 60.")
}

// wantStreamAt waits until that share of the streaming answer has passed the top of the view.
func (b *browser) wantStreamAt(share float64) {
	b.t.Helper()
	b.until(`(row => Math.abs(row.parentElement.scrollTop - row.offsetTop - %s * row.offsetHeight) < 12)(document.querySelector(".streaming"))`, share)
}

func TestTurningThePhoneKeepsTheReadersPlace(t *testing.T) {
	b, h := startPhone(t)
	scout := h.addAgent("Scout")
	for part := range 12 {
		scout.say(scout.chatID, fmt.Sprintf("Part %d. %s", part, strings.Repeat("Words that wrap. ", 30)))
	}
	b.signIn(h)
	b.openChat("Scout")
	b.wantInSight(".message", "Part 0.")
	b.scrollTo(".message", "Part 7.", "start")
	b.until(`/^\([1-4]\)/.test(document.title)`)

	const atTop = `Math.abs(` + find + `.getBoundingClientRect().top - document.querySelector(".timeline").getBoundingClientRect().top) < 5`
	b.do(chromedp.EmulateViewport(700, 360, chromedp.EmulateTouch, chromedp.EmulateMobile))
	b.until(`innerWidth === 700 && `+atTop, ".message", "Part 7.")
	b.becomePhone()
	b.until(`innerWidth === 360 && `+atTop, ".message", "Part 7.")
	b.see(".jump", "New messages")
}

func TestWhatHasBeenInViewIsRead(t *testing.T) {
	b, h := startPhone(t)
	scout := h.addAgent("Scout")
	chatter(scout, 0, 160)
	b.signIn(h)

	b.until(`document.title === "(99+) wigwag"`)

	// A jump into the middle does not read what lies before it.
	b.searchFor("line 140.")
	b.click(".hit", "line 140.")
	b.wantInSight(".found", "line 140.")
	b.goBack()
	b.click("#nav-chats", "")
	b.openChat("Scout")
	b.wantInSight(".message", "line 0.")

	for line := 14; line < 150; line += 3 {
		b.scrollTo(".message", fmt.Sprintf("line %d.", line), "end")
	}
	eval[float64](b, `document.querySelector(".timeline").scrollTop += 2`)
	b.until(`document.title === "(10) wigwag"`)
	b.goBack()
	b.see(".chat-row .badge", "10")
	b.openChat("Scout")
	b.see(".unread-line + .message", "line 150.")
}

const wideAnswer = "The results:\n\n" +
	"| Suite | Tests | Time | Owner | Remark |\n|---|--:|--:|---|---|\n" +
	"| unit | 412 | 4 s | Ada | All pass, but two of them are slow on a cold cache and ought to be split before the next release |\n" +
	"| end to end | 38 | 2 min 10 s | Scout | One flake in the checkout |\n\n" +
	"```sh\ngo test ./internal/checkout/... -run TestDiscountCodes -count 20 -race\n```\n\n" +
	"| Key | Meaning |\n|---|---|\n| flake | A test that fails now and then, without any change to the code |\n\n" +
	"| File | Why |\n|---|---|\n| internal/checkout/discounts/seasonal_codes_test.go | It waits for a clock that the other tests move, and so it fails at midnight |\n\n" +
	"| שם | מצב | הערה | בעלים |\n|---|---|---|---|\n| בדיקות יחידה | כולן עוברות | שתיים מהן איטיות | צוות התשלומים |"

func TestWideTablesAndCopyingOnPlainHTTP(t *testing.T) {
	b, h, link := startOnPlainHTTP(t)
	b.becomePhone()
	scout := h.addAgent("Scout")
	scout.say(scout.chatID, "Running them")
	scout.say(scout.chatID, wideAnswer)
	b.useLink(link)
	b.openChat("Scout")

	b.see(".more-right:not(.more-left) table", "Suite")
	b.see(".more-right pre", "go test")
	b.see(".sideways:not(.more-right) table", "Meaning")
	b.see(".more-left:not(.more-right) table", "שם")
	for _, cell := range []string{"cold cache", "at midnight"} {
		if height := eval[float64](b, find+`.offsetHeight`, "tr", cell); height > 80 {
			t.Errorf("a row is %v px high for %q, which is out of sight", height, cell)
		}
	}
	b.look("wide-table")
	eval[float64](b, `document.querySelector(".table-scroll").scrollLeft = 10000`)
	b.see(".more-left:not(.more-right) table", "Suite")

	b.click(".message:has(table) .copy", "")
	b.see(".toast", "Copied.")
	b.click("textarea", "")
	b.pasteClipboard()
	b.wantTyped(wideAnswer)

	b.click(".code-head button", "Copy")
	b.see(".code-head button", "Copied")
	b.click("textarea", "")
	eval[bool](b, `document.querySelector("textarea").select(), true`)
	b.pasteClipboard()
	b.wantTyped("go test ./internal/checkout/... -run TestDiscountCodes -count 20 -race")
}
