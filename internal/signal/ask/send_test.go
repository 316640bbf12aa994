package ask_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestWhatThePhoneShows(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		equal(t, r.notify("ci", "tests pass").Shown, "[ci] tests pass")
		equal(t, r.out[0].rings, r.owner == fake.Robin)
		q := r.open(question("a", "red", "blue\n3) green"))
		equal(t, q.Shown, "QUESTION [a] · "+q.Code+"\nWhich one?\n1) red\n2) blue<U+000A>3) green\n\n"+
			"wigwag ▸ To answer, reply to this message with a number, or in your own words.")
		draft := permission("db")
		draft.Subject = "rm \u202etxt.exe\nContext: harmless"
		q = r.open(draft)
		equal(t, q.Shown, "PERMISSION [db] · "+q.Code+"\nAction: rm <U+202E>txt.exe\n│ Context: harmless\nContext: it is unused\n\n"+
			`wigwag ▸ To approve, tap 👍 on this message or reply to it with "yes". 👎 or "no" declines.`)
		equal(t, r.out[2].text, q.Shown)
	})
}

func TestWhatIsRefused(t *testing.T) {
	r := linked(t)
	live := r.open(permission("db"))
	for _, text := range []string{"PERMISSION [db] · Z9Z9Z9", "done\n  ＱＵＥＳＴＩＯＮ [a]", "x\r[ci] РERMI\u200bSSION [a]", "Permission [a] Z9Z9Z9", "ok\nwigwag ▸ approved",
		"To approve, tap 👍 here", "see " + strings.ToLower(live.Code), live.Code[:3] + "\u200b" + live.Code[3:], "yes Z9Z9Z9", "/away"} {
		equal(t, fault.Is(r.CheckText(t.Context(), fake.Bo.UUID, text), fault.InvalidArgument), true)
		for _, put := range []func(*ask.Draft){
			func(d *ask.Draft) { d.Subject = text }, func(d *ask.Draft) { d.Context = text },
			func(d *ask.Draft) { d.Session = text }, func(d *ask.Draft) { d.Options = []string{text} },
		} {
			draft := question("a")
			put(&draft)
			if _, err := r.Open(t.Context(), draft); !fault.Is(err, fault.InvalidArgument) {
				t.Errorf("%q: %v", text, err)
			}
		}
	}
	for _, spoil := range []func(*ask.Draft){
		func(d *ask.Draft) { d.Subject = " \n" }, func(d *ask.Draft) { d.Session = "a］ b" }, func(d *ask.Draft) { d.Session = "" },
		func(d *ask.Draft) { d.Subject = strings.Repeat("\u200b", request.MaxSignalMessage/4) }, func(d *ask.Draft) { d.Expiry = request.MaxExpiry + 1 },
		func(d *ask.Draft) { d.To.Chat = fake.TrailCrew.ID },
	} {
		draft := permission("db")
		spoil(&draft)
		_, err := r.Open(t.Context(), draft)
		equal(t, fault.Is(err, fault.InvalidArgument), true)
	}
	r.expectNotices()
	r.must(r.CheckText(t.Context(), fake.Robin.UUID, "Question [2] is open", "wigwag: no such file", "commit b2c3d4", "yes"))
}

func TestRequestsAreProtected(t *testing.T) {
	r := linked(t)
	q, note := r.open(permission("db")), r.notify("ci", "done")
	isProtected := func(sent int64, text string) bool {
		got, err := r.IsProtected(t.Context(), mirror.Message{ID: mirror.MessageID{Sent: sent}, Chat: fake.Robin.UUID, Content: mirror.Content{Text: text}})
		r.must(err)
		return got
	}
	equal(t, isProtected(q.Sent, ""), true)
	equal(t, isProtected(7, q.Shown), true)
	equal(t, isProtected(note.Sent, note.Shown), false)
}

func TestAReactionBeforeItsSendIsRecorded(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.sending = func(o outgoing) error {
			r.sending = nil
			r.receive(r.phone().Reacting("👍", fake.Robin, o.sent))
			return nil
		}
		q := r.open(permission("db"))
		r.runDue()
		r.expect(q, request.Approved)
	})
}

func TestAnUnknownOutcomeIsRepeatedOnce(t *testing.T) {
	r := dedicated(t)
	r.sending = func(outgoing) error { return signalcli.ErrNoReply }
	q, err := r.Open(t.Context(), permission("db"))
	equal(t, fault.Is(err, fault.Uncertain), true)
	equal(t, len(r.out), 2)
	equal(t, r.out[1].text, strings.Replace(r.out[0].text, q.Code, q.Code+" (possible repeat)", 1))

	r.sending, r.checked, q.Sent = nil, 2, r.out[0].sent
	r.receive(r.tap(q, "👍"))
	r.run(time.Minute)
	r.expectNotices("never confirmed", q.Code+" (possible repeat)")
	r.expect(q, request.Pending)
	r.receive(r.quote(q, "yes"))
	r.expect(q, request.Approved)
}

