package history

// These tests are of an export and live messages that tell of the same things.

import (
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var club = signalcli.Group{ID: strings.TrimPrefix(bookClub, mirror.GroupPrefix), Name: "Book club"}

func aliceAt(sent int64) fake.Message { return fake.From(alice).At(sent) }

// inBothOrders runs a test once with the import first, and once with the live messages first.
// export gives the path of what is imported, and is called before either.
func inBothOrders(t *testing.T, export func(*fixture) string, live []fake.Message, test func(*fixture)) {
	t.Parallel()
	t.Run("import first", func(t *testing.T) {
		f := newFixture(t)
		f.imports(export(f))
		f.receive(live...)
		test(f)
	})
	t.Run("live first", func(t *testing.T) {
		f := newFixture(t)
		path := export(f)
		f.receive(live...)
		f.imports(path)
		test(f)
	})
}

func theSample(*fixture) string { return sample }

func TestLiveMessagesAndTheirExportedCopiesAreOne(t *testing.T) {
	inBothOrders(t, theSample, []fake.Message{
		aliceAt(cabinSent).Text("The cabin is free in March"),
		fake.SentTo(alice).At(cabinSent+1000).Reacting("👍🏽", alice, cabinSent),
		fake.SentTo(alice).At(1741000020000).Quoting(alice, cabinSent, "The cabin is free in March").Text("Let us take it"),
		aliceAt(lampsSent).Text("Bring 2 lamps"),
		aliceAt(lampsSent + 3000).Editing(lampsSent).Text("Bring 3 lamps"),
		aliceAt(1741000040000).Text("door code 4471"),
		fake.From(bo).In(club).At(1741000080000).Text("count me in"),
		fake.NoteToSelf().At(1741000125000).Text("yes"),
		fake.From(fake.Dee).At(1741000130000).Text("三月的读书会改到周五"),
	}, func(f *fixture) {
		f.scrub()
		absent := f.wantSampleState()
		f.equal("earlier versions", len(f.ofAlice(lampsSent).Earlier), 2)
		f.equal("unread", f.chat(alice.UUID).Unread, 0)
		f.wantNotOnDisk(absent...)
	})
}

func TestWhatHappenedAfterTheExportWins(t *testing.T) {
	inBothOrders(t, theSample, []fake.Message{
		fake.SentTo(alice).At(later).Unreacting("👍🏽", alice, cabinSent),
		aliceAt(later + 1).Editing(lampsSent + 6000).Text("Bring 5 lamps"),
	}, func(f *fixture) {
		f.imports(sample)
		f.equal("reactions", len(f.ofAlice(cabinSent).Reactions), 0)
		f.equal("the text", f.ofAlice(lampsSent).Text, "Bring 5 lamps")
	})
}

func TestWhatIsGoneIsNeverWrittenAgain(t *testing.T) {
	originals := []fake.Message{
		aliceAt(cabinSent).Text("The cabin is free in March"), aliceAt(lampsSent).Text("Bring 2 lamps"), aliceAt(directionsSent).Text("Directions"),
	}
	deletes := []fake.Message{aliceAt(later).Deleting(cabinSent), aliceAt(later + 1).Deleting(lampsSent + 6000), aliceAt(later + 2).Deleting(directionsSent)}
	for name, before := range map[string]func(*fixture){
		"only the deletes arrived": func(f *fixture) { f.receive(deletes...) },
		"imported, deleted and scrubbed": func(f *fixture) {
			f.imports(sample)
			f.receive(deletes...)
			f.scrub()
		},
		"expired and scrubbed": func(f *fixture) {
			for _, m := range originals {
				f.receive(m.Expiring(time.Second))
				seen := mirror.Event{Kind: mirror.Seen, Sent: later, Target: mirror.MessageID{Author: alice.UUID, Sent: m.Timestamp()}}
				check(f.t, f.mirror().Apply(f.t.Context(), seen))
			}
			f.scrub()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			before(f)
			f.imports(sample)
			for _, m := range originals {
				got := f.ofAlice(m.Timestamp())
				f.equal("gone, text and reactions", []any{got.Deleted || got.Expired, got.Text, len(got.Reactions)}, []any{true, "", 0})
			}
			f.equal("attachments", f.attachments(), 0)
			f.wantNotOnDisk("cabin is free", "lamps", "Directions", "directions.txt", "👍🏽")
		})
	}
}

