package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

var (
	runTests     = request.Action{Tool: "Bash", Command: "npm test -- --coverage"}
	widerChoices = []string{"Yes, and don't ask again for npm test commands in shop", "Allow all\u200b " + hostileName}
)

func TestAWiderChoiceIsGivenOnlyWhenPressed(t *testing.T) {
	b, h := start(t)
	shop := h.addRunner("shop-claude", "Claude Code", shopFolder)
	b.signIn(h)
	b.openChat("shop-claude")
	shop.report(shop.chatID, "npm test", "The fix is in. I will run the tests now.")

	asked := shop.permit(runTests, work.Ask{Choices: widerChoices})
	b.see(".wider", "Allow allU+200B "+hostileName)
	b.wantNoMarkup()
	b.look("choices")
	b.click(".approve", "Approve once")
	shop.wantDecision(asked, request.Approved, 0, "")
	b.see(".verdict", "Approved once")

	asked = shop.permit(runTests, work.Ask{Choices: widerChoices})
	b.fill(".request-controls > input", "Only today")
	b.click(".wider", "Allow all")
	shop.wantDecision(asked, request.Approved, 2, "Only today")
	b.see(".outcome", "Approved with a wider choiceAllow allU+200B")

	asked = shop.permit(runTests, work.Ask{Choices: widerChoices[:1], MustChoose: true})
	b.see(".wider-choices", "cannot be approved just once")
	b.wantNone(".approve")
	b.click("#nav-requests", "")
	b.see(".in-chat-link", "")
	b.look("must-choose")
	b.click(".wider", "")
	shop.wantDecision(asked, request.Approved, 1, "")

	b.click(".request-tabs a", "History")
	b.see(".picked", widerChoices[0])
	b.see(".picked", "Allow all")
	b.see(".verdict", "Approved once")
	b.wantNone(".overruled")
	b.look("choices-history")
}

func TestApproveNeverSeemsToNarrowAWiderChoiceInDoubt(t *testing.T) {
	b, h := start(t, "Failed to load resource")
	shop := h.addRunner("shop-claude", "Claude Code", shopFolder)
	asked := shop.permit(runTests, work.Ask{Choices: widerChoices})
	b.signIn(h)
	b.do(chromedp.EmulateViewport(360, 900))
	b.openChat("shop-claude")
	b.slowAnswers()
	b.breakStream(h)
	eval[bool](b, `(send => window.fetch = (address, options) =>
		options.method === "GET" && !window.readable ? Promise.reject(new TypeError()) : send(address, options))(fetch), true`)

	b.click(".wider", "Yes")
	b.wantLocked("Sending “Yes, and don't a…”…")
	b.passAnswer("unconfirmed")
	b.wantWholeStatus("may have arrived")
	shop.wantDecision(asked, request.Approved, 1, "")

	b.click(".approve", "")
	b.wantLocked("Sending Approve… Your earlier wider approval stands if it arrived.")
	b.passAnswer("lost")
	b.wantWholeStatus("Not confirmed. Your earlier wider approval stands")

	eval[bool](b, `window.readable = true`)
	b.click(".approve", "")
	b.wantLocked("Your earlier wider approval stands")
	b.passAnswer("delivered")
	b.see(".outcome", "Your Approve did not count.")
	b.see(".picked", widerChoices[0])
}
