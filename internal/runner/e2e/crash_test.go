package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func (d *desk) crashAwaitWithdrawn(asked hub.RequestInfo) {
	d.t.Helper()
	testenv.Eventually(d.t, patience, "the request is withdrawn", func() bool {
		return api[hub.RequestInfo](d, "GET", "/requests/"+asked.ID, nil).Status == request.Cancelled
	})
}

// crashGiven lists what hosts in the chat's folder were prompted or steered with.
func (c *chat) crashGiven() (texts []string) {
	for _, event := range c.events("") {
		if event.Kind == "prompt" || event.Kind == "steer" {
			texts = append(texts, event.Last())
		}
	}
	return texts
}

// crashAskWithQueue starts a turn that waits for a request, and has two messages queued behind it.
func (c *chat) crashAskWithQueue() hub.RequestInfo {
	c.write("RUN deploy")
	asked := c.request()
	c.write("SAY second")
	c.write("/third")
	c.progress("two messages are queued", func(p hub.Progress) bool { return len(p.Queued) == 2 })
	return asked
}

// crashCheckQueueRan follows [chat.crashAskWithQueue] and the notice of the interruption.
func (c *chat) crashCheckQueueRan(asked hub.RequestInfo) {
	c.t.Helper()
	c.crashAwaitWithdrawn(asked)
	c.next("second")
	c.next("You said: /third")
	equal(c.t, c.ask("HISTORY").Text, "Earlier: RUN deploy | SAY second | /third")
	equal(c.t, c.crashGiven(), []string{"RUN deploy", "SAY second", "/third", "HISTORY"})
}

// crashAwaitAnswerKept waits until the runner has stored a text, which it cannot post while the hub is down.
func (d *desk) crashAwaitAnswerKept(text string) {
	kept := hubtest.RawDB(d.t, d.crashStateFile("runner.db"))
	testenv.Eventually(d.t, patience, "the answer is in the outbox", func() bool {
		var count int
		check(d.t, kept.QueryRow(`SELECT count(*) FROM outbox WHERE instr(post, $1) > 0`, text).Scan(&count))
		return count > 0
	})
}

func (d *desk) crashStateFile(name string) string {
	return filepath.Join(d.Home, ".local/state/wigwag", name)
}

func TestMessagesWaitWhileTheRunnerIsOffAndOldOnesAreNotStartedUnasked(t *testing.T) {
	d := parallelDesk(t)
	d.serve()
	runner, shop := d.start()
	runner.kill()
	d.awaitStatus("shop-agent", hub.StatusOffline)
	old := shop.write("SAY old")
	shop.write("SAY fresh")
	const makeOld = `UPDATE messages SET sent_at = sent_at - 61 * 60 * 1000 WHERE id = $1`
	testenv.Must(hubtest.RawDB(t, d.crashStateFile("hub.db")).Exec(makeOld, old))

	d.up("shop")
	shop.next("fresh")
	contains(t, shop.request().Action, "waited 61 minutes")
	equal(t, shop.crashGiven(), []string{"SAY fresh"})
	shop.answer(approve)
	shop.next("old")
}

func TestARunnerThatDiesInMidTurnKeepsItsQueueAndTakesItsHostsWithIt(t *testing.T) {
	d := parallelDesk(t)
	runner, shop := d.start("-stubborn")
	asked := shop.crashAskWithQueue()
	testenv.Eventually(t, patience, "the host has its child", func() bool { return len(d.hostsRunning()) == 2 })
	runner.kill()
	d.awaitNoHosts()

	d.up("shop")
	shop.next("interrupted", "not run again")
	shop.crashCheckQueueRan(asked)
}

func TestAHostThatDiesInMidTurnLeavesTheQueueToTheNext(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"-load-only", "-steer"} {
		t.Run(flag, func(t *testing.T) {
			d := parallelDesk(t)
			_, shop := d.start(flag)
			shop.write("RUN deploy")
			asked := shop.request()
			// Messages may steer a turn only once it is a moment old, and a change of model is made no sooner.
			shop.ask("/model small", "Small")
			queued := shop.write("SAY second")
			shop.write("/third")
			shop.progress("the messages are queued", func(p hub.Progress) bool { return len(p.Queued) == 2 && p.Queued[0] == queued })
			d.killHostsIn(shop.project)
			shop.next("interrupted", "signal: killed", "not run again")
			shop.crashCheckQueueRan(asked)
		})
	}
}

func TestATurnGoesOnWhileTheHubIsDown(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	_, shop := d.start()
	shop.hang()
	serving.Kill()
	shop.openGate()
	d.crashAwaitAnswerKept("working")

	d.serve()
	equal(t, shop.next().Text, "working")
	equal(t, shop.ask("HISTORY").Text, "Earlier: SAY working\nGATE gate")
}

func TestRequestsOutlastAHubThatIsDown(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	_, shop := d.start()
	shop.write("RUN build\nGATE gate\nRUN deploy")
	shop.request()
	serving.Kill()
	serving = d.serve()
	shop.answer(approve)
	testenv.Eventually(t, patience, "the host has its answer", func() bool { return len(shop.values("permission")) == 1 })

	serving.Kill()
	shop.openGate()
	d.serve()
	equal(t, shop.answer(decline).ToolCall.Command, "deploy")
	shop.next("ran: build", "refused: deploy")
	equal(t, shop.values("permission"), []string{"once", "reject"})
}

