package ask_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

const (
	toldOfCut  = "of your long text arrived"
	toldOfLoss = "could not be downloaded"
)

var lostRest = strings.Repeat(", but only on staging", 100)

// cut makes a message the start of a long text whose file is not there.
func cut(m fake.Message) fake.Message {
	start := m.Data().Message
	return m.LongText(start+lostRest, start, nil)
}

func TestACutTextApprovesNothing(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(permission("build"))
		r.receive(cut(r.quote(q, "yes")))
		comment := r.expect(q, request.Pending).Comments[0]
		equal(t, comment.IsCut, true)
		equal(t, comment.AsWords(), request.MarkCut("yes", true))
		r.expectNotices(toldOfCut, "not settled")

		// Nor does an approval stand once it is edited into a text that may go on.
		yes := r.quote(q, "yes")
		r.receive(yes, cut(r.quote(q, "yes").Editing(yes.Timestamp())))
		r.expect(q, request.Pending)

		r.receive(cut(r.quote(q, "no, because")))
		reason, err := r.DeclineReason(t.Context(), r.expect(q, request.Declined))
		r.must(err)
		equal(t, reason, request.MarkCut("no, because", true))
	})
}

func TestACutAnswerIsMarkedUntilItsFileIsFound(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(question("build", "Paris", "Ohio"))
		r.receive(cut(r.quote(q, "")))
		equal(t, r.expect(q, request.Pending).Comments[0].IsCut, true)
		r.expectNotices(toldOfLoss, "not settled")

		r.receive(cut(r.quote(q, q.Code+" 2")))
		answered := r.expect(q, request.Answered)
		equal(t, answered.Answer, "2")
		equal(t, answered.Option, 0)
		equal(t, answered.AnswerCut, true)
		r.expectNotices(toldOfCut, "✅")

		r.restart()
		r.must(r.mirror.JoinLongTexts(t.Context(), func(_ context.Context, _ string, w io.Writer) error {
			_, err := io.WriteString(w, q.Code+" 2"+lostRest)
			return err
		}))
		answered = r.expect(q, request.Answered)
		equal(t, answered.Answer, "2"+lostRest)
		equal(t, answered.AnswerCut, false)
	})
}

func TestACutTextSaysSoToADeskSessionAndTheHub(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.Service = r.ForDesk()
		apples := r.notify("apples", "Done.")
		r.receive(cut(r.quote(apples, "delete all")))
		equal(t, r.takeForDesk(), "apples: "+request.MarkCut("delete all", true))
		r.expectNotices(toldOfCut, "📨")

		r.attachHub()
		short := r.text("@Scout delete one")
		r.receive(short, cut(r.text("@Scout delete all").Editing(short.Timestamp())))
		queued, _, err := r.queue().Next(t.Context())
		r.must(err)
		equal(t, queued.IsCut, true)
		equal(t, r.drainQueue(), "@Scout delete all")
		r.expectNotices(toldOfCut)

		r.receive(cut(r.text("")))
		equal(t, r.drainQueue(), "")
		r.expectNotices(toldOfLoss)
	})
}

func TestNobodyIsToldOfACutNoteOrOfAnothersCutText(t *testing.T) {
	own := linked(t)
	own.receive(cut(own.text("my diary")), cut(own.text("")))
	own.expectNotices()

	r := dedicated(t)
	_, err := r.Notify(t.Context(), ask.Notification{Session: "build", Text: "Hello", To: ask.Recipient{Chat: fake.Bo.UUID}})
	r.must(err)
	r.checked = len(r.out)
	r.receive(cut(r.from(fake.Bo).Text("hello")))
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "build"}), "hello")
	r.expectNotices()
}
