package mirror

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

type expectedMessage struct {
	Author                              string
	Timestamp                           int64
	FromSelf, Deleted, ViewOnce, Pinned bool
	Text, Kind                          string
	Reactions                           map[string]string
	EditTimestamps                      []int64
	Attachments                         []string
	ExpiresInSeconds                    int
	Quote                               *expectedQuote
	Mentions                            []expectedMention
	Poll                                *expectedPoll
}

type expectedQuote struct {
	Author    string
	Timestamp int64
}

type expectedMention struct {
	UUID          string
	Start, Length int
}

type expectedPoll struct {
	Question              string
	AllowMultiple, Closed bool
	Options               []string
	Votes                 map[string][]int
}

type expectedState struct {
	MessageCount, Exceptions int
	TextThatMustNotBeShown   []string
	People                   map[string]struct{ Number string }
	Chats                    []struct {
		ID, Type, Name   string
		ExpiresInSeconds int
		Messages         []expectedMessage
	}
}

func asExpected(m Message) expectedMessage {
	e := expectedMessage{Author: m.ID.Author, Timestamp: m.ID.Sent, FromSelf: m.From.Self, Deleted: m.Deleted, ViewOnce: m.ViewOnce,
		Pinned: m.Pinned, Text: m.Text, Kind: m.Unsupported, ExpiresInSeconds: m.TimerSeconds, Reactions: map[string]string{}}
	for kind, is := range map[string]bool{"sticker": m.Sticker, "contacts": m.Cards != nil, "storyContext": m.StoryReply} {
		if is {
			e.Kind = kind
		}
	}
	for _, r := range m.Reactions {
		e.Reactions[r.From.ID] = r.Emoji
	}
	if m.EditedAt != 0 {
		for _, v := range append(m.Earlier[1:], Version{Sent: m.EditedAt}) {
			e.EditTimestamps = append(e.EditTimestamps, v.Sent)
		}
	}
	for _, file := range m.Files {
		e.Attachments = append(e.Attachments, file.ID)
	}
	for _, mention := range m.Mentions {
		e.Mentions = append(e.Mentions, expectedMention{mention.Person, mention.Start, mention.Length})
	}
	if m.Quote != nil {
		e.Quote = &expectedQuote{m.Quote.ID.Author, m.Quote.ID.Sent}
	}
	if p := m.Poll; p != nil {
		e.Poll = &expectedPoll{p.Question, p.Multiple, p.Closed, p.Options, map[string][]int{}}
		for _, vote := range p.Votes {
			e.Poll.Votes[vote.From.ID] = vote.Options
		}
	}
	return e
}

func (f *fixture) matchExpected(want expectedState) {
	chats, count := f.chats(), 0
	f.equal("chats", len(chats), len(want.Chats))
	for _, w := range want.Chats {
		if w.Type == "group" {
			w.ID = GroupPrefix + w.ID
		}
		chat, err := f.Chat(f.t.Context(), w.ID)
		f.ok(err)
		f.equal("timer of "+w.Name, chat.TimerSeconds, w.ExpiresInSeconds)
		// Until a refresh, a number outranks the name that a sender gives.
		if number := want.People[w.ID].Number; w.Type == "direct" && number != "" {
			w.Name = number
		}
		f.equal("name", chat.Name, w.Name)
		messages := slices.DeleteFunc(f.view(w.ID), func(m Message) bool { return m.TimerChange })
		f.equal("messages in "+w.Name, len(messages), len(w.Messages))
		for i, m := range w.Messages {
			if m.ViewOnce {
				m.Attachments = nil
			}
			f.equal("message in "+w.Name, jsonOf(asExpected(messages[i])), jsonOf(m))
		}
		count += len(messages)
	}
	f.equal("message count", count, want.MessageCount)
	for _, text := range want.TextThatMustNotBeShown {
		f.equal("search for "+text, f.search(`"`+text+`"`), []string(nil))
	}
	status := f.status()
	f.equal("exceptions but the harmless duplicate", status.Exceptions, want.Exceptions-1)
	f.equal("set aside", status.SetAside, 0)
	f.equal("untrusted", status.Untrusted, []Person{{ID: eve, Name: "+15555550105"}})
}

// everything is all that can be read of the chats.
func (f *fixture) everything() string {
	var dump strings.Builder
	for _, chat := range f.chats() {
		fmt.Fprintln(&dump, jsonOf(chat), jsonOf(f.view(chat.ID)))
	}
	return dump.String()
}

func TestRecordingInAnyOrder(t *testing.T) {
	testenv.Slow(t)
	var want expectedState
	if err := json.Unmarshal(signalclitest.ExpectedState(), &want); err != nil {
		t.Fatal("cannot read the expected state", err)
	}
	inOrder := newFixture(t, Options{})
	inOrder.ingest(signalclitest.RecordedEnvelopes()...)
	inOrder.matchExpected(want)

	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random, lines := newFixture(t, Options{}), rand.New(rand.NewPCG(seed, 1)), signalclitest.RecordedEnvelopes()
			for range 60 {
				lines = append(lines, lines[random.IntN(len(lines))])
			}
			random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			for some := range slices.Chunk(lines, 1+random.IntN(40)) {
				if f.ingest(some...); random.IntN(4) == 0 {
					f.scrub()
				}
			}
			f.matchExpected(want)
			f.equal("against the recorded order", f.everything(), inOrder.everything())

			f.clock = f.clock.Add(time.Hour)
			f.scrub()
			for _, text := range want.TextThatMustNotBeShown {
				f.equal(text+" on disk", f.onDisk(text), false)
			}
		})
	}
}

func TestRecordingDetails(t *testing.T) {
	f := newFixture(t, Options{})
	in := f.ingest(signalclitest.RecordedEnvelopes()...)
	f.equal("ingested", in, Ingested{Envelopes: 88, Untrusted: []string{eve}, Stale: true})
	f.ok(f.Refresh(t.Context(), []Contact{{ID: alice, Name: "Alice Marsh"}}, nil))
	f.equal("stale", f.status().Stale, false)

	f.equal("mentions after emoji", f.get(crew, alice, 150000).Shown, "🎉👩‍👩‍👧 @me and @Dee are driving")
	own, reader := f.get(alice, robin, 20000), []Person{{ID: alice, Name: "Alice Marsh"}}
	f.equal("receipts", [][]Person{own.DeliveredTo, own.ReadBy}, [][]Person{reader, reader})
	f.equal("earlier", own.Earlier, []Version{{Sent: t0 + 20000, Shown: "Yes, 9am at the trailhead"}})
	f.equal("quote", own.Quote.Shown, "Morning! Still on for Saturday?")
	f.equal("preview", f.get(alice, alice, 60000).Previews, []Preview{{"https://example.org/weather", "Weekend weather", "Dry and mild"}})
	f.equal("card", f.get(bo, bo, 92000).Cards, []Card{{Name: "Ranger Station", Organization: "Parks Office", Phones: []string{"+15555550142"}}})
	f.equal("admin delete", f.get(crew, bo, 210000).DeletedByAdmin, true)
	f.equal("timer row", f.get(bo, bo, 80000).TimerSeconds, 3600)
	chat, err := f.Chat(t.Context(), alice)
	f.ok(err)
	f.equal("unread, without the read and the deleted", chat.Unread, 4)
	f.equal("caption", f.search("NORTH loop map.jpg"), []string{"The map"})

	f.ingest(textLine(eve, 264000, "held back"))
	f.equal("untrusted once the message came", f.status().Untrusted, []Person(nil))
}
