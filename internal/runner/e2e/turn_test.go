package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestTheOwnersWordsGoInUnchanged(t *testing.T) {
	_, c := parallelDesk(t).start()
	for _, words := range []string{"  two spaces, \"quotes\" & <tags>\n\n\tand 😀 ", "/etc/hosts is broken", "/compact now", "@someone /stop", "@shop-agent see /status", "/stopwatch"} {
		c.ask(words, "You said")
		prompts := c.events("prompt")
		equal(t, prompts[len(prompts)-1].Texts, []string{words})
	}
}

func TestProgressShowsTheTextAndTheStepAndIsNoMessage(t *testing.T) {
	d := parallelDesk(t)
	_, c := d.start()
	c.write(`SAY so far` + "\n" + `UPDATE {"sessionUpdate": "tool_call", "toolCallId": "1", "title": "go test", "status": "in_progress"}` + "\nGATE gate\nSAY , and done")
	c.progress("text and step", func(p hub.Progress) bool { return p.Text == "so far" && p.Step == "go test" })
	equal(t, d.agent("shop-agent").Status, hub.StatusWorking)
	equal(t, len(c.said()), 0)
	c.openGate()
	equal(t, c.next().Text, "so far, and done")
	d.awaitStatus("shop-agent", hub.StatusIdle)
}

func TestMessagesWaitInOrderWhereTheHostCannotBeSteered(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.hang()
	ids := []string{c.write("one"), c.write("two")}
	c.progress("both are queued", func(p hub.Progress) bool { return slices.Equal(p.Queued, ids) })
	c.openGate()
	c.next("working")
	equal(t, c.next("You said: one").ReplyingTo, ids[0])
	equal(t, c.next("You said: two").ReplyingTo, ids[1])
}

func TestAMessageSteersATurn(t *testing.T) {
	_, c := parallelDesk(t).start("-steer")
	c.hang()
	c.write("use tabs")
	testenv.Eventually(t, patience, "the turn is steered", func() bool { return len(c.events("steer")) == 1 })
	// A host's command needs a turn of its own, and what follows it does not overtake it.
	ids := []string{c.write("/compact"), c.write("later")}
	c.progress("both are queued", func(p hub.Progress) bool { return slices.Equal(p.Queued, ids) })
	c.openGate()
	equal(t, c.next().Text, "working Steered: use tabs")
	c.next("You said: /compact")
}

func TestATurnSaysHowItEnded(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.ask("QUIET", "The turn ended with no text.")
	c.ask("FAIL Your credit balance is too low", "The turn failed", "Your credit balance is too low")
	c.ask("SAY No credit\nFAIL No credit", "The turn failed", "No credit")
	c.ask("SAY half\nEND max_tokens", "half")
	c.next("one of its limits")
	c.ask("END refusal", "refused to go on")
	c.ask("CRASH", "interrupted", "exit status 3", "out of memory")
	c.ask("HISTORY", "Earlier: QUIET")
}

func TestALongAnswerComesWholeAndInParts(t *testing.T) {
	_, c := parallelDesk(t).start()
	const lines = 700
	c.write(fmt.Sprintf("STREAM %d 100 0\nSAY the end", lines))
	answer := ""
	for !strings.HasSuffix(answer, "the end") {
		answer += c.next().Text
	}
	equal(t, c.read, 4)
	equal(t, len(answer), lines*100+len("the end"))
}

func TestWhatAHostSaysAfterItsTurnIsPosted(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.ask("SAY started\nLATER the build is green", "started")
	c.next("the build is green")
}

func TestAKeyInAnAnswerIsMasked(t *testing.T) {
	_, c := parallelDesk(t).start()
	chunk := `UPDATE {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "%s"}}` + "\n"
	equal(t, c.ask(fmt.Sprintf(chunk+chunk, `a\u0000 wgk_AAAAAAAAAAAAA`, "AAAAAAAAAAAAA b")).Text, "a<U+0000> [masked] b")
}

