package ask_test

import (
	"encoding/json"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// An extra is something that a message can have besides text and files.
type extra struct {
	name string
	add  func(*signalcli.DataMessage)
}

func addCard(raw string) func(*signalcli.DataMessage) {
	return func(data *signalcli.DataMessage) { data.Contacts = []json.RawMessage{json.RawMessage(raw)} }
}

var (
	sticker = extra{"a sticker", func(data *signalcli.DataMessage) { data.Sticker = &signalcli.Sticker{PackID: "ab"} }}
	extras  = []extra{
		sticker,
		{"a contact card", addCard(`{"name":{"given":"Pat"}}`)},
		{"a contact card", addCard(`{"name":"of a shape that we cannot read"}`)},
		{"a poll", func(data *signalcli.DataMessage) { data.PollCreate = &signalcli.PollCreate{Question: "When?"} }},
		{"a payment", func(data *signalcli.DataMessage) { data.Payment = json.RawMessage(`{"note":"yes"}`) }},
		{"view-once media", func(data *signalcli.DataMessage) { data.ViewOnce = true }},
	}
)

func TestTheOwnerIsToldOfAllThatTheHubCannotTake(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.attachHub()
		// With no quote it is a private note in Note to Self. Anywhere else it is for the hub, even as the first message.
		for _, e := range extras {
			r.receive(r.phone().With(e.add))
			if r.owner == fake.Robin {
				r.expectNotices()
			} else {
				r.expectNotices("Not delivered: " + e.name)
			}
		}

		r.must(relay.NewSender(r.Service).Send(t.Context(), ask.HubMessage{From: relay.Location{Chat: "scout"}, Text: "[@Scout] Done."}))
		r.checked = len(r.out)
		fromHub := ask.Request{Receipt: ask.Receipt{Sent: r.out[len(r.out)-1].sent}}
		for _, e := range extras {
			r.receive(r.quote(fromHub, "").With(e.add))
			r.expectNotices("Not delivered: " + e.name)
			equal(t, r.drainQueue(), "")

			r.receive(r.text("@Scout look").With(e.add))
			queued, found, err := r.queue().Next(t.Context())
			r.must(err)
			if found { // The bridge then tells the owner what is left out.
				equal(t, queued.Uncarried, e.name)
				r.drainQueue()
			} else {
				r.expectNotices("Not delivered: " + e.name)
			}
		}
	})
}

func TestALocationAndAStoryReplyReachTheHub(t *testing.T) {
	r := dedicated(t)
	r.attachHub()
	const place = "https://maps.google.com/maps?q=48.85%2C2.29"
	toStory := func(data *signalcli.DataMessage) {
		data.StoryContext = &signalcli.StoryContext{AuthorUUID: fake.Robin.UUID, SentTimestamp: 1}
	}
	r.receive(r.text(place).Attaching("", "image/jpeg", []byte("map")), r.text("nice view").With(toStory))
	equal(t, r.drainQueue(), place+"|nice view")
}

func TestAnAgentLearnsWhatAReplyCameWith(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		done := r.notify("build", "Done.")
		for _, e := range extras {
			for _, text := range []string{"", "look"} {
				r.receive(r.quote(done, text).With(e.add))
				replies, _, err := r.Replies(t.Context(), ask.ReplyQuery{Session: "build", Limit: 1})
				r.must(err)
				if len(replies) != 1 || replies[0].Extra.Name != e.name {
					t.Fatalf("got %+v, want %s", replies, e.name)
				}
			}
		}
		r.expectNotices()
	})
}

func TestTheOwnerIsToldOfAllThatADeskSessionCannotTake(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.Service = r.ForDesk()
		apples := r.notify("apples", "Done.")
		for _, e := range extras {
			r.receive(r.quote(apples, "").With(e.add))
			r.expectNotices("takes text alone")
		}
		r.receive(r.quote(apples, "look").With(sticker.add))
		equal(t, r.takeForDesk(), "apples: look")
		r.expectNotices("was not delivered", "📨")

		r.receive(r.quote(r.open(permission("apples")), "").With(sticker.add))
		r.expectNotices("Not delivered: a sticker")
	})
}

func TestATextWithMoreBesideItNeitherApprovesNorAnswers(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		for _, q := range []ask.Request{r.open(permission("build")), r.open(question("build"))} {
			for _, e := range extras {
				r.receive(r.quote(q, "yes").With(e.add))
			}
			equal(t, len(r.expect(q, request.Pending).Comments), len(extras))
		}
	})
}
