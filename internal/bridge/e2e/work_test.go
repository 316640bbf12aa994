//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func awaitTyping(t *testing.T, phone handset, want bool) {
	t.Helper()
	await(t, fmt.Sprint("the typing sign to be ", want), func() bool {
		signs := phone.typingSigns()
		return len(signs) > 0 && signs[len(signs)-1] == want
	})
}

func TestTheTypingSignShowsWhileAnAgentWorks(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	test := func(t *testing.T, phone handset) {
		h := newHub(t, hubtest.SQLite(t))
		shop := h.addRunner(phone.serve(h.location), "shop")
		shop.works(true)
		await(t, "the sign to be repeated", func() bool { return len(phone.typingSigns()) >= 2 })
		if slices.Contains(phone.typingSigns(), false) {
			t.Errorf("it was stopped meanwhile: %v", phone.typingSigns())
		}

		shop.asks(toRun("make test"))
		awaitTyping(t, phone, false)
		phone.pick(awaitOn(t, phone, "make test"), 1)
		awaitTyping(t, phone, true)

		for _, muted := range []bool{true, false} {
			testenv.Must(h.owner.UpdateChat(t.Context(), shop.setup.ChatID, hub.ChatChange{Muted: &muted}))
			shop.works(true)
			awaitTyping(t, phone, !muted)
		}
		shop.works(false)
		awaitTyping(t, phone, false)
	}
	t.Run("signal", func(t *testing.T) { test(t, newAlicesHandset(t)) })
	t.Run("fake", func(t *testing.T) { test(t, newFakeHandset(t, "pager")) })
}

func TestATypingSignThatHangsHoldsUpNoMessage(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	h, phone := newHub(t, hubtest.SQLite(t)), newAlicesHandset(t)
	serving := phone.serve(h.location)
	shop := h.addRunner(serving, "shop")
	t.Cleanup(phone.world.HangNext("sendTyping"))
	shop.works(true)
	awaitTyping(t, phone, true)
	shop.says("Done.", nil)
	phone.quote(awaitOn(t, phone, "Done."), "thanks")
	shop.hears("thanks")
	if strings.Contains(serving.log(), "is down") {
		t.Error("the bridge reported that it is down")
	}
}

func TestALongAnswerArrivesWholeWithItsRecord(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		shop := h.addRunner(phone.serve(h.location), "shop")
		shop.works(true)
		var lines []string
		for _, command := range work.OwnerCommands {
			lines = append(lines, "/"+command.Name+": "+command.Description)
		}
		for i := range 150 {
			lines = append(lines, fmt.Sprintf("%d. Question about the permission of job %d, 2 hours ago", i+1, i))
		}
		shop.says(strings.Join(lines, "\n"), &work.Record{
			Steps: []work.Step{{Title: "Edit", Status: work.StepDone}, {Title: "Test", Status: work.StepDone}, {Title: "Edit", Status: work.StepDone}},
			Files: []request.FileDiff{{Path: "/shop/cart.py"}, {Path: "/shop/tax.py"}, {Path: "/shop/cart.py"}},
		})
		awaitOn(t, phone, "3 steps, 2 files changed: cart.py, tax.py")
		for _, line := range lines {
			if len(copiesOn(phone, line)) != 1 {
				t.Fatalf("%q did not arrive once: %v", line, phone.screen())
			}
		}
		if _, inNoteToSelf := phone.(*signalHandset); inNoteToSelf && len(phone.typingSigns()) > 0 {
			t.Error("a typing sign was sent to Note to Self")
		}
	})
}