func TestAHostThatMisbehavesHarmsNoOtherAgent(t *testing.T) {
	d := parallelDesk(t)
	_, c := d.start()
	check(t, d.up("api", d.scripted()...).wait())
	other := d.open("api-agent")
	other.hang()

	c.ask("GARBAGE 10\n"+`UPDATE {"sessionUpdate": "unheard_of"}`+"\nUPDATE 7\nSAY fine", "fine")
	c.ask(fmt.Sprint("GARBAGE ", acp.MaxGarbage+1, "\nHANG"), "interrupted", "over 1000 lines")
	c.ask("ENDLESS", "interrupted", "a line of over 32 MiB")
	c.ask("still there?", "You said")

	other.openGate()
	other.next("working")
}

func TestAHostThatNeverAnswersShowsAsSilentAndCanBeStopped(t *testing.T) {
	d := parallelDesk(t)
	_, c := d.start("-mute")
	c.write("hello")
	c.progress("it is starting", func(p hub.Progress) bool { return p.Step == "Starting agent" && !p.ActiveAt.IsZero() })
	c.ask("/stop", "Stopped.")
	d.awaitNoHosts()
}

func TestAHostThatIsNotSignedInSaysSo(t *testing.T) {
	d := parallelDesk(t)
	d.install("gemini", "-signed-out")
	d.up("shop", "gemini")
	d.open("shop-gemini").ask("hello", "Gemini CLI is not signed in. At the desk, run `gemini`.")
}

func TestHistoryThatIsReplayedIsNotPosted(t *testing.T) {
	d := parallelDesk(t)
	first, c := d.start("-load-only")
	c.ask("hello", "You said")
	c.awaitCleared()
	first.kill()
	d.up("shop")
	equal(t, c.ask("HISTORY").Text, "Earlier: hello")
}

func TestASessionThatCannotBeResumed(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.ask("CRASH", "interrupted")

	inUse := filepath.Join(c.project, "in-use")
	check(t, os.WriteFile(inUse, nil, 0o600))
	c.ask("hello", "could not start", "open in another program")
	check(t, os.Remove(inUse))
	c.ask("HISTORY\nCRASH", "Earlier: CRASH")
	c.next("interrupted")

	check(t, os.Remove(filepath.Join(c.project, c.events("new")[0].Session+".session")))
	c.ask("HISTORY", "could not be resumed, so this is a new one")
	equal(t, c.next().Text, "Earlier: ")
}

func TestTheHostHasNoneOfWigwagsSecrets(t *testing.T) {
	d := parallelDesk(t)
	d.Setenv("WIGWAG_SMTP_PASSWORD", "hunter2")
	d.Setenv("MY_COPY", "wgo_"+strings.Repeat("A", 26))
	d.Setenv("WIGWAG_READ_ONLY", "true")
	_, c := d.start()
	variables := c.ask("ENV", "WIGWAG_RUNNER=1", "WIGWAG_READ_ONLY=true", "HOME=").Text
	for _, withheld := range []string{"hunter2", "MY_COPY", "WIGWAG_DB"} {
		equal(t, strings.Contains(variables, withheld), false)
	}
}

func TestATurnStopsWithItsKeyOrItsChat(t *testing.T) {
	for name, end := range map[string]func(d *desk, team *chat){
		"key replaced":   func(d *desk, _ *chat) { d.Run("agent", "rotate", "shop-agent") },
		"key turned off": func(d *desk, _ *chat) { d.Run("agent", "disable", "shop-agent") },
		"agent removed":  func(d *desk, _ *chat) { d.Run("agent", "remove", "shop-agent") },
		"chat deleted":   func(d *desk, team *chat) { api[object](d, "DELETE", "/chats/"+team.id, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			d := parallelDesk(t)
			d.start()
			team := d.group("shop-agent")
			team.write("RUN deploy")
			team.request()
			end(d, team)
			d.awaitNoHosts()
			team.awaitNoRequest()
			equal(t, len(acptest.Events(t, d.folder("shop"), "cancel")), 1)
		})
	}
}

func TestAHostHearsOfAStopBeforeItsRequestIsCancelled(t *testing.T) {
	_, c := parallelDesk(t).start()
	const stops = 20
	for range stops {
		c.write("RUN deploy\nRUN clean up")
		c.request()
		c.ask("/stop", "Stopped.")
	}
	equal(t, len(c.events("cancel")), stops)
	equal(t, len(c.events("permission")), stops)
}
