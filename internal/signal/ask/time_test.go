package ask_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

func (r *rig) brief() ask.Request {
	draft := permission("db")
	draft.Expiry = time.Minute
	return r.open(draft)
}

func TestExpiry(t *testing.T) {
	r := linked(t)
	lasting := r.open(permission("db"))
	equal(t, lasting.ExpiresAt-lasting.OpenedAt, request.DefaultExpiry.Milliseconds())
	q := r.brief()
	r.run(59 * time.Second)
	r.expect(q, request.Pending)
	r.run(2 * time.Second)
	r.expectNotices("expired")
	// The server's clock decides, not the phone's.
	r.ingest(r.line(r.tap(q, "👍").At(q.Sent+1), r.clock.tick()))
	r.expectNotices("Too late")
	r.expect(q, request.Expired)
}

func TestNothingExpiresBeforeReceivingHasCaughtUp(t *testing.T) {
	for name, away := range map[string]func(*rig){
		"asleep":  func(r *rig) { r.runDue(); r.clock.pass(time.Hour); r.run(time.Minute) },
		"stopped": func(r *rig) { r.clock.pass(time.Hour); r.restart() },
		"offline": func(r *rig) { r.offline = true; r.run(10 * time.Minute); r.offline = false },
		"down": func(r *rig) {
			r.report(func(s *mirror.Receiver) { s.Receiving = false })
			r.run(10 * time.Minute)
			r.restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := linked(t)
			answered, ignored := r.brief(), r.brief()
			yes := r.tap(answered, "👍")
			away(r)
			r.expectNotices()
			r.expect(answered, request.Pending)
			r.receive(yes)
			r.run(2 * time.Minute)
			r.expect(answered, request.Approved)
			r.expect(ignored, request.Expired)
		})
	}
}

func TestABacklogIsAppliedWholeInTheSendersOrder(t *testing.T) {
	r := dedicated(t)
	p, q := r.open(permission("db")), r.open(question("a"))
	yes, undo, first, second := r.tap(p, "👍"), r.untap(p), r.quote(q, "first"), r.quote(q, "second")
	r.clock.pass(time.Minute)
	r.receive(yes, second)
	r.runDue()
	r.expect(p, request.Pending)
	r.restart()
	r.receive(undo, first)
	r.run(2 * time.Second)
	r.expect(p, request.Pending)
	equal(t, r.expect(q, request.Answered).Answer, "first")
}

func TestOneReminderAfterAGap(t *testing.T) {
	r := dedicated(t)
	q := r.open(permission("db"))
	for _, want := range [][]string{{q.Code}, nil} {
		from := r.clock.tick()
		r.clock.pass(time.Minute)
		r.report(func(s *mirror.Receiver) { s.Gap = &mirror.Gap{From: from, To: r.clock.tick()} })
		r.expectNotices(want...)
	}
}

func TestWait(t *testing.T) {
	r := linked(t)
	q := r.open(permission("db"))
	other, err := mirror.Open(t.Context(), r.path, mirror.Options{Now: r.options.Now})
	r.must(err)
	defer other.Close()
	waiter := ask.New(other, nil, r.options)
	wait := func(meanwhile func()) ask.Request {
		done := make(chan ask.Request)
		go func() {
			got, err := waiter.Wait(t.Context(), q.ID, time.Hour)
			if err != nil {
				t.Error(err)
			}
			done <- got
		}()
		meanwhile()
		return <-done
	}
	equal(t, bodies(wait(func() { r.receive(r.quote(q, "which?")) }).Comments), "which?")

	// A comment that was read wakes nobody again, and a cancelled call leaves the request open.
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := waiter.Wait(ctx, q.ID, time.Hour); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	got, err := waiter.Wait(t.Context(), q.ID, time.Millisecond)
	r.must(err)
	equal(t, got.Status, request.Pending)
	r.restart()
	equal(t, wait(func() { r.receive(r.tap(q, "👍")) }).Status, request.Approved)
}

func TestCancel(t *testing.T) {
	r := linked(t)
	q := r.open(permission("db"))
	for range 2 {
		got, err := r.Cancel(t.Context(), q.ID)
		r.must(err)
		equal(t, got.Status, request.Cancelled)
	}
	r.receive(r.tap(q, "👍"))
	r.expectNotices("cancelled", "Too late")
	r.expect(q, request.Cancelled)
}

func TestTheHubHasTheLastWord(t *testing.T) {
	r := linked(t)
	draft := permission("db")
	draft.Origin, draft.Ref = ask.FromHub, "r1"
	q := r.open(draft)
	r.receive(r.tap(q, "👍"))
	equal(t, r.expect(q, request.Approved).Ref, "r1")
	r.expectNotices()
	r.must(r.queue().Conclude(t.Context(), q.ID, relay.Outcome{Status: request.Declined}))
	r.must(r.queue().Conclude(t.Context(), q.ID, relay.Outcome{Status: request.Approved}))
	r.expectNotices("is declined")
	r.expect(q, request.Declined)
}

func TestAnApprovalIsHeldBackWhileABacklogMayRevokeIt(t *testing.T) {
	r := dedicated(t)
	kept, revoked := r.open(permission("a")), r.open(permission("b"))
	held, err := r.Hold(t.Context(), "c", "p", "Send hi")
	r.must(err)
	r.receive(r.tap(kept, "👍"), r.tap(revoked, "👍"), r.tap(held, "👍"))
	undo := r.untap(revoked)
	r.clock.pass(time.Minute)
	r.receive(undo)
	r.visibleReplies(ask.ReplyQuery{})
	r.expect(revoked, request.Pending)
	equal(t, r.mirror.Update(t.Context(), ask.SpendApproval(held.ID, "c", "p")) == nil, false)
	r.run(2 * time.Second)
	r.expect(revoked, request.Pending)
	r.expect(kept, request.Approved)
	r.must(r.mirror.Update(t.Context(), ask.SpendApproval(held.ID, "c", "p")))
}

func TestProbesAreFewAndCannotHoldARequestForEver(t *testing.T) {
	r := linked(t)
	r.offline = true
	q := r.brief()
	r.run(23 * time.Hour)
	r.expect(q, request.Pending)
	r.run(2 * time.Hour)
	r.expect(q, request.Expired)
	if r.probes > 35 {
		t.Errorf("%d probes in a day", r.probes)
	}

	// A message shows that the server is there, whatever the probe says.
	q = r.brief()
	r.run(2 * time.Minute)
	r.receive(r.text("buy milk"))
	r.runDue()
	r.expect(q, request.Expired)
}

func TestExpiriesInQuickSuccessionShareAProbe(t *testing.T) {
	r := linked(t)
	var last ask.Request
	for range 20 {
		last = r.brief()
		r.run(time.Second)
	}
	r.run(2 * time.Minute)
	r.expect(last, request.Expired)
	equal(t, r.probes, 2)
}

func TestAnOutageInTheMiddleOfABacklogLosesNoAnswer(t *testing.T) {
	r := linked(t)
	q := r.brief()
	earlier, yes := r.text("buy milk"), r.tap(q, "👍")
	r.offline = true
	r.run(10 * time.Minute)
	r.receive(earlier)
	r.run(10 * time.Minute)
	r.expect(q, request.Pending)
	r.receive(yes)
	r.run(2 * time.Second)
	r.expect(q, request.Approved)
}
