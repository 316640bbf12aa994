package ask_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// takeForDesk takes what waits for the sessions "apples" and "pears", and gives each as "session: text".
func (r *rig) takeForDesk() string {
	r.t.Helper()
	sessions := []string{"apples", "pears"}
	waiting, err := store.Read(context.Background(), r.mirror).DeskReplies(sessions, 0, 1)
	r.must(err)
	if len(waiting) == 0 {
		return ""
	}
	replies, err := r.DeskReplies(r.t.Context(), sessions)
	r.must(err)
	var texts, ids []string
	for _, reply := range replies {
		texts, ids = append(texts, reply.Session+": "+reply.Text), append(ids, reply.ID)
	}
	r.must(r.TakeDeskReplies(r.t.Context(), ids))
	return strings.Join(texts, "|")
}

func TestAReplyGoesToItsOwnDeskSession(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		tool := r.notify("a-tool", "Done.")
		r.Service = r.ForDesk()
		apples, pears := r.notify("apples", "Done."), r.notify("pears", "Done.")
		r.receive(r.quote(apples, "yes"), r.text("[Pears] - go on"), r.quote(tool, "not for a desk"), r.tap(pears, "👍"))
		equal(t, r.takeForDesk(), "apples: yes|pears: - go on")
		r.expectNotices("📨", "📨")

		r.receive(r.quote(pears, "left waiting"))
		r.expectNotices()
		r.run(time.Minute)
		r.expectNotices(work.NobodyListens("pears"))
		r.restart()
		equal(t, r.takeForDesk(), "pears: left waiting")
		equal(t, r.takeForDesk(), "")
	})
}

func TestNoTurnStartsOnAGuessOrFromAnotherDevice(t *testing.T) {
	r := dedicated(t)
	r.Service = r.ForDesk()
	apples := r.notify("apples", "Done.")
	r.receive(r.quote(apples, "from the laptop").Device(2), r.from(fake.Bo).Text("[apples] from somebody else"))
	r.expectNotices("write that on your phone")

	// What reads as an answer is never a message, and neither is a comment on a hook's request.
	asked := r.open(permission("apples"))
	r.receive(r.text("yes"), r.text("[apples] yes"), r.quote(asked, "which table?"))
	equal(t, r.takeForDesk(), "")
	r.receive(r.quote(asked, "no, keep it"), r.text("the only session"))
	equal(t, r.takeForDesk(), "apples: the only session")

	r.runDue()
	r.notify("pears", "Done.")
	r.receive(r.text("for whom?"))
	r.expectNotices(work.WhichSession)
	equal(t, r.takeForDesk(), "")
}

func TestAWaitingReplyFollowsItsEditAndItsDeletion(t *testing.T) {
	r := linked(t)
	r.Service = r.ForDesk()
	apples := r.notify("apples", "Done.")
	edited, deleted := r.quote(apples, "delete prod"), r.quote(apples, "never mind")
	r.receive(edited, deleted, r.text("delete staging").Editing(edited.Timestamp()), r.phone().Deleting(deleted.Timestamp()))
	equal(t, r.takeForDesk(), "apples: delete staging")
	r.receive(r.text("delete nothing").Editing(edited.Timestamp()))
	r.expectNotices("📨", "An edit does not reach [apples]")
	equal(t, r.takeForDesk(), "")
}

func TestWordsOnARunnersRequestAreItsNextMessage(t *testing.T) {
	r := linked(t)
	r.Service = r.ForDesk()
	draft := permission("apples")
	draft.TakesCommands = true
	asked := r.open(draft)
	r.receive(r.quote(asked, "/stop"), r.quote(asked, "no, use staging"))
	r.expect(asked, request.Declined)
	equal(t, r.takeForDesk(), "apples: /stop|apples: no, use staging")

	ofRunner, ofHook := r.open(draft), r.open(permission("apples"))
	r.must(r.ResetDesk(t.Context(), "apples"))
	r.expect(ofRunner, request.Cancelled)
	r.expect(ofHook, request.Pending)
}
