package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// The fixture fails every call that returns more than a page, so these tests check what else must hold.

// readWhole joins the parts of a message, by field.
func (f *fixture) readWhole(chat, id string) map[string]string {
	f.t.Helper()
	fields := map[string]string{}
	cursor := ""
	for range 100 {
		var got struct {
			Part struct{ Field, Text string }
			Next string
		}
		answer := f.call("chat_read", `{"method":"message","chat":%q,"id":%q,"cursor":%q}`, chat, id, cursor).has(`{"part":{}}`)
		f.ok(json.Unmarshal([]byte(answer.json), &got))
		fields[got.Part.Field] += got.Part.Text
		if got.Next == "" {
			return fields
		}
		cursor = got.Next
	}
	f.t.Fatal("the parts do not end")
	return nil
}

// numbered repeats a word until the text has size bytes. Each copy has its own number, so a part that is skipped or repeated shows.
func numbered(word string, size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprint(&text, word, i, ".")
	}
	return text.String()
}

func crowd(n int) []fake.Person {
	people := make([]fake.Person, n)
	for i := range people {
		people[i] = fake.Person{UUID: fmt.Sprintf("%08x-0000-4000-8000-000000000000", i+1), Name: fmt.Sprint("Участник ", i)}
	}
	return people
}

func TestALongMessageIsReadableInParts(t *testing.T) {
	for name, word := range map[string]string{"Russian": "привет ", "Chinese": "你好世界", "escapes": "😀\"\\\n\x01\u2028"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			text := numbered(word, 64<<10)
			id := f.receive(fake.From(fake.Alice).Text(text))
			f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"text_cut":true,"cut_note":"~method message"}]}`)
			if got := f.readWhole("$alice", id)["text"]; got != text {
				t.Errorf("the parts have %d bytes, and differ from the %d that were sent", len(got), len(text))
			}
		})
	}
}

func TestAllThatACutDropsIsReadable(t *testing.T) {
	f := newFixture(t)
	first, quoted := numbered("первый ", 30_000), numbered("цитата ", 2000)
	original := fake.From(fake.Alice).In(fake.TrailCrew).Quoting(fake.Bo, 1, quoted).Text(first)
	messages := []fake.Message{original, fake.From(fake.Alice).In(fake.TrailCrew).Editing(original.Timestamp()).Text("second")}
	for _, p := range crowd(300) {
		messages = append(messages, fake.From(p).In(fake.TrailCrew).Reacting("👍", fake.Alice, original.Timestamp()))
	}
	id := f.receive(messages...)
	f.call("chat_read", `{"method":"around","chat":"$crew","id":%q}`, id).
		has(`{"messages":[{"text":"second","omitted":["earlier_versions","reactions"],"cut_note":"~method message"}]}`)

	fields := f.readWhole("$crew", id)
	f.answerOf("earlier_versions", fields["earlier_versions"]).has(`[{"text":%q}]`, first)
	f.answerOf("reply_to", fields["reply_to"]).has(`{"text":%q}`, quoted)
	if reactions := f.answerOf("reactions", fields["reactions"]).value.([]any); len(reactions) != 300 || fields["text"] != "second" {
		t.Errorf("%d reactions, and the text %q", len(reactions), fields["text"])
	}
}

func TestPartsOfTwoVersionsAreNeverJoined(t *testing.T) {
	f := newFixture(t)
	id := f.receive(fake.From(fake.Alice).Text(numbered("да ", 30_000)))
	const read = `{"method":"message","chat":"$alice","id":%q,"cursor":%q}`
	next := f.call("chat_read", read, id, "").text("next")
	f.call("chat_read", read, f.receive(fake.From(fake.Alice).Text("other")), next).fails(fault.InvalidArgument, "cursor")

	f.receive(fake.From(fake.Alice).Editing(sentOf(id)).Text(numbered("нет ", 30_000)))
	f.call("chat_read", read, id, next).fails(fault.Stale, "from the start")
	f.receive(fake.From(fake.Alice).Deleting(sentOf(id)))
	f.call("chat_read", read, id, next).fails(fault.Stale)
	f.call("chat_read", read, id, "").has(`{"part":{"text":""},"next":"-"}`)
}

func TestAllMembersOfALargeGroupAreListed(t *testing.T) {
	f := newFixture(t)
	people := crowd(1000)
	f.storeGroup(crewOf(people...))
	f.call("chat_read", `{"method":"view","chat":"$crew"}`).has(`{"members_note":"~Method members"}`)
	listed := slices.Concat(f.pages("chat_read", `"method":"members","chat":"$crew"`, "members", "id")...)
	if !slices.EqualFunc(listed, people, func(id string, p fake.Person) bool { return id == p.UUID }) {
		t.Errorf("listed %d members, not each of %d once", len(listed), len(people))
	}
	f.call("chat_read", `{"method":"members","chat":"$alice"}`).fails(fault.InvalidArgument, "group")
}

func TestHugeNamesFitAPage(t *testing.T) {
	f := newFixture(t)
	var contacts []mirror.Contact
	var messages []fake.Message
	for _, p := range crowd(6) {
		name := strings.Repeat("\x01", 3000) + p.Name
		contacts = append(contacts, mirror.Contact{ID: p.UUID, Name: name, ProfileName: "p" + name, Username: "u" + name})
		messages = append(messages, fake.From(p).Text(numbered("word ", 18_000)))
	}
	f.receive(messages...)
	f.ok(f.mirror.Refresh(t.Context(), contacts, nil))
	for _, tt := range []struct{ tool, args, list, key string }{
		{"contact_read", `"method":"list","query":"Участник"`, "contacts", "chat"},
		{"chat_read", `"method":"list","query":"Участник","last":true`, "chats", "id"},
		{"chat_read", `"method":"search","query":"word"`, "messages", "id"},
	} {
		ids := slices.Concat(f.pages(tt.tool, tt.args, tt.list, tt.key)...)
		if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) != 6 || len(distinct) != 6 {
			t.Errorf("%s: %q", tt.args, ids)
		}
	}
}

func TestManyAccountsArePaged(t *testing.T) {
	f := newFixture(t)
	want := []string{"default"}
	for i := range 100 {
		want = append(want, fmt.Sprintf("team_%03d", i))
		f.ok(os.Mkdir(filepath.Join(f.StateDir, want[i+1]), 0o700))
	}
	pages := f.pages("account_read", `"account":""`, "accounts", "label")
	if len(pages) < 2 || !slices.Equal(slices.Concat(pages...), want) {
		t.Errorf("%q", pages)
	}
}

func TestALongErrorKeepsItsStartAndItsEnd(t *testing.T) {
	f := newFixture(t)
	for i := range 900 {
		f.ok(os.Mkdir(filepath.Join(f.StateDir, fmt.Sprintf("team_%019d", i)), 0o700))
	}
	f.call("chat_read", `{"method":"list"}`).fails(fault.InvalidArgument, "several accounts", "more is left out", "0899.")
}

func TestFilesWithLongNamesFitAPage(t *testing.T) {
	d := newDisk(t)
	var attached []string
	for i := range 32 {
		attached = append(attached, fmt.Sprint(strings.Repeat("я", 115), i, ".zip"), zipOf("a.txt", fmt.Sprint(i)))
	}
	id := d.receiveFiles(fake.From(fake.Alice), attached...)
	saved := d.call("file_save", saveArgs, id)
	saved.has(`{"omitted":{"files":%d},"note":"~The folder holds"}`, 32-len(saved.column("files", "name")))
	d.wantEntries(d.folderOf(id), 2*32)

	deep := "work" + strings.Repeat("/"+strings.Repeat("\"", 100), 8)
	var named []map[string]string
	for i := range 10 {
		named = append(named, map[string]string{"path": d.write(fmt.Sprint(deep, "/", strings.Repeat("я", 120), i, ".txt"), "text")})
	}
	sent := d.call("file_send", `{"chat":"$alice","files":%s}`, jsonOf(named))
	sent.has(`{"files_omitted":%d}`, 10-len(sent.column("files", "name")))
}
