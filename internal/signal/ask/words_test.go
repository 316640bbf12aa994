package ask_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func (r *rig) attachHub() {
	_, err := r.Attach(r.t.Context(), "owner")
	r.must(err)
}

// takeWords empties the hub's queue as the bridge would, and returns the texts in that order.
func (r *rig) takeWords() string {
	r.t.Helper()
	var texts []string
	for {
		words, err := r.NextWords(r.t.Context())
		r.must(err)
		if words.ID == 0 {
			return strings.Join(texts, "|")
		}
		texts = append(texts, words.Text)
		r.must(r.Dispose(r.t.Context(), words, "", ""))
	}
}

func TestWordsDoNotOvertakeAQuoteThatWaitsForItsSend(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		r.sending = func(o outgoing) error {
			r.sending = nil
			r.hear(r.text("@Scout before"), r.text("delete it").Quoting(fake.Robin, o.sent, o.text), r.text("@Scout no wait"))
			equal(t, r.takeWords(), "@Scout before")
			return nil
		}
		r.must(r.Relay(t.Context(), ask.Relay{From: ask.Place{Chat: "scout"}, Text: "[@Scout] The staging db is unused."}))
		r.restart()
		r.hear(r.text("@Scout keep it"))
		r.work()
		equal(t, r.takeWords(), "delete it|@Scout no wait|@Scout keep it")
	})
}

func TestAQuoteThatWaitsInVainHoldsWordsBackNoLonger(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		r.sending = func(outgoing) error { return signalcli.ErrNoReply }
		err := r.Relay(t.Context(), ask.Relay{From: ask.Place{Chat: "scout"}, Text: "[@Scout] Done."})
		equal(t, err != nil, true)
		r.sending = nil
		unconfirmed := r.out[0]

		// A reaction has no words to keep in order.
		r.hear(r.phone().Reacting("👍", fake.Robin, unconfirmed.sent), r.text("@Scout one"))
		equal(t, r.takeWords(), "@Scout one")

		r.hear(r.text("@Scout two").Quoting(fake.Robin, unconfirmed.sent, unconfirmed.text), r.text("@Scout three"))
		equal(t, r.takeWords(), "")
		r.run(time.Minute)
		equal(t, r.takeWords(), "@Scout two|@Scout three")
	})
}

func TestWordsFromDevicesWhoseClocksDifferKeepTheOrderOfArrival(t *testing.T) {
	r := linked(t)
	r.attachHub()
	r.hear(r.text("@Scout delete it"))
	fromLaptop := r.text("@Scout no wait").Device(2).At(r.clock.tick() - time.Minute.Milliseconds())
	r.ingest(r.line(fromLaptop, r.clock.tick()))
	equal(t, r.takeWords(), "@Scout delete it|@Scout no wait")
}

func TestActivityIsThatOfWhenTheWordsWereWritten(t *testing.T) {
	relay := func(chat string) func(*rig) {
		return func(r *rig) {
			r.must(r.Relay(r.t.Context(), ask.Relay{From: ask.Place{Chat: chat}, Text: "[@Agent] Which one?"}))
		}
	}
	local := func(r *rig) { r.notify("build", "Which one?") }
	nobody := func(*rig) {}
	for name, tt := range map[string]struct {
		before, after   func(*rig)
		slowBy, offline time.Duration
		want            ask.Activity
	}{
		"prompt":                   {before: relay("scout"), after: nobody, want: ask.Activity{Chats: []string{"scout"}}},
		"a slow clock":             {before: relay("scout"), after: nobody, slowBy: 90 * time.Second, want: ask.Activity{Chats: []string{"scout"}}},
		"a fast clock":             {before: relay("scout"), after: nobody, slowBy: -time.Hour, want: ask.Activity{Chats: []string{"scout"}}},
		"late, and nobody spoke":   {before: relay("scout"), after: nobody, offline: time.Hour, want: ask.Activity{Chats: []string{"scout"}}},
		"late, and another spoke":  {before: nobody, after: relay("ada"), offline: time.Hour, want: ask.Activity{NewerPosts: true}},
		"late, and the same spoke": {before: relay("scout"), after: relay("scout"), offline: time.Hour, want: ask.Activity{Chats: []string{"scout"}, NewerPosts: true}},
		"late, and a local spoke":  {before: nobody, after: local, offline: time.Hour, want: ask.Activity{NewerPosts: true}},
		"late, to a local agent":   {before: local, after: relay("ada"), offline: time.Hour, want: ask.Activity{Local: true, SeenLocally: true, NewerPosts: true}},
	} {
		t.Run(name, func(t *testing.T) {
			r := dedicated(t)
			r.attachHub()
			tt.before(r)
			bare := r.text("the second").At(r.clock.tick() - tt.slowBy.Milliseconds())
			r.clock.pass(tt.offline)
			tt.after(r)
			r.ingest(r.line(bare, r.clock.tick()))

			words, err := r.NextWords(t.Context())
			r.must(err)
			equal(t, words.Text, "the second")
			got, err := r.Active(t.Context(), words)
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
	r.hear(first, r.text("and more").Quoting(fake.Alice, first.Timestamp(), "[local] thanks"))
	equal(t, r.takeWords(), "")
	r.hear(r.text("bye"))
	equal(t, r.seen(ask.ReplyQuery{Session: "local"}), "bye|and more|[local] thanks")
}
