package ask_test

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// hearNow ingests messages that reach the server only now, whenever they were written.
func (r *rig) hearNow(messages ...fake.Message) {
	r.t.Helper()
	for _, m := range messages {
		r.ingest(r.line(m, r.clock.tick()))
	}
}

// onClock dates a message by a phone whose clock is ahead by this much.
func onClock(ahead time.Duration, m fake.Message) fake.Message {
	return m.At(m.Timestamp() + ahead.Milliseconds())
}

// showClock has the owner write twice from that phone, a minute apart.
func (r *rig) showClock(ahead time.Duration) {
	for range 2 {
		r.hearNow(onClock(ahead, r.text("hello")))
		r.clock.pass(time.Minute)
	}
}

var phoneClocks = []time.Duration{0, -7 * time.Minute, 7 * time.Minute, -3 * time.Hour, 3 * time.Hour}

func TestAMessageCannotAnswerWhatWasAskedAfterItWasWritten(t *testing.T) {
	r := dedicated(t)
	for _, ahead := range phoneClocks {
		r.showClock(ahead)
		for text, draft := range map[string]ask.Draft{
			"2": question("a", "staging", "production"), "the big one": question("a"), "[a] 2": question("a", "staging", "production"),
			"no": permission("a"), "[a] no, not that": permission("a"),
		} {
			late := onClock(ahead, r.text(text))
			r.clock.pass(time.Duration(10+len(text)) * time.Minute)
			q := r.open(draft)
			r.hearNow(late)
			r.expectNotices("written before")
			equal(t, len(r.expect(q, request.Pending).Comments), 0)
			_, err := r.Cancel(t.Context(), q.ID)
			r.must(err)
			r.expectNotices("cancelled")

			// The same words count when they are prompt.
			q = r.open(draft)
			r.hearNow(onClock(ahead, r.text(text)))
			got, err := r.Read(t.Context(), q.ID)
			r.must(err)
			if got.Status == request.Pending {
				t.Fatalf("a prompt %q from a clock that is %v ahead settled nothing", text, ahead)
			}
			r.runDue()
		}
	}
}

func TestLateMessagesDoNotVouchForEachOther(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		first, second := r.text("[a] 1"), r.text("[a] 2")
		r.clock.pass(time.Hour)
		r.hearNow(first)
		q := r.open(question("a", "staging", "production"))
		r.restart()
		r.hearNow(second)
		r.expect(q, request.Pending)
	})
}

func TestAClockThatIsNotKnownYet(t *testing.T) {
	for ahead, want := range map[time.Duration]request.Status{
		-90 * time.Second: request.Answered, 10 * time.Minute: request.Answered, -10 * time.Minute: request.Pending,
	} {
		r := linked(t)
		q := r.open(question("a", "red", "blue"))
		r.hearNow(onClock(ahead, r.text("2")))
		r.expect(q, want)

		// A reply that points needs no clock, and by the next question the clock is known.
		r.hearNow(onClock(ahead, r.quote(q, "2")))
		r.expect(q, request.Answered)
		r.runDue()
		r.clock.pass(time.Minute)
		r.restart()
		q = r.open(question("a", "red", "blue"))
		r.hearNow(onClock(ahead, r.text("2")))
		r.expect(q, request.Answered)
	}
}

func TestEachDeviceHasItsOwnClock(t *testing.T) {
	r := dedicated(t)
	r.showClock(-time.Hour)
	late := r.text("2").Device(2)
	r.clock.pass(time.Hour)
	q := r.open(question("a", "red", "blue"))
	r.hearNow(late)
	r.expect(q, request.Pending)
}

func TestALateNoAndAnApproval(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		// It was written before the request, so it is about something else.
		old := r.text("no").Device(2)
		r.clock.pass(time.Hour)
		q := r.open(permission("a"))
		r.receive(r.tap(q, "👍"))
		r.hearNow(old)
		r.expectNotices("is approved", "Still approved")
		r.expect(q, request.Approved)

		// It was written right after the approval, however long it took to come.
		q = r.open(permission("a"))
		r.receive(r.tap(q, "👍"))
		regret := r.text("no")
		r.clock.pass(time.Hour)
		r.hearNow(regret)
		r.expect(q, request.Declined)
	})
}

func TestALateMessageBelongsToWhoeverHadWrittenByThen(t *testing.T) {
	r := dedicated(t)
	r.notify("a", "done")
	first, second := r.text("thanks"), r.text("now delete it")
	r.clock.pass(time.Hour)
	r.notify("b", "the backup is made")
	r.hearNow(first, second)
	r.expectNotices("written before [b]")
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "a"}), "now delete it|thanks")
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "b"}), "")
}

func TestOurClockIsSetBack(t *testing.T) {
	r := dedicated(t)
	before := r.open(permission("a"))
	comment := r.quote(before, "why?")
	r.clock.pass(time.Minute)
	r.receive(comment) // It starts a backlog.
	r.runDue()
	r.skew = -3 * time.Hour

	r.receive(r.text("no"))
	r.run(3 * time.Second)
	r.expect(before, request.Declined)
	r.expectNotices("comment", "❌")

	answered, ignored := r.brief(), r.brief()
	r.receive(r.tap(answered, "👍"))
	r.run(2 * time.Minute)
	r.expect(answered, request.Approved)
	r.expect(ignored, request.Expired)
}

func TestANoticeIsRetriedAfterTheClockIsSetBack(t *testing.T) {
	r := dedicated(t)
	q := r.open(permission("a"))
	r.receive(r.tap(q, "👍"))
	r.sending = func(outgoing) error { return signalcli.ErrNotSent }
	_, err := r.settler.RunDue(t.Context(), r.mirror, ask.Connection{Sender: r})
	equal(t, err != nil, true)
	r.sending, r.checked, r.skew = nil, len(r.out), -3*time.Hour
	r.expectNotices("is approved")
}

func TestARepeatedNotificationOrReplyIsNoDuplicate(t *testing.T) {
	r := dedicated(t)
	for _, text := range []string{"DOWN", "up", "DOWN", "DOWN"} {
		r.notify("monitor", text)
		r.receive(r.text("Yes."))
	}
	equal(t, len(r.out), 4)
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "Yes.|Yes.|Yes.|Yes.")
}
