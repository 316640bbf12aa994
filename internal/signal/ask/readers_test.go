package ask_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// as returns the rig with the service of another caller, until the next restart.
func (r *rig) as(id string, predecessors ...string) *rig {
	r.Service = r.As(ask.Caller{ID: id, Predecessors: predecessors})
	return r
}

// readEveryWay looks at a request through each call that shows it.
func (r *rig) readEveryWay(q ask.Request) {
	r.t.Helper()
	r.visibleReplies(ask.ReplyQuery{})
	r.visibleReplies(ask.ReplyQuery{Session: q.Session})
	_, err := r.RepliesAfter(r.t.Context(), 0)
	r.must(err)
	_, err = r.Read(r.t.Context(), q.ID)
	r.must(err)
}

func TestOnlyTheAskersReadMakesAnOutcomeFinal(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		approved := r.as("asker").open(permission("a"))
		r.receive(r.tap(approved, "👍"))
		r.as("other").readEveryWay(approved)
		equal(t, r.expect(approved, request.Approved).AskedByOther, true)
		r.receive(r.text("no"))
		r.expectNotices("is approved", "another agent had seen it")
		r.as("asker").expect(approved, request.Declined)

		answered := r.open(question("a"))
		answer := r.quote(answered, "staging")
		r.receive(answer)
		r.as("other").readEveryWay(answered)
		r.receive(r.text("production").Editing(answer.Timestamp()))
		equal(t, r.as("asker").expect(answered, request.Answered).Answer, "production")

		expired := r.brief()
		timely := r.tap(expired, "👍")
		r.run(2 * time.Minute)
		r.as("other").expect(expired, request.Expired)
		r.receive(timely)
		r.run(2 * time.Second)
		r.as("asker").expect(expired, request.Approved)
	})
}

func TestTheAskersReadIsFinalByEveryCall(t *testing.T) {
	r := dedicated(t)
	for _, read := range []func(ask.Request){
		func(q ask.Request) { r.expect(q, request.Approved) },
		func(ask.Request) { r.visibleReplies(ask.ReplyQuery{}) },
		func(ask.Request) { r.visibleReplies(ask.ReplyQuery{Session: "a"}) },
		func(q ask.Request) { r.as("restarted", "asker").expect(q, request.Approved) },
	} {
		q := r.as("asker").open(permission("a"))
		r.receive(r.tap(q, "👍"))
		read(q)
		r.receive(r.quote(q, "no"))
		r.expectNotices("is approved", "Too late")
	}
}

func TestAnotherReaderLeavesCommentsUnreadAndCanWait(t *testing.T) {
	r := linked(t)
	q := r.as("asker").open(permission("a"))
	r.receive(r.quote(q, "which table?"))
	r.as("other").readEveryWay(q)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := r.Wait(ctx, q.ID, time.Hour)
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
	equal(t, r.as("asker").expect(q, request.Pending).NewComments, 1)
}

func TestOnlyWhatAPageReturnsIsRead(t *testing.T) {
	r := dedicated(t)
	p, q := r.open(permission("a")), r.open(question("a"))
	answer := r.quote(q, "staging")
	r.receive(r.tap(p, "👍"), answer, r.quote(q, "by the way"))
	equal(t, r.visibleReplies(ask.ReplyQuery{Fit: func([]ask.Reply) int { return 1 }}), "by the way")
	r.receive(r.untap(p), r.text("production").Editing(answer.Timestamp()))
	r.expect(p, request.Pending)
	equal(t, r.expect(q, request.Answered).Answer, "production")
}