func TestTheEditsOfAMessageThatWasDeletedByOneOfThemAreNotWritten(t *testing.T) {
	f := newFixture(t)
	f.receive(aliceAt(lampsSent).Text("Bring 2 lamps"), aliceAt(later).Deleting(lampsSent+6000))
	f.imports(sample)
	f.equal("deleted", f.ofAlice(lampsSent).Deleted, true)
	f.wantNotOnDisk("3 lamps", "4 lamps")
}

func TestDisappearingMessagesAndQuotesOfWhatIsGoneAreLeftOut(t *testing.T) {
	f := newFixture(t)
	quoting := func(sent, text string) string {
		return `"standardMessage":{"text":{"body":"ok"},"quote":{"targetSentTimestamp":"` + sent + `","authorId":"4","text":{"body":"` + text + `"}}}`
	}
	counts := f.imports(f.sampleWith(
		item(1, 4, later, saying("burn this")+`,"expiresInMs":"60000"`),
		item(1, 4, later+1, quoting("1741000200000", "burn this")),
		item(1, 4, later+2, quoting("1741000040000", "door code 4471")),
		item(1, 4, later+3, `"viewOnceMessage":{"attachment":{"pointer":{"fileName":"once.jpg"}}}`),
	))
	f.equal("disappearing", counts.Disappearing, 1)
	f.equal("the quote", f.ofAlice(later+1).Quote, &mirror.Quote{ID: mirror.MessageID{Author: alice.UUID, Sent: later}})
	f.wantNotOnDisk("burn this", "door code 4471", "once.jpg")
}

func TestALiveMessageKeepsItsOwnFile(t *testing.T) {
	f := newFixture(t)
	f.download("live.txt", liveDirections)
	f.receive(withDirections(aliceAt(directionsSent).Text("Directions"), "live.txt"))
	f.equal("files copied, and attachments", []int{f.imports(sample).Files, f.attachments()}, []int{0, 1})
}

func TestTheLiveDirectoryIsNotOverwritten(t *testing.T) {
	f := newFixture(t)
	check(t, f.mirror().Refresh(t.Context(),
		[]mirror.Contact{{ID: alice.UUID, Number: "+15555550177", ProfileName: "Alice Newname", TimerSeconds: 3600}, {ID: fake.Eve.UUID, Number: bo.Number}},
		[]mirror.Group{{ID: bookClub, Name: "Film club", Members: []mirror.Address{{UUID: alice.UUID}}, Left: true, TimerSeconds: 60}}))
	dee := fake.Dee
	dee.Name = "Dee Newname"
	f.receive(fake.From(dee).At(later).Text("hi"))

	f.imports(f.sampleChanged(func(main string) string {
		return strings.Replace(main, `"profileGivenName":"Dee"`, `"e164":"15555550104","profileGivenName":"Dee"`, 1)
	}))
	f.equal("Alice", f.chat(alice.UUID), mirror.Chat{ID: alice.UUID, Name: "Alice Newname", Number: "+15555550177", TimerSeconds: 3600, LastActivity: 1741000065000})
	f.equal("the group", f.chat(bookClub), mirror.Chat{ID: bookClub, Name: "Film club", Group: true, Left: true, TimerSeconds: 60, LastActivity: 1741000100000})
	f.equal("its members", len(testenv.Must(f.reader().Members(t.Context(), bookClub))), 1)
	f.equal("whose Bo's old number is", testenv.Must(f.reader().Person(t.Context(), bo.Number)).ID, fake.Eve.UUID)
	f.equal("names", []string{f.chat(bo.UUID).Name, f.chat(dee.UUID).Name}, []string{bo.Name, "Dee Newname"})
}

