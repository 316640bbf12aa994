package ask_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// as returns the rig with the desk of another caller, until the next restart.
func (r *rig) as(id string, predecessors ...string) *rig {
	r.Desk = r.As(ask.Caller{ID: id, Predecessors: predecessors})
	return r
}

// readEveryWay looks at a request through each door that shows it.
func (r *rig) readEveryWay(q ask.Request) {
	r.t.Helper()
	r.seen(ask.ReplyQuery{})
	r.seen(ask.ReplyQuery{Session: q.Session})
	_, err := r.RepliesAfter(r.t.Context(), 0)
	r.must(err)
	_, err = r.Read(r.t.Context(), q.ID)
	r.must(err)
}

func TestOnlyTheAskersReadMakesAnOutcomeFinal(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		approved := r.as("asker").open(permission("a"))
		r.hear(r.tap(approved, "👍"))
		r.as("other").readEveryWay(approved)
		equal(t, r.expect(approved, request.Approved).AskedByOther, true)
		r.hear(r.text("no"))
		r.told("is approved", "another agent had seen it")
		r.as("asker").expect(approved, request.Declined)

		answered := r.open(question("a"))
		answer := r.quote(answered, "staging")
		r.hear(answer)
		r.as("other").readEveryWay(answered)
		r.hear(r.text("production").Editing(answer.Timestamp()))
		equal(t, r.as("asker").expect(answered, request.Answered).Answer, "production")

		expired := r.brief()
		timely := r.tap(expired, "👍")
		r.run(2 * time.Minute)
		r.as("other").expect(expired, request.Expired)
		r.hear(timely)
		r.run(2 * time.Second)
		r.as("asker").expect(expired, request.Approved)
	})
}

func TestTheAskersReadIsFinalThroughEveryDoor(t *testing.T) {
	r := dedicated(t)
	for _, read := range []func(ask.Request){
		func(q ask.Request) { r.expect(q, request.Approved) },
		func(ask.Request) { r.seen(ask.ReplyQuery{}) },
		func(ask.Request) { r.seen(ask.ReplyQuery{Session: "a"}) },
		func(q ask.Request) { r.as("restarted", "asker").expect(q, request.Approved) },
	} {
		q := r.as("asker").open(permission("a"))
		r.hear(r.tap(q, "👍"))
		read(q)
		r.hear(r.quote(q, "no"))
		r.told("is approved", "Too late")
	}
}

func TestAnotherReaderLeavesCommentsUnreadAndCanWait(t *testing.T) {
	r := linked(t)
	q := r.as("asker").open(permission("a"))
	r.hear(r.quote(q, "which table?"))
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
	r.hear(r.tap(p, "👍"), answer, r.quote(q, "by the way"))
	equal(t, r.seen(ask.ReplyQuery{Fit: func([]ask.Reply) int { return 1 }}), "by the way")
	r.hear(r.untap(p), r.text("production").Editing(answer.Timestamp()))
	r.expect(p, request.Pending)
	equal(t, r.expect(q, request.Answered).Answer, "production")
}

func TestByDefaultACallerSeesItsOwnRepliesAndNobodys(t *testing.T) {
	r := dedicated(t)
	r.hear(r.text("anyone?"))
	chosen := r.as("one").notify("build", "done")
	asked := r.as("two").open(question("Build"))
	r.notify("docs", "done")
	toOne, urgent := r.quote(chosen, "to build"), r.text("[urgent] stop")
	r.hear(toOne, r.quote(asked, "to the asker"), r.text("to the last"), urgent, r.text("[urgent] stop now").Editing(urgent.Timestamp()),
		r.text("and more").Quoting(fake.Alice, toOne.Timestamp(), "to build"), r.text("to a stranger").Quoting(fake.Robin, 5, "[elsewhere] done"))
	const nobodys = "[urgent] stop now|[urgent] stop|"
	equal(t, r.as("one").seen(ask.ReplyQuery{}), "and more|"+nobodys+"to build|anyone?")
	equal(t, r.as("restarted", "one").seen(ask.ReplyQuery{}), "and more|"+nobodys+"to build|anyone?")
	equal(t, r.as("three").seen(ask.ReplyQuery{}), nobodys+"anyone?")
	equal(t, r.seen(ask.ReplyQuery{Session: "docs"}), "to the last")
}

func TestWhatTheOwnerWritesToTheHubIsNoReply(t *testing.T) {
	r := dedicated(t)
	_, err := r.Attach(t.Context(), "owner")
	r.must(err)
	r.hear(r.text("@Scout secret"), r.text("a secret follow-up"))
	r.notify("local", "done")
	r.hear(r.text("for local"))

	r.must(r.Relay(t.Context(), ask.Relay{From: ask.Place{Chat: "c1"}, Text: "[@Scout] hello"}))
	relayed := ask.Request{Receipt: ask.Receipt{Sent: r.out[len(r.out)-1].sent}}
	bare, addressed := r.text("secret"), r.text("#ops secret")
	r.hear(bare, addressed, r.quote(relayed, "secret"), r.tap(relayed, "🤫"))

	// Edits and quotes go where their original went, whoever has written since.
	r.notify("local", "done again")
	r.hear(r.text("secret edit").Editing(bare.Timestamp()), r.text("#ops secret edit").Editing(addressed.Timestamp()),
		r.text("secret too").Quoting(fake.Alice, bare.Timestamp(), "secret"))
	r.hear(r.text("[local] for local again"))
	for _, query := range []ask.ReplyQuery{{}, {Session: "local"}} {
		equal(t, r.seen(query), "[local] for local again|for local")
	}
	file, err := r.RepliesAfter(t.Context(), 0)
	r.must(err)
	equal(t, bodies(file), "for local|[local] for local again")
}

func TestWordsThatNoLocalAgentSeesAreNotLeftToOne(t *testing.T) {
	r := dedicated(t)
	_, err := r.Attach(t.Context(), "owner")
	r.must(err)
	r.notify("local", "done")
	r.hear(r.text("thanks"), r.text("@Scuot deploy"), r.text("to staging"))
	equal(t, r.seen(ask.ReplyQuery{}), "thanks")
	for _, leftToLocal := range []bool{true, false, false} {
		words, err := r.NextWords(t.Context())
		r.must(err)
		active, err := r.Active(t.Context(), words)
		r.must(err)
		equal(t, active.SeenLocally, leftToLocal)
		r.must(r.Dispose(t.Context(), words, "", ""))
	}
}

func TestAnIdiomIsAComment(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(permission("a"))
		r.hear(r.quote(q, "No problem, go ahead"), r.text("no worries"), r.text("[a] no pasa nada"))
		r.expect(q, request.Pending)
		r.hear(r.tap(q, "👍"), r.text("No rush"), r.quote(q, "No rush"))
		r.expect(q, request.Approved)

		for _, refusal := range []string{"No, wait", "no problem, but don't deploy"} {
			q = r.open(permission("a"))
			r.hear(r.tap(q, "👍"), r.quote(q, refusal))
			r.expect(q, request.Declined)
		}
	})
}

func TestARequestWithNoRecordedAskerIsListedOnlyForItsSession(t *testing.T) {
	r := dedicated(t)
	q := r.as("").open(permission("run-shop"))
	r.hear(r.tap(q, "👍"))
	equal(t, r.as("other").seen(ask.ReplyQuery{}), "")
	r.hear(r.quote(q, "no"))

	r.Desk = r.As(ask.Caller{ID: "shop", Session: "run-shop"})
	equal(t, r.seen(ask.ReplyQuery{}), "no|👍")
	r.expect(q, request.Declined)
}
