package ask_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// failSends makes every send end as signal-cli reports one that reached nobody: with a timestamp, and this result.
func (r *rig) failSends(result signalcli.Result) {
	r.sending = func(o outgoing) error {
		result.RecipientAddress.UUID = o.to
		return &signalcli.RPCError{Code: signalcli.CodeUser, Response: &signalcli.Sent{Timestamp: o.sent, Results: []signalcli.Result{result}}}
	}
}

func (r *rig) goOffline() {
	r.offline = true
	r.failSends(signalcli.Result{Type: signalcli.NetworkFailure})
}

// comeOnline forgets the sends so far, since none of them reached the phone.
func (r *rig) comeOnline() {
	r.offline, r.sending, r.checked = false, nil, len(r.out)
}

// openUnconfirmed opens a request whose send fails.
func (r *rig) openUnconfirmed(draft ask.Draft) ask.Request {
	r.t.Helper()
	q, err := r.Open(r.t.Context(), draft)
	if !fault.MayHaveArrived(err) || !strings.Contains(err.Error(), "wigwag does that by itself") {
		r.t.Fatalf("asking gave %v", err)
	}
	return q
}

// passOutage is [rig.run] for a time in which a round may fail.
func (r *rig) passOutage(d time.Duration) {
	for d > 0 {
		rest, _ := r.settler.RunDue(r.t.Context(), r.mirror, r.connection())
		rest = min(d, max(rest, time.Millisecond))
		r.clock.pass(rest)
		d -= rest
	}
}

func TestARequestMadeOfflineGoesOutWhenTheNetworkReturns(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.goOffline()
		q := r.openUnconfirmed(permission("db"))
		r.run(5 * time.Minute)
		r.restart()
		r.run(time.Minute)
		waiting := r.expect(q, request.Pending)
		equal(t, strings.Contains(waiting.ResendCause.ForAgent, "may not be on the phone"), true)
		equal(t, waiting.Unconfirmed, true)

		r.comeOnline()
		r.run(16 * time.Second)
		r.expectNotices("PERMISSION [db] · " + q.Code + " (possible repeat)\nAction: drop the table")
		r.run(time.Hour)
		r.expectNotices()
		arrived := r.expect(q, request.Pending)
		equal(t, arrived.Unconfirmed, false)
		r.receive(r.tap(arrived, "👍"))
		r.expect(q, request.Approved)
	})
}

func TestWhatWasWrittenOfflineGoesOutInOrder(t *testing.T) {
	r := linked(t)
	approved := r.open(permission("before"))
	r.goOffline()
	r.receive(r.tap(approved, "👍"))
	_, err := r.Notify(t.Context(), ask.Notification{Session: "ci", Text: "tests pass"})
	equal(t, fault.Is(err, fault.Uncertain), true)
	q := r.openUnconfirmed(question("db"))
	r.passOutage(2 * time.Minute)

	r.comeOnline()
	r.run(time.Minute)
	var got []string
	for _, o := range r.out[r.checked:] {
		if strings.Contains(o.text, approved.Code) {
			continue // A notice has a queue of its own.
		}
		got = append(got, strings.SplitN(o.text, "\n", 2)[0])
	}
	equal(t, strings.Join(got, "|"), "[ci] tests pass (possible repeat)|QUESTION [db] · "+q.Code+" (possible repeat)")
	equal(t, len(r.out)-r.checked, 3)
}

func TestWhatNobodyWaitsForIsNotSentAgain(t *testing.T) {
	for name, end := range map[string]func(*rig, ask.Request){
		"cancelled": func(r *rig, q ask.Request) {
			_, err := r.Cancel(r.t.Context(), q.ID)
			r.must(err)
		},
		"run out":                  func(r *rig, _ ask.Request) { r.clock.pass(request.DefaultExpiry) },
		"approved after all":       func(r *rig, q ask.Request) { r.receive(r.text("yes " + q.Code)) },
		"commented on, so it came": func(r *rig, q ask.Request) { r.receive(r.text("why? " + q.Code)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := dedicated(t)
			r.goOffline()
			q := r.openUnconfirmed(permission("db"))
			end(r, q)
			r.comeOnline()
			r.run(3 * time.Minute)
			for _, o := range r.out[r.checked:] {
				equal(t, strings.Contains(o.text, "drop the table"), false)
			}
			_, err := r.mirror.Scrub(t.Context())
			r.must(err)
			r.expectNotOnDisk("drop the table")
		})
	}
}

