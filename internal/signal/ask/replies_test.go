package ask_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestWhatAgentsSee(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		r.receive(r.from(fake.Bo).Text("too early"))
		a := r.notify("a", "done")
		r.notify("b", "done")
		toBo, err := r.Notify(t.Context(), ask.Notification{To: ask.Recipient{Chat: fake.Bo.Number}, Session: "c", Text: "hi"})
		r.must(err)
		r.receive(r.quote(a, "quoted"), r.text("so [A] tagged"), r.text("plain"), r.text("group").In(fake.TrailCrew), r.from(fake.Eve).Text("[a] stranger"),
			r.from(fake.Bo).Text("bo plain"), r.from(fake.Bo).Text("bo quoted").Quoting(fake.Robin, toBo.Sent, toBo.Shown))
		all, lastWriter, bo := "bo quoted|so [A] tagged|quoted", "", "bo quoted"
		if r.options.Dedicated {
			all, lastWriter, bo = "bo quoted|bo plain|plain|so [A] tagged|quoted", "plain", "bo quoted|bo plain"
		}
		for range 2 { // reading clears nothing
			equal(t, r.visibleReplies(ask.ReplyQuery{}), all)
		}
		equal(t, r.visibleReplies(ask.ReplyQuery{Session: "A"}), "so [A] tagged|quoted")
		equal(t, r.visibleReplies(ask.ReplyQuery{Session: "b"}), lastWriter)
		equal(t, r.visibleReplies(ask.ReplyQuery{From: fake.Bo.UUID}), bo)

		r.options.Filter = mirror.Filter{Only: []string{fake.Bo.UUID}}
		r.restart()
		equal(t, r.visibleReplies(ask.ReplyQuery{}), bo)
		r.options.Filter = mirror.Filter{Exclude: []string{r.owner.UUID}}
		r.restart()
		equal(t, r.visibleReplies(ask.ReplyQuery{}), bo)
		_, err = r.Open(t.Context(), question("a"))
		equal(t, fault.Is(err, fault.Forbidden), true)
	})
}

func TestPagesAndImport(t *testing.T) {
	r := dedicated(t)
	r.receive(r.text("1"), r.text("2"), r.text("3"))
	old := []ask.Reply{{From: ask.Recipient{Number: fake.Alice.Number}, Received: 5, Sent: 4, Body: "[x] old"}}
	r.must(r.Import(t.Context(), old))
	r.must(r.Import(t.Context(), old))
	page, next, err := r.Replies(t.Context(), ask.ReplyQuery{Limit: 2})
	r.must(err)
	equal(t, bodies(page), "3|2")
	equal(t, page[0].From, ask.Recipient{Chat: fake.Alice.UUID, Number: fake.Alice.Number, Owner: true})
	equal(t, r.visibleReplies(ask.ReplyQuery{Cursor: next}), "1")
	equal(t, r.visibleReplies(ask.ReplyQuery{Since: page[1].Received}), "3|2")
	equal(t, r.visibleReplies(ask.ReplyQuery{Session: "x"}), "[x] old")
	after, err := r.RepliesAfter(t.Context(), page[1].ID)
	r.must(err)
	equal(t, bodies(after), "3|[x] old")
	_, _, err = r.Replies(t.Context(), ask.ReplyQuery{Cursor: next + "x"})
	equal(t, fault.Is(err, fault.InvalidArgument), true)
}

func TestAReplyNamesItsRequestAndFiles(t *testing.T) {
	r := dedicated(t)
	q := r.open(question("a"))
	r.receive(r.quote(q, "this").Attaching("plan.pdf", "application/pdf", nil))
	page, _, err := r.Replies(t.Context(), ask.ReplyQuery{})
	r.must(err)
	equal(t, page[0].RequestID+string(page[0].Status)+page[0].Files[0].Name, q.ID+"answeredplan.pdf")
	m, err := r.mirror.Reader(mirror.Filter{}).Message(t.Context(), fake.Alice.UUID, mirror.MessageID{Author: fake.Alice.UUID, Sent: page[0].Sent})
	r.must(err)
	equal(t, len(m.Files), 1)
}

func TestTextLeavesTheDisk(t *testing.T) {
	r := dedicated(t, func(r *rig) { r.keep = 24 * time.Hour })
	onDisk := func(text string) bool {
		r.clock.pass(11 * time.Minute)
		_, err := r.mirror.Scrub(t.Context())
		r.must(err)
		r.must(r.mirror.Close())
		defer r.start()
		files, _ := filepath.Glob(r.path + "*")
		for _, file := range files {
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte(text)) {
				return true
			}
		}
		return false
	}
	p, q := r.open(permission("db")), r.open(question("a", "an-option"))
	regretted := r.quote(p, "regretted-words")
	r.receive(regretted, r.quote(q, "fleeting-words").Expiring(time.Minute), r.text("ordinary-words"), r.from(fake.Eve).Text("strangers-words"))
	equal(t, r.expect(q, request.Answered).Answer, "fleeting-words")
	r.receive(r.phone().Deleting(regretted.Timestamp()), regretted)
	r.clock.pass(time.Minute)
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "ordinary-words")
	equal(t, r.expect(q, request.Answered).Answer, "")
	for text, want := range map[string]bool{"regretted-words": false, "fleeting-words": false, "strangers-words": false, "ordinary-words": true} {
		equal(t, onDisk(text), want)
	}
	r.clock.pass(24 * time.Hour)
	for _, text := range []string{"ordinary-words", "an-option", "drop the table"} {
		equal(t, onDisk(text), false)
	}
}
