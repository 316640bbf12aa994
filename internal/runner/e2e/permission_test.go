package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestTheHostGetsWhatTheOwnerGave(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.write("RUN rm -rf build")
	asked := c.answer(approve)
	equal(t, []string{asked.ToolCall.Command, asked.ToolCall.Folder}, []string{"rm -rf build", c.project})
	equal(t, asked.Choices, []string{"Yes, and don't ask again"})
	c.next("ran: rm")

	c.write("PLAN")
	contains(t, c.answer(object{"decision": "approve", "choice": 1}).ToolCall.Plan, "# Plan")
	c.next("ran always")

	c.write("RUN deploy")
	c.answer(decline)
	equal(t, c.next("refused").Record.Steps[0].Status, work.StepDeclined)
	equal(t, c.values("permission"), []string{"once", "always", "reject"})
}

func TestWithoutAllowOnceTheOwnerMustPick(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.write(`PERMIT {"toolCall": {"toolCallId": "1", "title": "ls", "kind": "execute"}, "options": [{"optionId": "all", "name": "Allow all", "kind": "allow_always"}]}`)
	status, err := c.try("POST", "/requests/"+c.request().ID+"/answer", approve, nil)
	check(t, err)
	equal(t, status, 400)
	c.answer(object{"decision": "approve", "choice": 1})
	equal(t, c.next().Text, "all")
}

func TestANoteIsTheNextPrompt(t *testing.T) {
	_, c := parallelDesk(t).start()
	for _, decision := range []string{"decline", "approve"} {
		c.write("RUN deploy")
		c.request()
		c.write("written before")
		c.answer(object{"decision": decision, "note": "only to staging"})
		c.next(": deploy")
		equal(t, c.next().Text, "You said: only to staging")
		c.next("You said: written before")
	}
}

func TestOnlyANoteBesideAnApprovalSteers(t *testing.T) {
	_, c := parallelDesk(t).start("-steer")
	c.write("RUN deploy\nSLEEP 600")
	c.answer(object{"decision": "decline", "note": "not today"})
	equal(t, c.next().Text, "refused: deploy")
	c.next("You said: not today")

	c.write("RUN deploy\nGATE gate")
	c.answer(object{"decision": "approve", "note": "then tag it"})
	testenv.Eventually(t, patience, "the note steers", func() bool { return len(c.events("steer")) == 1 })
	c.openGate()
	c.next("ran: deploy Steered: then tag it")
}

func TestTheHubsLimitsDoNotStopATurnThatTheOwnerKeepsAnswering(t *testing.T) {
	d := parallelDesk(t)
	d.up("shop", append([]string{"--messages-per-hour", "3", "--calls-per-10m", "12"}, d.scripted()...)...)
	c := d.open("shop-agent")
	const requests = 15
	c.write(strings.Repeat("RUN step\n", requests))
	for range requests {
		c.answer(approve)
	}
	equal(t, strings.Count(c.next().Text, "ran: step"), requests)
}

func TestAHostsQuestionsAreAskedOneByOne(t *testing.T) {
	_, c := parallelDesk(t).start()
	form := `FORM {"mode": "form", "message": "Set it up", "requestedSchema": {"required": ["replicas"], "properties": {` +
		`"db": {"type": "string", "title": "Database", "oneOf": [{"const": "lite", "title": "SQLite"}, {"const": "pg", "title": "Postgres"}]},` +
		`"db_custom": {"type": "string"}, "replicas": {"type": "integer", "title": "Replicas"}}}}`
	c.write(form)
	equal(t, c.answer(object{"answer": "Postgres"}).Options, []string{"SQLite", "Postgres"})
	c.answer(object{"answer": "a few"})
	contains(t, c.answer(object{"answer": "3"}).Question, "That is no number", "Question 2 of 2")
	equal(t, c.next().Text, `{"action":"accept","content":{"db":"pg","replicas":3}}`)

	c.write(form)
	c.answer(decline)
	equal(t, c.next().Text, `{"action":"decline"}`)
}

// cloudAgent joins as an agent that the runner does not run.
func (d *desk) cloudAgent(name string) (say func(chatID, text string, ask ...string)) {
	setup := api[hub.Setup](d, "POST", "/agents", object{"name": name})
	return d.speakWith(setup.Key)
}

func (d *desk) speakWith(key string) func(chatID, text string, ask ...string) {
	agent := testenv.Must(client.New(d.url, key))
	return func(chatID, text string, ask ...string) {
		check(d.t, agent.Call(d.t.Context(), "reply", object{"chat_id": chatID, "text": text, "ask_agents": ask}, nil))
	}
}

func TestAHandOffFromOutsideIsHeldUntilTheOwnerApproves(t *testing.T) {
	d := parallelDesk(t)
	d.up("shop", append([]string{"--trust-agent", "ada"}, d.scripted()...)...)
	shop := d.open("shop-agent")
	scout, ada := d.cloudAgent("Scout"), d.cloudAgent("Ada")
	team := d.group("shop-agent", "Scout", "Ada")

	scout(team.id, "SAY never", "shop-agent")
	team.next("SAY never")
	asked := team.request()
	contains(t, asked.Action, "Scout", "shop-agent", shop.project)
	equal(t, asked.Context, "SAY never")
	team.ask("@shop-agent go on", "You said")
	team.answer(decline)

	scout(team.id, "SAY allowed", "shop-agent")
	team.next("SAY allowed")
	team.answer(approve)
	equal(t, team.next().Text, "allowed")

	ada(team.id, "SAY trusted", "shop-agent")
	team.next("SAY trusted")
	equal(t, team.next().Text, "trusted")
	equal(t, strings.Contains(fmt.Sprint(shop.events("prompt")), "never"), false)
}

func TestAKeyThatWasReplacedIsNoLongerTheRunners(t *testing.T) {
	d := parallelDesk(t)
	d.start()
	check(t, d.up("api", d.scripted()...).wait())
	d.open("api-agent")
	team := d.group("shop-agent", "api-agent")
	newHolder := d.speakWith(api[hub.Setup](d, "POST", "/agents/api-agent/rotate", nil).Key)
	newHolder(team.id, "SAY hi", "shop-agent")
	contains(t, team.request().Action, "api-agent")
}

func TestTheAgentAsksItsOwner(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.write(`TOOL ask_owner {"question": "Which region?", "options": "eu, us"}`)
	equal(t, c.answer(object{"answer": "eu"}).Options, []string{"eu", "us"})
	equal(t, c.next().Text, `{"status":"answered","answer":"eu"}`)

	c.write(`TOOL ask_owner {"question": "And the size?"}`)
	c.request()
	c.write("/stop")
	c.awaitNoRequest()
	equal(t, len(c.events("prompt")), 2)
}

func TestTheAgentHasNoToolThatTakesMessagesOrPostsItsAnswer(t *testing.T) {
	_, c := parallelDesk(t).start()
	for _, name := range []string{"reply", "get_new_messages", "mark_read", "listen"} {
		c.ask("TOOL "+name+" {}", "There is no tool")
	}
	c.ask(`TOOL hand_off {"agent": "nobody", "text": "hi"}`, "No other agent is in this chat")

	// Reading the chat shows it a message that is queued, which still gets its turn.
	c.write("GATE gate\nTOOL read_chat {}")
	c.write("queued")
	c.openGate()
	c.next(`"text":"queued"`)
	c.next("You said: queued")
}
