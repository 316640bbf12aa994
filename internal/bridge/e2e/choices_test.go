//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestAYesMeansOnceAndANumberPicksAChoice(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		shop := h.addRunner(phone.serve(h.location), "shop")

		once := shop.asks(toRun("make test"))
		message := h.awaitRecorded(phone, "make test")
		if !strings.Contains(message.Text, "Always allow this command\n") {
			t.Errorf("it is shown as %q", message.Text)
		}
		phone.quote(message, "and then the linter")
		phone.approve(message)
		shop.awaits(once, request.Approved, 0)
		shop.hears("and then the linter")
		awaitOn(t, phone, "[@shop] is approved this once.")

		wider := shop.asks(toRun("make lint"))
		phone.pick(awaitOn(t, phone, "make lint"), 2)
		shop.awaits(wider, request.Approved, 2)
		awaitOn(t, phone, "[@shop] is approved with choice 2.")

		declined := shop.asks(toRun("make clean"))
		phone.decline(awaitOn(t, phone, "make clean"), "no, keep the cache")
		if note := shop.awaits(declined, request.Declined, 0).Note; note == nil || note.Text != "no, keep the cache" {
			t.Errorf("the note is %+v", note)
		}

		shop.asks(toRun("make docs"))
		awaitOn(t, phone, "make docs")
		pending := testenv.Must(h.owner.Requests(t.Context(), "pending", "", 0)).Requests[0]
		testenv.Must(h.owner.Answer(t.Context(), pending.ID, hub.Answer{Decision: "approve", Choice: 1}))
		awaitOn(t, phone, "[@shop] was approved with choice 1 elsewhere.")
	})
}

func TestAYesApprovesNothingWhereAChoiceMustBePicked(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		shop := h.addRunner(phone.serve(h.location), "shop")
		ask := toRun("make deploy")
		ask.MustChoose = true
		key := shop.asks(ask)
		message := h.awaitRecorded(phone, "make deploy")
		phone.approve(message)
		awaitOn(t, phone, " pick ")
		phone.pick(message, 1)
		shop.awaits(key, request.Approved, 1)
	})
}

func TestAPickCountsOnEitherCopyOfARequestThatAKillRepeated(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		serving := phone.serve(h.location)
		shop := h.addRunner(serving, "shop")
		phone.hangAfterNextSend()
		key := shop.asks(toRun("make test"))
		first := awaitOn(t, phone, "make test")
		serving.kill()

		// The runner is on another machine, and goes on with the same run.
		shop.reconnect(phone.serve(h.location))
		awaitOn(t, phone, "(possible repeat)")
		phone.pick(first, 2)
		shop.awaits(key, request.Approved, 2)
	})
}

func TestAnActionThatIsTooLongPointsToTheWebApp(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		shop := h.addRunner(phone.serve(h.location), "shop")
		shop.asks(toRun(strings.Repeat("x", request.MaxLongAction-100)))
		shop.says("behind it", nil)
		awaitOn(t, phone, "behind it")
		if screen := phone.screen(); len(screen) != 2 || !strings.Contains(screen[0].Text, "A request from [@shop] cannot be shown here. Open it in the web app.") {
			t.Errorf("the phone shows %.200v", screen)
		}
	})
}