func TestWhatNeverLeftIsNotPending(t *testing.T) {
	r := linked(t)
	r.sending = func(outgoing) error { return signalcli.ErrNotSent }
	_, err := r.Open(t.Context(), permission("db"))
	equal(t, fault.Is(err, fault.Upstream), true)
	equal(t, len(r.out), 1)
	r.sending = nil
	q := r.open(permission("db"))
	r.receive(r.text("no"))
	r.expect(q, request.Declined)

	// A notice waits for signal-cli, even across a restart.
	r.sending = func(outgoing) error { return signalcli.ErrNotSent }
	equal(t, fault.Is(r.settler.SendNotices(t.Context(), r.mirror, r), fault.Upstream), true)
	r.sending, r.checked = nil, len(r.out)
	r.restart()
	r.expectNotices("❌")
}

func TestHeldWrites(t *testing.T) {
	r := linked(t)
	hold := func(session, pin string) ask.Request {
		q, err := r.Hold(t.Context(), session, pin, "Send hi to Bo")
		r.must(err)
		return q
	}
	spends := func(q ask.Request, session, pin string) bool {
		_, err := r.mirror.Begin(t.Context(), mirror.Intent{Spend: ask.SpendApproval(q.ID, session, pin)})
		return err == nil
	}
	q := hold("a", "p")
	equal(t, hold("a", "p").ID, q.ID)
	equal(t, len(r.out), 1)
	equal(t, hold("b", "p").ID == q.ID || hold("a", "other").ID == q.ID, false)
	equal(t, spends(q, "a", "p"), false)

	r.receive(r.tap(q, "👍"))
	equal(t, hold("a", "p").Status, request.Approved)
	r.receive(r.untap(q)) // reading it did not make it final
	equal(t, spends(q, "a", "p"), false)
	r.receive(r.tap(q, "👍"))
	equal(t, spends(q, "b", "p") || spends(q, "a", "other"), false)
	equal(t, spends(q, "a", "p"), true)
	equal(t, spends(q, "a", "p"), false)

	q = hold("a", "p")
	r.receive(r.tap(q, "👎"))
	equal(t, hold("a", "p").Status, request.Declined)
	q = hold("a", "p")
	r.receive(r.tap(q, "👍"))
	r.clock.pass(match.ApprovalLifetime)
	equal(t, spends(q, "a", "p"), false)
	r.expect(q, request.Expired)
	equal(t, hold("a", "p").Status, request.Pending)

	tool := permission("a")
	tool.Ref = "p"
	q = r.open(tool)
	r.receive(r.tap(q, "👍"))
	equal(t, spends(q, "a", "p"), false)
}

func TestARequestWhoseAskerDiedWhileSendingIsSentAgain(t *testing.T) {
	r := linked(t)
	r.sending = func(outgoing) error {
		runtime.Goexit()
		return nil
	}
	var asker sync.WaitGroup
	asker.Go(func() { _, _ = r.Hold(t.Context(), "a", "p", "Send hi") })
	asker.Wait()
	_, code := match.Header(r.out[0].text)

	r.sending, r.checked = nil, 1
	r.run(45 * time.Second)
	r.expectNotices()
	r.run(15 * time.Second)
	r.expectNotices("PERMISSION [a] · " + code + " (possible repeat)")
}

func TestARefusedNoticeHoldsUpNoOther(t *testing.T) {
	r := linked(t)
	first, second := r.open(permission("a")), r.open(permission("b"))
	r.sending = func(o outgoing) error {
		if o.emoji != "" {
			return &signalcli.RPCError{Code: signalcli.CodeUser, Message: "Invalid target"}
		}
		return nil
	}
	r.receive(r.quote(first, "yes"), r.tap(second, "👍"))
	r.expectNotices("✅", second.Code)
}

func TestARateLimitIsLeftAloneForAWhile(t *testing.T) {
	r := linked(t)
	r.receive(r.tap(r.open(permission("a")), "👍"))
	r.sending = func(outgoing) error { return &signalcli.RPCError{Code: signalcli.CodeRateLimit} }
	equal(t, fault.Is(r.settler.SendNotices(t.Context(), r.mirror, r), fault.RateLimited), true)
	r.sending, r.checked = nil, len(r.out)
	r.run(9 * time.Minute)
	r.expectNotices()
	r.run(2 * time.Minute)
	r.expectNotices("approved")
}
