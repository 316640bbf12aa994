package ask_test

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestPointedAnswers(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		var qs []ask.Request
		for range 5 {
			qs = append(qs, r.open(question("a", "red", "blue")))
		}
		r.receive(r.quote(qs[0], "2"), r.quote(qs[1], "RED"), r.tap(qs[2], "2️⃣"), r.text(qs[3].Code+" neither, use teal"), r.tap(qs[4], "👍"))
		for i, want := range []string{"blue", "red", "blue", "neither, use teal"} {
			equal(t, r.expect(qs[i], request.Answered).Answer, want)
		}
		r.expect(qs[4], request.Pending)
		r.expectNotices("✅", "✅", "is answered", "✅", "comment")

		// It never falls through to the one that is still pending.
		r.receive(r.quote(qs[0], "1"), r.text("1 "+qs[0].Code))
		r.expectNotices("Too late", "Too late")
		equal(t, r.expect(qs[0], request.Answered).Answer, "blue")
		r.expect(qs[4], request.Pending)

		first := r.quote(qs[4], "teal")
		r.receive(first, r.text("mauve").Editing(first.Timestamp()))
		equal(t, r.expect(qs[4], request.Answered).Answer, "mauve")
	})
}

func TestAnOptionComesBackInTheAskersSpelling(t *testing.T) {
	r := linked(t)
	for _, typed := range []string{"Don’t ship", "2) Don't ship", "Option 2"} {
		q := r.open(question("a", "Ship it", "Don't ship"))
		r.receive(r.quote(q, typed))
		answered := r.expect(q, request.Answered)
		equal(t, answered.Answer, "Don't ship")
		equal(t, answered.Option, 2)
	}
}

func TestUnpointedAnswers(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(question("a", "red", "blue"))
		r.receive(r.text("2"))
		equal(t, r.expect(q, request.Answered).Answer, "blue")
		r.expectNotices("✅")

		early := r.text("1")
		r.clock.pass(time.Second)
		q = r.open(question("a", "red", "blue"))
		r.receive(early)
		r.expect(q, request.Pending)
		r.notify("ci", "tests pass")
		r.receive(r.text("2"))
		r.expect(q, request.Pending)
		r.expectNotices(q.Code)

		other := r.open(question("b", "red", "blue"))
		r.receive(r.text("2"), r.text("1"), r.text("[nobody] 1"))
		r.expectNotices(q.Code + " [a]\n• Question " + other.Code)
		r.receive(r.text("[a] 1"))
		equal(t, r.expect(q, request.Answered).Answer, "red")
		r.expect(other, request.Pending)

		second := r.open(question("b", "red", "blue"))
		r.receive(r.text("[b] 1"))
		r.expect(other, request.Pending)
		r.expect(second, request.Pending)
	})
}

func TestFreeTextMustPointInNoteToSelf(t *testing.T) {
	r := linked(t)
	q := r.open(question("a"))
	r.receive(r.text("buy batteries"), r.text("[a] teal"))
	equal(t, bodies(r.expect(q, request.Pending).Comments), "[a] teal")
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "[a] teal")

	r = dedicated(t)
	q = r.open(question("a"))
	r.receive(r.text("teal"))
	equal(t, r.expect(q, request.Answered).Answer, "teal")
}

func TestAnotherWigwagsRequestCountsAsPending(t *testing.T) {
	r := linked(t)
	r.receive(r.from(fake.Robin).Text("QUESTION [x] · Z9Z9Z9\nWhich?"))
	q := r.open(question("a", "red", "blue"))
	r.receive(r.text("2"), r.text("yes Z9Z9Z9"))
	r.expect(q, request.Pending)
	r.expectNotices(q.Code)
}

func TestThePersonAskedAnswers(t *testing.T) {
	r := linked(t)
	draft := question("a")
	draft.To.Chat = fake.Bo.Number
	q := r.open(draft)
	equal(t, q.To.Chat, fake.Bo.UUID)
	r.receive(fake.SentTo(fake.Bo).At(r.clock.tick()).Text("mine").Quoting(fake.Robin, q.Sent, q.Shown), r.text("mine "+q.Code), r.from(fake.Bo).Text("private"))
	r.expect(q, request.Pending)
	r.receive(r.from(fake.Bo).Text("Friday").Quoting(fake.Robin, q.Sent, q.Shown))
	equal(t, r.expect(q, request.Answered).Answer, "Friday")
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "Friday")
	r.expectNotices()
}

func TestAMessageSentWithAnotherToolIsTheLatest(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(question("a", "red", "blue"))
		sent := r.clock.tick()
		r.must(r.mirror.Apply(t.Context(), mirror.Event{Kind: mirror.Posted, Chat: r.owner.UUID, Sent: sent, Content: mirror.Content{Text: "How many eggs?"}}))
		r.receive(r.text("2"), r.text("1").Quoting(fake.Robin, sent, q.Shown))
		r.expect(q, request.Pending)
	})
}

func TestASecondAnswerIsSaidToBePassedOn(t *testing.T) {
	r := linked(t)
	q := r.open(question("a", "red", "green"))
	r.receive(r.quote(q, "1"), r.quote(q, "sorry, 2"))
	r.expectNotices("✅", "Passed on as a comment")
	got := r.expect(q, request.Answered)
	equal(t, got.Answer+"|"+bodies(got.Comments), "red|sorry, 2")
}
