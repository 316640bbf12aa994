package ask_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func (r *rig) queue() *relay.Queue { return relay.NewQueue(r.mirror, r.Service) }

func (r *rig) attachHub() {
	_, err := r.queue().Attach(r.t.Context(), "owner")
	r.must(err)
}

// drainQueue empties the hub's queue as the bridge would, and returns the texts in that order.
func (r *rig) drainQueue() string {
	r.t.Helper()
	var texts []string
	for {
		message, found, err := r.queue().Next(r.t.Context())
		r.must(err)
		if !found {
			return strings.Join(texts, "|")
		}
		texts = append(texts, message.Text)
		r.must(r.queue().Discard(r.t.Context(), message))
	}
}

func TestMessagesDoNotOvertakeAQuoteThatWaitsForItsSend(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		r.sending = func(o outgoing) error {
			r.sending = nil
			r.receive(r.text("@Scout before"), r.text("delete it").Quoting(fake.Robin, o.sent, o.text), r.text("@Scout no wait"))
			equal(t, r.drainQueue(), "@Scout before")
			return nil
		}
		r.must(relay.NewSender(r.Service).Send(t.Context(), ask.HubMessage{From: relay.Location{Chat: "scout"}, Text: "[@Scout] The staging db is unused."}))
		r.restart()
		r.receive(r.text("@Scout keep it"))
		r.runDue()
		equal(t, r.drainQueue(), "delete it|@Scout no wait|@Scout keep it")
	})
}

func TestAQuoteThatWaitsInVainHoldsMessagesBackNoLonger(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		r.sending = func(outgoing) error { return signalcli.ErrNoReply }
		err := relay.NewSender(r.Service).Send(t.Context(), ask.HubMessage{From: relay.Location{Chat: "scout"}, Text: "[@Scout] Done."})
		equal(t, err != nil, true)
		r.sending = nil
		unconfirmed := r.out[0]

		// A reaction has no text to keep in order.
		r.receive(r.phone().Reacting("👍", fake.Robin, unconfirmed.sent), r.text("@Scout one"))
		equal(t, r.drainQueue(), "@Scout one")

		r.receive(r.text("@Scout two").Quoting(fake.Robin, unconfirmed.sent, unconfirmed.text), r.text("@Scout three"))
		equal(t, r.drainQueue(), "")
		r.run(time.Minute)
		equal(t, r.drainQueue(), "@Scout two|@Scout three")
	})
}

func TestMessagesFromDevicesWhoseClocksDifferKeepTheOrderOfArrival(t *testing.T) {
	r := linked(t)
	r.attachHub()
	r.receive(r.text("@Scout delete it"))
	fromLaptop := r.text("@Scout no wait").Device(2).At(r.clock.tick() - time.Minute.Milliseconds())
	r.ingest(r.line(fromLaptop, r.clock.tick()))
	equal(t, r.drainQueue(), "@Scout delete it|@Scout no wait")
}

func TestActivityIsThatOfWhenTheMessageWasWritten(t *testing.T) {
	fromHub := func(chat string) func(*rig) {
		return func(r *rig) {
			r.must(relay.NewSender(r.Service).Send(r.t.Context(), ask.HubMessage{From: relay.Location{Chat: chat}, Text: "[@Agent] Which one?"}))
		}
	}
	local := func(r *rig) { r.notify("build", "Which one?") }
	nobody := func(*rig) {}
	for name, tt := range map[string]struct {
		before, after   func(*rig)
		slowBy, offline time.Duration
		want            relay.Activity
	}{
		"prompt":                   {before: fromHub("scout"), after: nobody, want: relay.Activity{Chats: []string{"scout"}}},
		"a slow clock":             {before: fromHub("scout"), after: nobody, slowBy: 90 * time.Second, want: relay.Activity{Chats: []string{"scout"}}},
		"a fast clock":             {before: fromHub("scout"), after: nobody, slowBy: -time.Hour, want: relay.Activity{Chats: []string{"scout"}}},
		"late, and nobody spoke":   {before: fromHub("scout"), after: nobody, offline: time.Hour, want: relay.Activity{Chats: []string{"scout"}}},
		"late, and another spoke":  {before: nobody, after: fromHub("ada"), offline: time.Hour, want: relay.Activity{Overtaken: true}},
		"late, and the same spoke": {before: fromHub("scout"), after: fromHub("scout"), offline: time.Hour, want: relay.Activity{Chats: []string{"scout"}, Overtaken: true}},
		"late, and a local spoke":  {before: nobody, after: local, offline: time.Hour, want: relay.Activity{Overtaken: true}},
		"late, to a local agent":   {before: local, after: fromHub("ada"), offline: time.Hour, want: relay.Activity{LocalAgentWrote: true, LocalAgentReads: true, Overtaken: true}},
	} {
		t.Run(name, func(t *testing.T) {
			r := dedicated(t)
			r.attachHub()
			tt.before(r)
			bare := r.text("the second").At(r.clock.tick() - tt.slowBy.Milliseconds())
			r.clock.pass(tt.offline)
			tt.after(r)
			r.ingest(r.line(bare, r.clock.tick()))

			message, _, err := r.queue().Next(t.Context())
			r.must(err)
			equal(t, message.Text, "the second")
			got, err := r.queue().Activity(t.Context(), message)
			r.must(err)
			equal(t, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", tt.want))
		})
	}
}

func TestAQuoteOfAReplyToALocalAgentIsNotForTheHub(t *testing.T) {
	r := dedicated(t)
	r.attachHub()
	r.notify("local", "done")
	first := r.text("[local] thanks")
	r.receive(first, r.text("and more").Quoting(fake.Alice, first.Timestamp(), "[local] thanks"))
	equal(t, r.drainQueue(), "")
	r.receive(r.text("bye"))
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "local"}), "bye|and more|[local] thanks")
}

// A message that names nobody is queued too, for the bridge to judge. That alone is no conversation with the hub.
func TestALocalAgentGetsEveryMessageUntilTheHubSpeaks(t *testing.T) {
	r := dedicated(t)
	r.attachHub()
	r.notify("local", "done")
	r.receive(r.text("thanks"), r.text("now deploy"))
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "local"}), "now deploy|thanks")
	equal(t, r.drainQueue(), "thanks|now deploy")
}
