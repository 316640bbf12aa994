package mirror

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func timed(e Event, seconds int) Event {
	e.TimerSeconds = seconds
	return e
}

func TestScrubLeavesTextInNoFile(t *testing.T) {
	f := newFixture(t, Options{})
	// Letters that nothing else has, so that even two of them in the index would show.
	secrets := []string{"ჟღ", "ⴰⴱ", "ᚠᚢ", "ᏣᎳ", "ሀሁ", "ᐊᐃ", "ᓀᓂ", "ᕿᖁ"}
	var filler []Event
	for i := range int64(600) {
		filler = append(filler, said(crew, bo, i*2+1, fmt.Sprint("ordinary talk number ", i)))
	}
	deleted := said(crew, alice, 100, "first "+secrets[0])
	deleted.Content.Files = []File{f.download("a.jpg", secrets[1]), f.download("shared.jpg", "still needed"), {ID: "../wigwag.db"}}
	sharing := said(alice, alice, 1, "same file")
	sharing.Content.Files = []File{{ID: "shared.jpg"}}
	once := said(bo, bo, 2, "")
	once.ViewOnce, once.Content.Files = true, []File{f.download("once.jpg", secrets[2])}
	f.apply(filler[:300]...)
	f.apply(deleted, sharing, once, timed(said(bo, robin, 270000, secrets[3]), 60),
		quoting(said(crew, bo, 400, "agreed"), alice, 100, secrets[0]), quoting(said(bo, bo, 271000, "noted"), robin, 270000, secrets[3]),
		rewrote(crew, dee, 12, 10, secrets[5]), rewrote(crew, dee, 14, 12, secrets[6]))
	f.apply(append(filler[300:], rewrote(crew, alice, 102, 100, "second "+secrets[4]))...)
	f.ingest(fmt.Appendf(nil, `{"envelope":{"timestamp":%d,"dataMessage":{"message":"%s`, t0+20, secrets[7]))
	for _, secret := range secrets {
		f.equal(secret+" before", f.onDisk(secret), true)
	}

	f.apply(did(Deleted, crew, alice, 104, "", 102), did(Deleted, crew, dee, 16, "", 10), did(Deleted, crew, dee, 22, "", 20))
	f.clock = f.clock.Add(time.Minute)
	f.equal("quotes before the scrub", []string{f.get(crew, bo, 400).Quote.Shown, f.get(bo, bo, 271000).Quote.Shown}, []string{"", ""})
	f.equal("removed", f.scrub().Removed, true)
	for _, secret := range secrets {
		f.equal(secret+" after", f.onDisk(secret), false)
	}
	f.equal("a file that another message has", f.onDisk("still needed"), true)
	f.equal("removed by an idle scrub", f.scrub().Removed, false)
	f.equal("the rest", f.search(`"talk number 599"`), []string{"ordinary talk number 599"})
	_, err := os.Stat(filepath.Join(f.dir, "wigwag.db"))
	f.ok(err)

	f.download("a.jpg", secrets[1])
	f.apply(deleted, rewrote(crew, alice, 106, 102, secrets[4]), quoting(said(crew, bo, 402, "late"), alice, 106, secrets[4]))
	again := f.scrub()
	f.equal("a repeat is in the spool, and the vacuum waits", again, Scrubbed{true, f.clock.Add(vacuumPause)})
	f.clock = again.Next
	f.scrub()
	for _, secret := range secrets {
		f.equal(secret+" after late arrivals", f.onDisk(secret), false)
	}
	f.ok(f.write(t.Context(), func(b *batch) error { return b.exec(`INSERT INTO search (search) VALUES ('integrity-check')`) }))
}

// With this many words, some of them start a page of the index, which keeps a key for each page.
func TestScrubLeavesNoWordInTheIndex(t *testing.T) {
	testenv.Slow(t)
	f, random := newFixture(t, Options{}), rand.New(rand.NewPCG(1, 3))
	letter := func() rune { return 'a' + random.Int32N(26) }
	var messages, deletes []Event
	var secrets []string
	used := map[string]bool{}
	for i := range int64(200) {
		var words []string
		for len(words) < 20 {
			if word := string([]rune{letter(), letter(), letter(), letter(), letter()}); !used[word] {
				words, used[word] = append(words, word), true
			}
		}
		messages = append(messages, said(bo, bo, i, strings.Join(words, " ")))
		if i%2 == 0 {
			secrets, deletes = append(secrets, words...), append(deletes, did(Deleted, bo, bo, 1000+i, "", i))
		}
	}
	for some := range slices.Chunk(messages, 20) {
		f.apply(some...)
	}
	// The second round meets an index that the first has left in one piece.
	for round := range 2 {
		f.apply(deletes[round*50:][:50]...)
		f.scrub()
		f.equal("on disk", f.wordsOnDisk(secrets[round*1000:][:1000]...), []string(nil))
		f.clock = f.clock.Add(vacuumPause)
	}
	f.equal("the rest", f.search(messages[199].Content.Text), []string{messages[199].Content.Text})
}

func TestTimerStartsWhenRead(t *testing.T) {
	f := newFixture(t, Options{})
	f.apply(timed(said(bo, bo, 1000, "blue pot"), 600))
	f.clock = f.clock.Add(time.Hour)
	f.equal("unread", f.search("pot"), []string{"blue pot"})
	now := f.clock.UnixMilli() - t0
	f.apply(did(Seen, "", robin, now+5, bo, 1000), did(Seen, "", robin, now, bo, 1000), did(Seen, "", robin, now+9, bo, 1000))
	due := f.clock.Add(10 * time.Minute)
	f.equal("scrub", f.scrub(), Scrubbed{Next: due})
	f.clock = due.Add(-time.Millisecond)
	f.equal("just before", f.get(bo, bo, 1000).Shown, "blue pot")
	f.clock = due
	m := f.get(bo, bo, 1000)
	f.equal("expired", []any{m.Expired, m.Content, f.search("pot")}, []any{true, Content{}, []string(nil)})
}

func TestKeepExpiredKeepsTextAlone(t *testing.T) {
	f := newFixture(t, Options{KeepExpired: true})
	e := timed(said(bo, robin, 1000, "blue pot"), 1)
	e.Content.Files = []File{f.download("a.jpg", "picture")}
	f.apply(e)
	f.equal("next", f.scrub().Next, f.clock.Add(scrubIdle))
	f.equal("kept", []any{f.get(bo, robin, 1000).Expired, f.search("pot"), f.onDisk("picture")}, []any{true, []string{"blue pot"}, false})
	f.apply(did(Deleted, bo, robin, 2000, "", 1000))
	f.scrub()
	f.equal("once deleted", f.onDisk("blue pot"), false)
}

func TestRetention(t *testing.T) {
	f := newFixture(t, Options{Retention: 30 * time.Minute})
	f.apply(said(bo, bo, 1, "old news"))
	due := f.scrub().Next
	f.equal("next", due, f.clock.Add(30*time.Minute))
	f.clock = due
	f.apply(said(bo, bo, 2, "fresh"))
	f.equal("removed", f.scrub().Removed, true)
	f.equal("left", []any{texts(f.view(bo)), f.chats()[0].Unread, f.onDisk("old news")}, []any{[]string{"fresh"}, 1, false})
}