func TestWordsWrittenDuringAnOutageAnswerNothing(t *testing.T) {
	r := dedicated(t)
	r.goOffline()
	q := r.openUnconfirmed(question("db"))
	r.run(time.Minute)
	r.receive(r.text("how is it going?"), r.text("[db] and the other thing?"))
	r.expect(q, request.Pending)

	r.run(time.Minute)
	unseen := r.text("hello?")
	r.run(time.Minute)
	r.comeOnline()
	r.run(time.Minute)
	r.receive(unseen)
	r.run(time.Minute)
	r.expect(q, request.Pending)

	r.receive(r.text("[db] the blue one"))
	equal(t, r.expect(q, request.Answered).Answer, "the blue one")
}

func TestCopiesThatMayArriveAreFewAndFarBetween(t *testing.T) {
	r := linked(t)
	r.failSends(signalcli.Result{Type: signalcli.NetworkFailure}) // Signal can be reached all the while.
	r.openUnconfirmed(permission("db"))
	r.run(9 * time.Minute)
	equal(t, len(r.out), 4)
	r.run(2 * time.Hour)
	equal(t, len(r.out), 7)
	r.run(20 * time.Hour)
	equal(t, len(r.out), 12)
}

func TestASilentDaemonIsNotTakenForAHarmlessOutage(t *testing.T) {
	r := linked(t)
	r.offline = true
	r.sending = func(outgoing) error { return signalcli.ErrNoReply }
	r.openUnconfirmed(permission("db"))
	r.run(time.Minute)
	equal(t, len(r.out), 5)
	r.run(4 * time.Hour)
	equal(t, len(r.out), 12)
}

func TestARequestGoesOutEvenIfEveryProbeFails(t *testing.T) {
	r := linked(t)
	r.goOffline()
	q := r.openUnconfirmed(permission("db"))
	r.run(3 * time.Second)
	r.sending, r.checked = nil, len(r.out)
	r.run(20 * time.Second)
	r.expectNotices(q.Code)
}

func TestALongRequestAlsoWaitsForTheNetwork(t *testing.T) {
	r := linked(t)
	r.offline = true
	r.sending = func(outgoing) error { return &signalcli.UploadError{Exception: "SocketException"} }
	q := r.openUnconfirmed(permission("db"))
	r.run(time.Minute)
	r.comeOnline()
	r.run(time.Minute)
	r.expectNotices(q.Code)
}

func TestAnUnconfirmedQuestionStillMakesAReplyAmbiguous(t *testing.T) {
	r := dedicated(t)
	r.failSends(signalcli.Result{Type: signalcli.RateLimitFailure})
	limited := r.openUnconfirmed(question("ops", "here", "there"))
	r.sending = nil
	confirmed := r.open(question("ops", "test", "prod"))
	r.receive(r.text("2"), r.text("[ops] 2"))
	r.expect(confirmed, request.Pending)
	r.expect(limited, request.Pending)
}

func TestARetryThatIsUnderWayShowsNothing(t *testing.T) {
	r := dedicated(t)
	r.goOffline()
	q := r.openUnconfirmed(question("db"))
	fail := r.sending
	r.sending = func(o outgoing) error {
		r.sending = fail
		r.receive(r.text("the old one is fine"))
		return fail(o)
	}
	r.passOutage(10 * time.Second)
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "the old one is fine")
	r.expect(q, request.Pending)
}

func TestAReplyThatPointsConfirmsARequest(t *testing.T) {
	for _, pointing := range []func(*rig, ask.Request) fake.Message{
		func(r *rig, q ask.Request) fake.Message { return r.quote(q, "which table?") },
		func(r *rig, q ask.Request) fake.Message { return r.tap(q, "👍") },
	} {
		r := dedicated(t)
		r.failSends(signalcli.Result{Type: signalcli.RateLimitFailure})
		q := r.openUnconfirmed(permission("db"))
		q.Sent, r.sending = r.out[0].sent, nil
		r.receive(pointing(r, q))
		r.clock.pass(time.Second)
		r.receive(r.text("no"))
		equal(t, r.expect(q, request.Declined).Unconfirmed, false)
	}
}

