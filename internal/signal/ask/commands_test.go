package ask_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// forward puts a hub's request on the phone.
func (r *rig) forward(draft ask.Draft, takesCommands bool) ask.Request {
	draft.Origin, draft.Ref, draft.TakesCommands = ask.FromHub, "hub's id", takesCommands
	return r.open(draft)
}

func TestACommandAnswersNoRequestOfARunners(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		for _, command := range []string{"/stop", "/Stop.", "／stop", "/mode plan", "/compact", "/plugin:review the cart", "@shop claude /stop"} {
			for _, draft := range []ask.Draft{question("@shop", "/stop", "go on"), withChoices("@shop")} {
				q := r.forward(draft, true)
				r.receive(r.quote(q, command))
				r.expect(q, request.Pending)
				equal(t, r.drainQueue(), command)
			}
		}
		for _, answer := range []string{"/srv/shop", "/notes.txt", `"/tmp"`, "use /stop"} {
			q := r.forward(question("@shop"), true)
			r.receive(r.quote(q, answer))
			equal(t, r.expect(q, request.Answered).Answer, answer)
		}
	})
}

func TestToAnyOtherAgentASlashWordIsAnAnswer(t *testing.T) {
	r := linked(t)
	r.attachHub()
	for _, q := range []ask.Request{r.forward(question("@Scout"), false), r.open(question("local"))} {
		r.receive(r.quote(q, "/status"))
		equal(t, r.expect(q, request.Answered).Answer, "/status")
	}
	equal(t, r.drainQueue(), "")
}

func TestABareCommandIsForTheHubAlone(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		q := r.open(question("local"))
		r.receive(r.text("/stop"))
		r.expect(q, request.Pending)
		equal(t, r.drainQueue(), "/stop")
		equal(t, r.visibleReplies(ask.ReplyQuery{}), "")
	})
}

func TestAPickThatApprovedNothingIsNotPostedInTheHub(t *testing.T) {
	r := dedicated(t)
	r.attachHub()
	q := r.forward(withChoicesOnly("@shop"), true)
	r.receive(r.text("2"), r.quote(q, "yes"), r.quote(q, "7"), r.quote(q, "why?"))
	r.expect(q, request.Pending)
	equal(t, r.drainQueue(), "why?")
}

func TestAStopWaitsForNoSendAndOvertakesNothing(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		r.sending = func(outgoing) error { return signalcli.ErrNoReply }
		err := relay.NewSender(r.Service).Send(t.Context(), ask.HubMessage{From: relay.Location{Chat: "shop"}, Text: "[@shop] Done."})
		equal(t, err != nil, true)
		r.sending = nil
		quote := func(text string) fake.Message { return r.text(text).Quoting(fake.Robin, r.out[0].sent, r.out[0].text) }

		r.receive(quote("@shop delete it"), r.text("@shop all of it"), r.text("/stop").Device(2))
		equal(t, r.drainQueue(), "")
		r.receive(r.text("@shop /stop"))
		equal(t, r.drainQueue(), "@shop delete it|@shop all of it|/stop|@shop /stop")

		r.receive(quote("/stop"))
		equal(t, r.drainQueue(), "/stop")
	})
}