func TestAnAnswerOutlastsBothTheHubAndTheRunner(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	runner, shop := d.start()
	shop.hang()
	serving.Kill()
	shop.openGate()
	d.crashAwaitAnswerKept("working")
	runner.kill()

	d.serve()
	d.up("shop")
	equal(t, shop.next().Text, "working")
	equal(t, shop.ask("HISTORY").Text, "Earlier: SAY working\nGATE gate")
}

func TestAHubThatIsBackWithdrawsTheRequestOfARunnerThatIsNot(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	runner, shop := d.start()
	asked := shop.crashAskWithQueue()
	serving.Kill()
	runner.kill()

	d.serve()
	d.crashAwaitWithdrawn(asked)
	d.up("shop")
	shop.next("interrupted")
	shop.crashCheckQueueRan(asked)
}

func TestASecondRunnerWithTheSameKeyStartsNoTurnAgainUnasked(t *testing.T) {
	t.Parallel()
	for name, firstIsDead := range map[string]bool{"the first runs": false, "the first is dead": true} {
		t.Run(name, func(t *testing.T) {
			d := parallelDesk(t)
			d.serve()
			key := api[hub.Setup](d, "POST", "/agents", object{"name": "shop-agent"}).Key
			laptop, desktop := newDesk(t, ""), newDesk(t, "")
			for _, machine := range []*desk{laptop, desktop} {
				machine.Setenv("WIGWAG_URL", d.url)
				machine.Setenv("WIGWAG_KEY", key)
			}
			first := laptop.up("shop", laptop.scripted()...)
			shop := d.open("shop-agent")
			shop.write("RUN deploy")
			asked := shop.request()
			if firstIsDead {
				first.kill()
			}

			second := desktop.up("shop", desktop.scripted()...)
			shop.project = desktop.folder("shop")
			d.crashAwaitWithdrawn(asked)
			held := shop.request()
			contains(t, held.Action+held.Context, "another wigwag up", "RUN deploy")
			if firstIsDead {
				// The new runner must still know that after a crash of its own.
				second.kill()
				desktop.up("shop")
				d.crashAwaitWithdrawn(held)
				contains(t, shop.request().Action, "another wigwag up")
			} else {
				shop.next("interrupted", "took the agent over")
			}
			laptop.awaitNoHosts()
			shop.answer(decline)
			shop.ask("SAY here", "here")
			equal(t, shop.crashGiven(), []string{"SAY here"})
		})
	}
}

func TestARestoredHubRepeatsNoTurnAndRevivesNoApproval(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	runner, shop := d.start()
	shop.write("RUN build\nRUN deploy")
	built := shop.answer(approve)
	testenv.Eventually(t, patience, "the second request is pending", func() bool { return len(shop.pending()) == 1 })
	d.Run("backup", "copy.db")
	shop.answer(decline)
	shop.next("ran: build", "refused: deploy")
	shop.write("RUN " + built.ToolCall.Command)
	shop.request()

	serving.Kill()
	for _, name := range []string{"hub.db-wal", "hub.db-shm"} {
		check(t, os.RemoveAll(d.crashStateFile(name)))
	}
	check(t, os.Rename(filepath.Join(d.Home, "copy.db"), d.crashStateFile("hub.db")))
	d.serve()
	shop.read = len(shop.said())

	// The host still waits for a request that the hub has forgotten, so it is put again.
	testenv.Eventually(t, patience, "only that request is pending", func() bool {
		pending := shop.pending()
		return len(pending) == 1 && pending[0].ToolCall.Command == "build"
	})
	shop.answer(decline)
	shop.next("refused: build")
	shop.ask("SAY after", "after")
	// The backup has the first message as unanswered, and gives it to the next run too.
	runner.kill()
	d.up("shop")
	shop.ask("SAY again", "again")
	equal(t, strings.Join(shop.crashGiven(), " | "), "RUN build\nRUN deploy | RUN build | SAY after | SAY again")
	equal(t, shop.values("permission"), []string{"once", "reject", "reject"})
}

func TestAHandOffDoesNotOvertakeAnAnswerThatWaitsForTheHub(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	_, shop := d.start()
	api[hub.Setup](d, "POST", "/agents", object{"name": "Scout"})
	team := d.group("shop-agent", "Scout")
	team.write("@shop-agent\nGATE gate\nSTREAM 20 15000 0\nSAY the plan")
	team.write("@shop-agent\n" + `TOOL hand_off {"agent": "Scout", "text": "Review the plan"}`)
	team.progress("the second message is queued", func(p hub.Progress) bool { return len(p.Queued) == 1 })
	serving.Kill()
	shop.openGate()
	testenv.Eventually(t, patience, "the second turn has begun", func() bool { return len(shop.crashGiven()) == 2 })

	d.serve()
	for isLastPart := false; !isLastPart; {
		isLastPart = strings.HasSuffix(team.next("xxx").Text, "the plan")
	}
	team.next("Review the plan")
}