func TestANameOutlivesARefreshThatKnowsNone(t *testing.T) {
	f := newFixture(t)
	f.imports(sample)
	check(t, f.mirror().Refresh(t.Context(), []mirror.Contact{{ID: fake.Dee.UUID, Username: "dee.42"}, {ID: alice.UUID, Number: alice.Number}}, nil))
	f.equal("the names", []string{f.chat(fake.Dee.UUID).Name, f.chat(alice.UUID).Name}, []string{"Dee", alice.Name})
}

func TestARemovedContactHasANameAndIsNotListed(t *testing.T) {
	f := newFixture(t)
	f.imports(f.sampleChanged(func(main string) string {
		return strings.Replace(main, `"profileGivenName":"Dee"`, `"visibility":"HIDDEN","profileGivenName":"Dee"`, 1)
	}))
	contacts, _, err := f.reader().Contacts(t.Context(), mirror.ContactQuery{Limit: 10})
	check(t, err)
	f.equal("contacts, and the chat's name", []any{len(contacts), f.chat(fake.Dee.UUID).Name}, []any{2, "Dee"})
}

func TestACutTextIsMarkedUntilAnExportHasAllOfIt(t *testing.T) {
	f := newFixture(t)
	state := func() []any {
		return []any{f.message(bookClub, robin, 1741000090000).IsTextCut(), f.hits(`"LAST LINE"`)}
	}

	f.equal("cut texts", f.imports(f.withoutMedia()).CutTexts, 1)
	f.equal("cut, and hits for its end", state(), []any{true, 0})
	f.imports(sample)
	f.equal("the same, after a whole export", state(), []any{false, 1})
	f.wantSampleState()
}

func TestPeopleWithOnlyANumberAreJoinedToTheirUUID(t *testing.T) {
	f := newFixture(t)
	const pni = "PNI:01010101-0101-0101-0101-010101010101"
	eve := fake.Eve
	path := f.sampleWith(
		`{"recipient":{"id":"20","contact":{"e164":"`+eve.Number[1:]+`","systemGivenName":"Aunt","systemFamilyName":"Eve"}}}`,
		`{"recipient":{"id":"21","contact":{"pni":"AQEBAQEBAQEBAQEBAQEBAQ=="}}}`,
		`{"chat":{"id":"20","recipientId":"20","expirationTimerMs":"5000"}}`,
		`{"chat":{"id":"21","recipientId":"21"}}`,
		item(20, 20, later, saying("from a number")),
		item(21, 21, later, saying("from a PNI")),
	)
	f.imports(path)
	f.equal("the chat", f.chat(eve.Number), mirror.Chat{ID: eve.Number, Name: "Aunt Eve", Number: eve.Number, TimerSeconds: 5, LastActivity: later})
	f.equal("the chat with a PNI", f.view(pni)[0].Text, "from a PNI")

	f.receive(fake.From(eve).At(later).Text("from a number"))
	f.equal("new messages of a second import", f.imports(path).Messages, 0)
	f.equal("messages under the uuid, and hits", []int{len(f.view(eve.UUID)), f.hits(`"from a number"`)}, []int{1, 1})
}

func TestAnImportedMessageDoesNotHideAChangedSafetyNumber(t *testing.T) {
	f := newFixture(t)
	held := `{"account":"` + robin.Number + `","exception":{"message":"x","type":"` + signalcli.UntrustedIdentity + `"},` +
		`"envelope":{"sourceUuid":"` + alice.UUID + `","timestamp":1741000010000}}`
	testenv.Must(f.mirror().Ingest(t.Context(), [][]byte{[]byte(held)}, 0))
	f.imports(sample)
	f.equal("untrusted", len(testenv.Must(f.mirror().Status(t.Context())).Untrusted), 1)
}
