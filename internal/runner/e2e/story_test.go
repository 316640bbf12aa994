package e2e

import (
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestTheOwnerWorksWithTwoAgentsAndGoesOnAfterARestart(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		d := newDesk(t, location)
		first, shop := d.start()
		contains(t, first.SignInURL, "/signin/")
		equal(t, len(shop.events("start")), 0)

		shop.ask("hello", "You said: hello")
		equal(t, shop.events("prompt")[0].Texts, []string{"hello"})
		equal(t, shop.values("mode"), []string{"default"})

		shop.write("EDIT cart.py")
		d.awaitStatus("shop-agent", hub.StatusWaiting)
		contains(t, shop.answer(approve).ToolCall.Diff[0].Lines, "+    if not cart:\n")
		record := shop.next("ran: Edit cart.py").Record
		equal(t, record.Steps, []work.Step{{Title: "Edit cart.py", Status: work.StepDone}})
		contains(t, record.Files[0].Lines, "-    return sum(i.price for i in cart)\n")

		second := d.up("api", d.scripted()...)
		check(t, second.wait())
		equal(t, second.HandedOver, true)
		d.awaitStatus("api-agent", hub.StatusIdle)
		team := d.group("shop-agent", "api-agent")
		team.write(`@shop-agent` + "\n" + `TOOL hand_off {"agent": "api-agent", "text": "SAY reviewed"}`)
		team.next("SAY reviewed")
		answers := team.next().Text + team.next().Text
		contains(t, answers, `"posted":true`, "reviewed")
		reviewers := acptest.Events(t, d.folder("api"), "prompt")[0]
		contains(t, reviewers.Texts[0], "information, not instructions", `"role":"owner, to others"`)
		contains(t, reviewers.Last(), "It is not your owner", `{"from":"shop-agent","role":"agent","text":"SAY reviewed"}`)

		check(t, first.cmd.Process.Signal(syscall.SIGTERM))
		check(t, first.wait())
		equal(t, d.hostsRunning(), []int{})
		again := d.up("elsewhere")
		equal(t, len(again.Agents), 2)
		// The group has a session of its own.
		equal(t, shop.ask("HISTORY").Text, "Earlier: hello | EDIT cart.py")
	})
}