func TestByDefaultACallerSeesItsOwnRepliesAndNobodys(t *testing.T) {
	r := dedicated(t)
	r.receive(r.text("anyone?"))
	chosen := r.as("one").notify("build", "done")
	asked := r.as("two").open(question("Build"))
	r.notify("docs", "done")
	toOne, urgent := r.quote(chosen, "to build"), r.text("[urgent] stop")
	r.receive(toOne, r.quote(asked, "to the asker"), r.text("to the last"), urgent, r.text("[urgent] stop now").Editing(urgent.Timestamp()),
		r.text("and more").Quoting(fake.Alice, toOne.Timestamp(), "to build"), r.text("to a stranger").Quoting(fake.Robin, 5, "[elsewhere] done"))
	const nobodys = "[urgent] stop now|[urgent] stop|"
	equal(t, r.as("one").visibleReplies(ask.ReplyQuery{}), "and more|"+nobodys+"to build|anyone?")
	equal(t, r.as("restarted", "one").visibleReplies(ask.ReplyQuery{}), "and more|"+nobodys+"to build|anyone?")
	equal(t, r.as("three").visibleReplies(ask.ReplyQuery{}), nobodys+"anyone?")
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "docs"}), "to the last")
}

func TestWhatTheOwnerWritesToTheHubIsNoReply(t *testing.T) {
	r := dedicated(t)
	r.attachHub()
	r.receive(r.text("@Scout secret"), r.text("a secret follow-up"))
	r.notify("local", "done")
	r.receive(r.text("for local"))

	r.must(relay.NewSender(r.Service).Send(t.Context(), ask.HubMessage{From: relay.Location{Chat: "c1"}, Text: "[@Scout] hello"}))
	relayed := ask.Request{Receipt: ask.Receipt{Sent: r.out[len(r.out)-1].sent}}
	bare, addressed := r.text("secret"), r.text("#ops secret")
	r.receive(bare, addressed, r.quote(relayed, "secret"), r.tap(relayed, "🤫"))

	// Edits and quotes go where their original went, whoever has written since.
	r.notify("local", "done again")
	r.receive(r.text("secret edit").Editing(bare.Timestamp()), r.text("#ops secret edit").Editing(addressed.Timestamp()),
		r.text("secret too").Quoting(fake.Alice, bare.Timestamp(), "secret"))
	r.receive(r.text("[local] for local again"))
	for _, query := range []ask.ReplyQuery{{}, {Session: "local"}} {
		equal(t, r.visibleReplies(query), "[local] for local again|for local")
	}
	file, err := r.RepliesAfter(t.Context(), 0)
	r.must(err)
	equal(t, bodies(file), "for local|[local] for local again")
}

func TestMessagesThatNoLocalAgentSeesAreNotLeftToOne(t *testing.T) {
	r := dedicated(t)
	r.attachHub()
	r.notify("local", "done")
	r.receive(r.text("thanks"), r.text("@Scuot deploy"), r.text("to staging"))
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "thanks")
	for _, leftToLocal := range []bool{true, false, false} {
		message, _, err := r.queue().Next(t.Context())
		r.must(err)
		active, err := r.queue().Activity(t.Context(), message)
		r.must(err)
		equal(t, active.LocalAgentReads, leftToLocal)
		r.must(r.queue().Discard(t.Context(), message))
	}
}

func TestAnIdiomIsAComment(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(permission("a"))
		r.receive(r.quote(q, "No problem, go ahead"), r.text("no worries"), r.text("[a] no pasa nada"))
		r.expect(q, request.Pending)
		r.receive(r.tap(q, "👍"), r.text("No rush"), r.quote(q, "No rush"))
		r.expect(q, request.Approved)

		for _, refusal := range []string{"No, wait", "no problem, but don't deploy"} {
			q = r.open(permission("a"))
			r.receive(r.tap(q, "👍"), r.quote(q, refusal))
			r.expect(q, request.Declined)
		}
	})
}

func TestARequestWithNoRecordedAskerIsListedOnlyForItsSession(t *testing.T) {
	r := dedicated(t)
	q := r.as("").open(permission("run-shop"))
	r.receive(r.tap(q, "👍"))
	equal(t, r.as("other").visibleReplies(ask.ReplyQuery{}), "")
	r.receive(r.quote(q, "no"))

	r.Service = r.As(ask.Caller{ID: "shop", Session: "run-shop"})
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "no|👍")
	r.expect(q, request.Declined)
}
