package mirror

import (
	"bytes"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

func TestBadLinesCostNoOtherMessage(t *testing.T) {
	f := newFixture(t, Options{})
	bad := [][]byte{
		textLine(alice, 1, "torn")[:60],
		[]byte(`{"envelope":{"timestamp":"soon"}}`),
		textLine(alice, 2, strings.Repeat("x", MaxLine)),
		textLine(alice, 3, strings.Repeat("x", maxTextSize+1)),
		textLine("", 4, "no sender"),
		textLine("not a uuid", 5, "odd sender"),
		textLine(alice, maxTime, "far future"),
		line(object{"sourceUuid": alice, "timestamp": t0, "editMessage": object{}}),
		line(object{"sourceUuid": alice, "timestamp": t0, "syncMessage": object{"sentMessage": object{"destinationUuid": bo, "timestamp": t0, "message": "not ours"}}}),
	}
	lines := append(bad, []byte("Picked up JAVA_TOOL_OPTIONS"), nil, textLine(bo, 9, "good"))
	for range 2 {
		in, err := f.Ingest(t.Context(), lines, 77)
		f.ok(err)
		f.equal("ingested", in, Ingested{Envelopes: 1, SetAside: len(bad)})
	}
	offset, err := f.Offset(t.Context())
	f.ok(err)
	f.equal("state", []any{offset, f.status().SetAside, len(f.chats()), texts(f.view(bo))}, []any{int64(77), len(bad), 2, []string{"good"}})

	f.equal("kept", f.onDisk("odd sender"), true)
	f.clock = f.clock.Add(problemsKept)
	f.scrub()
	f.equal("after two weeks", []any{f.status().SetAside, f.onDisk("odd sender")}, []any{0, false})
}

func TestFullDiskSavesNeitherRowsNorOffset(t *testing.T) {
	f := newFixture(t, Options{})
	f.ok(f.write(t.Context(), func(b *batch) error { return b.exec(`PRAGMA max_page_count = 1`) }))
	_, err := f.Ingest(t.Context(), [][]byte{textLine(bo, 1, "small"), textLine(bo, 2, strings.Repeat("large ", 20_000))}, 5)
	if err == nil || !strings.Contains(err.Error(), "full") {
		t.Fatal("want a full disk, got", err)
	}
	offset, err := f.Offset(t.Context())
	f.ok(err)
	f.equal("state", []any{offset, f.search("small")}, []any{int64(0), []string(nil)})
}

func TestOtherAccounts(t *testing.T) {
	f := newFixture(t, Options{SharedDaemon: true, Stores: func(chat string) bool { return chat != dee }})
	f.equal("claim", fault.Is(f.Claim(t.Context(), alice, ""), fault.Conflict), true)
	f.ingest(bytes.Replace(textLine(bo, 1, "theirs"), []byte("0100"), []byte("0199"), 1), textLine(bo, 2, "ours"), textLine(dee, 3, "unwanted"))
	f.equal("stored", []any{texts(f.view(bo)), f.onDisk("theirs"), f.onDisk("unwanted")}, []any{[]string{"ours"}, false, false})
}

func TestOnePersonOneChat(t *testing.T) {
	const number, pni = "+15555550104", "PNI:00000000-0000-4000-8000-000000000104"
	shown := said(dee, dee, 5, "now with number")
	shown.From.Number = number
	linked := did(Delivered, "", dee, 9, "", 1)
	linked.From.PNI = pni
	events := []Event{
		said(pni, robin, 1, "by pni"), said(number, robin, 2, "by number"), said(dee, dee, 3, "hidden"), said(number, robin, 4, "twice"),
		said(dee, robin, 4, "twice"), rewrote(dee, robin, 6, 2, "by number, edited"), said(number, number, 7, "only a number"), shown, linked,
	}
	for start := range events {
		f := newFixture(t, Options{})
		for i := range events {
			f.apply(events[(start+i)%len(events)])
		}
		f.equal("chats", f.chats()[:1], []Chat{{ID: dee, Name: number, Number: number, Unread: 3, LastActivity: t0 + 7}})
		f.equal("chat count", len(f.chats()), 2)
		f.equal("messages", texts(f.view(dee)), []string{"by pni", "by number, edited", "hidden", "twice", "now with number", "only a number"})
		found, _, err := f.Search(t.Context(), SearchQuery{Text: "number", Chat: dee, From: dee, Span: Span{Limit: 9}})
		f.ok(err)
		f.equal("search", texts(found), []string{"only a number", "now with number"})
	}
}

func TestHiddenNumberIsShownLater(t *testing.T) {
	const number = "+15555550104"
	from := func(number any, at int64, text string) []byte {
		return line(object{"sourceUuid": dee, "sourceNumber": number, "timestamp": t0 + at, "dataMessage": object{"timestamp": t0 + at, "message": text}})
	}
	f := newFixture(t, Options{})
	f.ingest(from(nil, 1, "hidden"))
	f.ingest(from(number, 2, "shown"))
	f.ingest(from(nil, 3, "hidden again"))
	f.equal("chats", f.chats(), []Chat{{ID: dee, Name: number, Number: number, Unread: 3, LastActivity: t0 + 3}, {ID: robin, Name: NoteToSelf}})
}

func TestGroupIDsAreKeptExactly(t *testing.T) {
	f := newFixture(t, Options{})
	ids := []string{"aB+/cd==", "Ab+/cd==", "aB/+cd==", "aB+/cd="}
	for _, id := range ids {
		f.ingest(line(object{"sourceUuid": bo, "timestamp": t0, "dataMessage": object{"timestamp": t0, "message": "in " + id, "groupInfo": object{"groupId": id}}}))
	}
	for _, id := range ids {
		found, _, err := f.Search(t.Context(), SearchQuery{Text: "in", Chat: GroupPrefix + id, Span: Span{Limit: 9}})
		f.ok(err)
		f.equal(id, [][]string{texts(f.view(GroupPrefix + id)), texts(found)}, [][]string{{"in " + id}, {"in " + id}})
	}
}

func TestNumberPassesToSomebodyElse(t *testing.T) {
	f := newFixture(t, Options{})
	first, second := said(alice, alice, 1, "mine"), said(bo, bo, 2, "mine now")
	first.From.Number, second.From.Number = "+15555550109", "+15555550109"
	f.apply(second, first)
	chats := f.chats()
	f.equal("numbers", []string{chats[0].ID, chats[0].Number, chats[1].ID, chats[1].Number}, []string{bo, "+15555550109", alice, ""})
}

func TestOnlyTheAuthorInTheSameChat(t *testing.T) {
	f := newFixture(t, Options{})
	twin := GroupPrefix + strings.ToLower(crew[len(GroupPrefix):])
	f.apply(said(crew, alice, 1, "stands"), said(alice, robin, 2, "stands too"), said(twin, bo, 3, "another group"),
		rewrote(crew, bo, 4, 1, "forged"), rewrote(twin, alice, 5, 1, "elsewhere"), did(Deleted, alice, alice, 6, alice, 1),
		did(AdminDeleted, twin, bo, 7, alice, 1), did(AdminDeleted, alice, alice, 8, robin, 2), did(Read, "", bo, 9, "", 2))
	f.equal("texts", [][]string{texts(f.view(crew)), texts(f.view(alice)), texts(f.view(twin))}, [][]string{{"stands"}, {"stands too"}, {"another group"}})
	f.equal("a stranger's receipt", f.get(alice, robin, 2).ReadBy, []Person(nil))

	f.apply(did(Deleted, "", bo, 10, "", 20), said(crew, bo, 20, "imported tombstone"), quoting(said(crew, alice, 21, "re"), bo, 20, "imported tombstone"))
	f.equal("tombstone without a chat", []any{f.get(crew, bo, 20).Deleted, f.get(crew, alice, 21).Quote.Shown}, []any{true, ""})
}