func TestWordsDoNotGoToAnAgentThatTheOwnerHasNotSeen(t *testing.T) {
	r := dedicated(t)
	r.notify("seen", "Shall I go on?")
	r.goOffline()
	_, err := r.Notify(t.Context(), ask.Notification{Session: "unseen", Text: "done"})
	equal(t, fault.Is(err, fault.Uncertain), true)
	r.run(time.Minute)
	r.receive(r.text("yes go on"))
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "seen"}), "yes go on")
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "unseen"}), "")
}

func TestARequestThatNeverLeftSaysSoWhenItHasExpired(t *testing.T) {
	r := linked(t)
	r.goOffline()
	draft := permission("db")
	draft.Expiry = time.Minute
	q := r.openUnconfirmed(draft)
	r.run(2 * time.Minute)
	r.comeOnline()
	r.run(5 * time.Minute)
	r.expectNotices("expired without an answer. It may never have reached you")
	equal(t, r.expect(q, request.Expired).Unconfirmed, true)
}

func TestTheQueueIsBoundedAndStopsAtARateLimit(t *testing.T) {
	r := linked(t)
	r.goOffline()
	for i := range 201 {
		_, err := r.Notify(t.Context(), ask.Notification{Session: "ci", Text: "done"})
		equal(t, strings.Contains(err.Error(), "Nothing will try again"), i == 200)
	}
	r.comeOnline()
	r.run(5 * time.Second)
	if sent := len(r.out) - r.checked; sent < 1 || sent > 6 {
		t.Errorf("%d were sent in 5 s", sent)
	}
	r.failSends(signalcli.Result{Type: signalcli.RateLimitFailure, RetryAfterSeconds: 600})
	r.checked = len(r.out)
	r.run(9 * time.Minute)
	equal(t, len(r.out)-r.checked, 1)
}

func TestANoticeThatMayHaveArrivedIsSentThreeTimesAtMost(t *testing.T) {
	r := linked(t)
	r.receive(r.tap(r.open(permission("a")), "👍"))
	r.failSends(signalcli.Result{Type: signalcli.RateLimitFailure})
	r.passOutage(time.Hour)
	equal(t, len(r.out)-r.checked, 3)
}

func TestARateLimitedRequestStaysOpenAndWaitsItsTurn(t *testing.T) {
	r := dedicated(t)
	r.failSends(signalcli.Result{Type: signalcli.RateLimitFailure, RetryAfterSeconds: 120})
	q := r.openUnconfirmed(permission("db"))
	equal(t, strings.Contains(r.expect(q, request.Pending).ResendCause.ForOwner, "wait 120 s"), true)
	r.run(110 * time.Second)
	equal(t, len(r.out), 1)

	// The limit may have been on the copy for the account's own devices alone.
	q.Sent = r.out[0].sent
	r.sending = nil
	r.receive(r.tap(q, "👍"))
	r.expect(q, request.Approved)
}

func TestAHeldWriteIsAskedOnceAfterAnOutage(t *testing.T) {
	r := linked(t)
	r.goOffline()
	first, _ := r.Hold(t.Context(), "a", "p", "Send hi")
	r.clock.pass(time.Minute)
	r.comeOnline()
	again, err := r.Hold(t.Context(), "a", "p", "Send hi")
	r.must(err)
	equal(t, again.ID, first.ID)
	r.run(2 * time.Minute)
	r.expectNotices(first.Code + " (possible repeat)")
}

// silentSender is a signal-cli that takes every send and never answers.
type silentSender struct{ ask.Sender }

func (silentSender) Send(ctx context.Context, _ signalcli.To, _ signalcli.Message) (signalcli.Sent, error) {
	<-ctx.Done()
	return signalcli.Sent{}, signalcli.ErrNoReply
}

func TestAskingReturnsWithin50SecondsOfSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := linked(t)
		began := time.Now()
		q, err := ask.New(r.mirror, silentSender{}, r.options).Open(t.Context(), permission("db"))
		equal(t, fault.Is(err, fault.Uncertain), true)
		if took := time.Since(began); took > 50*time.Second {
			t.Errorf("it took %v on the test's own clock", took)
		}
		r.run(time.Minute)
		equal(t, len(r.out), 1)
		equal(t, r.out[0].to, fake.Robin.UUID)
		equal(t, strings.Contains(r.out[0].text, q.Code), true)
	})
}
