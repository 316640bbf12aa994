package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// pages follows next to the end, and returns one column of each page.
func (f *fixture) pages(name, args, list, key string) (pages [][]string) {
	f.t.Helper()
	for cursor := ""; len(pages) < 100; {
		page := f.call(name, `{%s,"cursor":%q}`, args, cursor).has(`{}`)
		pages = append(pages, page.column(list, key))
		if cursor = page.text("next"); cursor == "" {
			break
		}
	}
	return pages
}

// receiveMany mirrors n messages in the group, two to a millisecond, and returns their ids, oldest first.
func (f *fixture) receiveMany(n int, text string) (ids []string) {
	var messages []fake.Message
	for i := range n {
		from, sent := []fake.Person{fake.Alice, fake.Bo}[i%2], int64(1_700_000_000_000+i/2)
		messages = append(messages, fake.From(from).In(fake.TrailCrew).At(sent).Text(text))
		ids = append(ids, fmt.Sprint(from.UUID, ":", sent))
	}
	f.receive(messages...)
	return ids
}

func TestPagesSkipAndRepeatNothing(t *testing.T) {
	for name, tt := range map[string]struct {
		text  string
		limit int
	}{"by limit": {"word", 7}, "by size": {"word " + strings.Repeat("😀\"", 1000), 200}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			ids := f.receiveMany(30, tt.text)
			viewed := f.pages("chat_read", fmt.Sprintf(`"method":"view","chat":"$crew","limit":%d`, tt.limit), "messages", "id")
			slices.Reverse(viewed)
			if len(viewed) < 3 || !slices.Equal(slices.Concat(viewed...), ids) {
				t.Errorf("view: %q", viewed)
			}
			found := f.pages("chat_read", fmt.Sprintf(`"method":"search","query":"word","limit":%d`, tt.limit), "messages", "id")
			slices.Reverse(ids)
			if len(found) < 3 || !slices.Equal(slices.Concat(found...), ids) {
				t.Errorf("search: %q", found)
			}
		})
	}
}

func TestChatsAndContactsArePaged(t *testing.T) {
	f := newFixture(t)
	f.receive(fake.From(fake.Alice).At(1_700_000_000_000).Text("a"), fake.From(fake.Bo).At(1_700_000_000_000).Text("b"))
	for _, tt := range []struct{ tool, list, key string }{{"chat_read", "chats", "id"}, {"contact_read", "contacts", "chat"}} {
		whole := f.call(tt.tool, `{"method":"list"}`).column(tt.list, tt.key)
		if pages := f.pages(tt.tool, `"method":"list","limit":1`, tt.list, tt.key); len(pages) != 4 || !slices.Equal(slices.Concat(pages...), whole) {
			t.Errorf("%s: %q, want %q", tt.list, pages, whole)
		}
	}
}

// A list is read in steps. Its texts grow longer here, so that no step's size foretells the next.
func TestLongListOfChatsSkipsAndRepeatsNothing(t *testing.T) {
	f := newFixture(t)
	var messages []fake.Message
	var ids []string
	for i := range 150 {
		from := fake.Person{UUID: fmt.Sprintf("%08x-0000-4000-8000-000000000000", i), Name: "Somebody"}
		messages = append(messages, fake.From(from).At(1_700_000_000_000-int64(i/7)).Text(strings.Repeat("x", 1+5*i)))
		ids = append(ids, from.UUID)
	}
	f.receive(messages...)
	for _, limit := range []int{31, 200} {
		for _, last := range []bool{false, true} {
			pages := f.pages("chat_read", fmt.Sprintf(`"method":"list","query":"somebody","limit":%d,"last":%t`, limit, last), "chats", "id")
			if !slices.Equal(slices.Concat(pages...), ids) {
				t.Errorf("limit %d, last %t: %q", limit, last, pages)
			}
			if first := len(pages[0]); first < 31 || first > limit {
				t.Errorf("limit %d, last %t: the first page has %d chats", limit, last, first)
			}
		}
	}
}

func TestLimitsAndCursors(t *testing.T) {
	f := newFixture(t)
	ids := f.receiveMany(210, "word")
	for args, want := range map[string]int{
		`"method":"view","chat":"$crew"`: 50, `"method":"search","query":"word"`: 30,
		`"method":"around","chat":"$crew","id":"` + ids[100] + `"`:                                    11,
		`"method":"around","chat":"$crew","id":"` + ids[100] + `","before_count":999,"after_count":0`: 51,
	} {
		if got := len(f.call("chat_read", `{%s}`, args).column("messages", "id")); got != want {
			t.Errorf("%s: %d messages, want %d", args, got, want)
		}
	}
	f.call("chat_read", `{"method":"search","query":"word","limit":9999}`).has(`{"next":"~"}`)

	next := f.call("chat_read", `{"method":"view","chat":"$crew","limit":1}`).text("next")
	f.receive(fake.From(fake.Alice).In(fake.TrailCrew).Text("meanwhile"))
	f.call("chat_read", `{"method":"view","chat":"$crew","limit":2,"cursor":%q}`, next).has(`{"messages":[{"id":%q},{"id":%q}]}`, ids[207], ids[208])
	for _, changed := range []string{`"method":"view","chat":"$me"`, `"method":"view","chat":"$crew","after":"2020-01-01"`, `"method":"list"`} {
		f.call("chat_read", `{%s,"cursor":%q}`, changed, next).fails(fault.InvalidArgument, "cursor")
	}
}

func TestAroundLosesTheFarthestFirst(t *testing.T) {
	f := newFixture(t)
	ids := f.receiveMany(9, strings.Repeat("x ", 3000))
	f.call("chat_read", `{"method":"around","chat":"$crew","id":%q}`, ids[3]).has(
		`{"anchor":%q,"trimmed_before":2,"trimmed_after":4,"messages":[{"id":%q},{"id":%[1]q,"text_cut":"-"},{"id":%[3]q}]}`, ids[3], ids[2], ids[4])
}

func TestOnlyALoneOversizedMessageIsCut(t *testing.T) {
	f := newFixture(t)
	huge := fake.From(fake.Alice).Text("word " + strings.Repeat("😀\n", 15_000))
	id := f.receive(huge, fake.From(fake.Alice).At(huge.Timestamp()-1).Text("older"))
	const cutShort = `{"text":"~word 😀","text_cut":true,"omitted":"-"}`
	page := f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[%s]}`, cutShort)
	f.call("chat_read", `{"method":"view","chat":"$alice","cursor":%q}`, page.text("next")).has(`{"messages":[{"text":"older"}]}`)
	f.call("chat_read", `{"method":"search","query":"word"}`).has(`{"messages":[%s]}`, cutShort)
	f.call("chat_read", `{"method":"around","chat":"$alice","id":%q}`, id).has(`{"messages":[%s],"trimmed_before":1}`, cutShort)
	f.call("chat_read", `{"method":"list","last":true,"limit":1}`).has(`{"chats":[{"last_message":%s}]}`, cutShort)

	edited := []fake.Message{fake.From(fake.Bo).Text("first")}
	for i := range 50 {
		edited = append(edited, fake.From(fake.Bo).Editing(edited[0].Timestamp()).Text(fmt.Sprint(i, strings.Repeat("\x01", 200)))) // six bytes each in JSON
	}
	f.receive(edited...)
	f.call("chat_read", `{"method":"view","chat":"$bo"}`).has(`{"messages":[{"text":"~49","omitted":["earlier_versions"],"earlier_versions":"-"}]}`)
}
