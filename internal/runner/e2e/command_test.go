package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestStopCancelsTheTurnAndItsRequestAndSetsTheQueueAside(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.ask("/stop", "nothing to stop")
	c.write("SAY so far\nRUN deploy")
	c.request()
	c.write("then this")
	c.ask("/Stop.", "Set aside", "- then this")
	c.next("so far")
	equal(t, c.next("Stopped.").Record.Steps[0].Status, work.StepUnfinished)
	c.awaitNoRequest()
	equal(t, c.values("permission"), []string{"cancelled"})
	equal(t, c.ask("HISTORY").Text, "Earlier: SAY so far\nRUN deploy")
}

func TestStopEndsAHostThatIgnoresIt(t *testing.T) {
	d := parallelDesk(t)
	_, c := d.start("-stubborn")
	c.write("DEAF")
	testenv.Eventually(t, patience, "the host has its prompt", func() bool { return len(c.events("prompt")) == 1 })
	c.ask("/stop", "Stopped.")
	d.awaitNoHosts()
	c.ask("HISTORY", "Earlier: DEAF")
}

func TestAStopThatWaitedIsSeenBeforeWhatItStops(t *testing.T) {
	d := parallelDesk(t)
	d.serve()
	first, c := d.start()
	first.kill()
	d.awaitStatus("shop-agent", hub.StatusOffline)
	c.write("delete it all")
	c.write("/stop")
	c.write("list it")
	d.up("shop")
	c.next("Set aside", "delete it all")
	c.next("You said: list it")
	equal(t, len(c.events("prompt")), 1)
}

func TestACommandInAGroupIsForThoseItMentions(t *testing.T) {
	d := parallelDesk(t)
	_, shop := d.start()
	check(t, d.up("api", append([]string{"--name", "Code Reviewer"}, d.scripted()...)...).wait())
	team := d.group("shop-agent", "Code Reviewer")
	equal(t, team.ask("@code reviewer, /status", "Idle").From, "Code Reviewer")
	equal(t, team.ask("/status @shop-agent", "Idle").From, "shop-agent")
	equal(t, team.ask("/status@shop-agent", "Idle").From, "shop-agent")
	team.ask("@shop-agent @Code Reviewer /status", "Idle")
	team.next("Idle")
	shop.ask("@shop-agent /stop?", "nothing to stop")
	shop.ask("/help me with the build", "did not get your words after /help")
	team.ask("@shop-agent /compact all", "You said: /compact all")
	equal(t, shop.events("prompt")[0].Texts, []string{"/compact all"})
	team.ask("/stop", "nothing to stop")
	team.next("nothing to stop")
}

func TestNewAndResume(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.ask("first topic", "You said")
	c.ask("/new and more", "takes nothing after it")
	c.ask("/new", "new session")
	equal(t, c.ask("HISTORY").Text, "Earlier: ")
	check(t, os.WriteFile(filepath.Join(c.project, "desk.session"), []byte(`"begun at the desk"`+"\n"), 0o600))

	c.ask("/resume 1", "Send /resume alone")
	c.ask("/resume", "1. `begun at the desk`", "2. `HISTORY`", "(this chat's)", "3. `first topic`")
	c.ask("/resume 3", "Resumed")
	equal(t, c.ask("HISTORY").Text, "Earlier: first topic")

	inUse := filepath.Join(c.project, "in-use")
	check(t, os.WriteFile(inUse, nil, 0o600))
	c.ask("/resume 1", "open in another program")
	check(t, os.Remove(inUse))
	equal(t, c.ask("HISTORY").Text, "Earlier: first topic | HISTORY")
	c.ask("/resume desk", "Resumed")
	equal(t, c.ask("HISTORY").Text, "Earlier: begun at the desk")
}

func TestResumeWhereTheHostListsNothing(t *testing.T) {
	_, c := parallelDesk(t).start("-load-only")
	c.ask("/resume", "does not list its sessions")
}

func (c *chat) awaitMode(name string, unattended bool) {
	c.t.Helper()
	testenv.Eventually(c.t, patience, "the chat shows the mode "+name, func() bool {
		modes := c.agent("shop-agent").Workplace.Modes
		return len(modes) == 1 && modes[0] == work.ChatMode{ChatID: c.id, Mode: name, Unattended: unattended}
	})
}

func TestAModeThatSkipsPromptsNeedsTheFlagOfTheRunningUp(t *testing.T) {
	d := parallelDesk(t)
	first, c := d.start()
	c.ask("/mode", "The mode is `Manual`", "5. `bypassPermissions`")
	for _, unattended := range []string{"bypassPermissions", "Bypass permissions", "5", "auto"} {
		c.ask("/mode "+unattended, "--allow-unattended")
	}
	c.ask("/mode turbo", "There is no mode `turbo`")
	c.hang()
	c.ask("/mode accept edits", "The mode is now `Accept edits`")
	c.awaitMode("Accept edits", false)
	c.openGate()
	c.next("working")
	equal(t, c.values("mode"), []string{"default", "acceptEdits"})

	check(t, d.up("shop", append([]string{"--allow-unattended"}, d.scripted()...)...).wait())
	testenv.Eventually(t, patience, "the flag has reached the running up", func() bool {
		return c.ask("/mode 5").Text == "The mode is now `Bypass permissions`. agent is in the mode `Bypass permissions`, in which it may act without asking you."
	})
	c.awaitMode("Bypass permissions", true)

	c.awaitCleared()
	first.kill()
	d.up("shop")
	c.ask("hello", "has left the mode `Bypass permissions`")
	c.next("You said")
	c.awaitMode("Manual", false)
}

func TestTheModeFlagChoosesWhereSessionsStart(t *testing.T) {
	d := parallelDesk(t)
	first := d.up("shop", append([]string{"--mode", "turbo"}, d.scripted()...)...)
	c := d.open("shop-agent")
	c.ask("hello", "has no mode `turbo`", "`plan`")
	equal(t, len(c.events("prompt")), 0)

	c.awaitCleared()
	first.kill()
	d.up("shop", "--mode", "auto")
	c.ask("hello", "may act without asking you")
	c.next("You said")
	c.awaitMode("Auto", true)
}

func TestAHostWithNoModesSaysThatItMayNotAsk(t *testing.T) {
	_, c := parallelDesk(t).start("-no-modes")
	c.ask("hello", "its own settings decide")
	c.next("You said")
	c.ask("/mode plan", "offers no choice of mode")
}

func TestTheModelOutlastsTheHost(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.ask("/model", "The model is `Default`", "2. `small`")
	c.ask("/model Small", "The model is now `Small`")
	c.ask("CRASH", "interrupted")
	c.ask("hello", "You said")
	equal(t, c.values("model"), []string{"small", "small"})
	c.ask("/status", "Model: `Small`", "Mode: Manual", c.project)
}

func TestTheHostsCommandsAreOfferedAlsoAfterARestart(t *testing.T) {
	d := parallelDesk(t)
	first, c := d.start()
	c.ask("hello", "You said")
	c.awaitCleared()
	first.kill()
	d.up("shop")
	c.ask("/help", "`/stop`", "It offers `/compact`, `/review`")
	equal(t, d.agent("shop-agent").Workplace.Commands[len(work.OwnerCommands):], []work.Command{
		{Name: "compact", Description: "Shorten the history"}, {Name: "review", Description: "Review the changes"},
	})
}
