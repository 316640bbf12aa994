package mirror

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

// mentioning puts these people in the place of each "§" of an event's text.
func mentioning(e Event, people ...string) Event {
	for offset, unit := range utf16.Encode([]rune(e.Content.Text)) {
		if unit == '§' {
			e.Content.Mentions = append(e.Content.Mentions, Mention{Start: offset, Length: 1, Person: people[len(e.Content.Mentions)]})
		}
	}
	e.Content.Text = strings.ReplaceAll(e.Content.Text, "§", string(mentionPlaceholder))
	return e
}

func (f *fixture) name(contacts ...Contact) { f.ok(f.Refresh(f.t.Context(), contacts, nil)) }

func (f *fixture) searchThrough(filter Filter, text string) []string {
	f.t.Helper()
	messages, _, err := f.through(filter).Search(f.t.Context(), SearchQuery{Text: text, Span: Span{Limit: 200}})
	f.ok(err)
	return texts(messages)
}

func TestAMentionIsFoundAsItIsShown(t *testing.T) {
	f := newFixture(t, Options{})
	f.name(Contact{ID: bo, Name: "Bo Lindström"}, Contact{ID: dee, Number: "+15555550104", Name: "Dee"})
	f.apply(mentioning(said(crew, alice, 1, "Ask §, then § and §"), bo, "+15555550104", robin))
	shown := []string{"Ask @Bo Lindström, then @Dee and @me"}
	for _, query := range []string{"lindstrom", "@bo", "dee ask", "@me", `"ask @bo"`, `"strom, then @d"`, `"` + shown[0] + `"`, "l"} {
		f.equal(query, f.search(query), shown)
	}
	for _, query := range []string{"lindstrom rope", `"ask bo"`, "\ufffc", bo} {
		f.equal(query, f.search(query), []string(nil))
	}

	f.name(Contact{ID: bo, Name: "Bo Berg"}, Contact{ID: dee, Number: "+15555550104", Name: "Dee"})
	f.equal("the new name", f.search("berg"), []string{"Ask @Bo Berg, then @Dee and @me"})
	f.equal("the old name", f.search("lindstrom"), []string(nil))

	for _, filter := range []Filter{{Exclude: []string{bo}}, {Only: []string{crew, dee}}} {
		f.equal("a hidden name", f.searchThrough(filter, "berg"), []string(nil))
		f.equal("what stands for it", f.searchThrough(filter, bo), []string{"Ask @" + bo + ", then @Dee and @me"})
	}

	f.apply(mentioning(rewrote(crew, alice, 2, 1, "Ask §"), eve))
	f.equal("edited out", f.search("berg"), []string(nil))
	f.equal("edited in, and unknown", f.search(eve), []string{"Ask @" + eve})

	f.apply(mentioning(said(crew, alice, 3, "§"), bo), did(Deleted, crew, alice, 4, alice, 1))
	f.scrub()
	f.equal("another's mention stays", f.search("berg"), []string{"@Bo Berg"})
	f.equal("who was mentioned is on disk", f.onDisk(eve), false)
}

func TestSearchOfMentionsEqualsAScanOfWhatIsShown(t *testing.T) {
	f, random := newFixture(t, Options{}), rand.New(rand.NewPCG(1, 2))
	contacts := []Contact{{ID: bo, Name: "ab"}, {ID: dee, Name: "Bá a@b"}, {ID: eve, Name: "预算"}}
	f.name(contacts...)
	pieces := []string{"a", "b", "ab", " ", " ", "@", ",", "算", "§", "§"}
	var events []Event
	for at := range int64(100) {
		var text string
		var people []string
		for range 1 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
			people = append(people, contacts[random.IntN(len(contacts))].ID)
		}
		events = append(events, mentioning(said(crew, alice, at, text), people...))
	}
	f.apply(events...)
	shown := texts(f.view(crew))
	slices.Reverse(shown)
	for range 300 {
		text := []rune(shown[random.IntN(len(shown))])
		start := random.IntN(len(text))
		typed := fmt.Sprintf(`"%s"`, string(text[start:start+1+random.IntN(len(text)-start)]))
		query, err := search.Parse(typed)
		if err != nil {
			continue // The stretch is blank.
		}
		want := slices.DeleteFunc(slices.Clone(shown), func(s string) bool { return !query.Matches(search.Fold(s)) })
		f.equal(typed, f.search(typed), want)
	}
}

func TestAMentionIsFoundAmongManyOfLikeNames(t *testing.T) {
	f := newFixture(t, Options{})
	var contacts []Contact
	var events []Event
	for i := range int64(maxWaysPerTerm + 1) {
		id := fmt.Sprintf("%08x-0000-4000-8000-000000000000", i)
		contacts = append(contacts, Contact{ID: id, Name: "Smith"})
		events = append(events, mentioning(said(crew, alice, i, "§"), id))
	}
	f.name(contacts...)
	f.apply(events...)
	f.equal("hits", len(f.search("smith")), len(events))
}

// richContent has each kind of text that a read shows, and richWords a word from each.
var (
	richContent = Content{
		Text:     "words \ufffc",
		Mentions: []Mention{{Start: 6, Length: 1, Person: bo}},
		Files:    []File{{Name: "route.gpx", Caption: "uphill"}},
		Poll:     &Poll{Question: "Lunch?", Options: []string{"soup"}},
		Previews: []Preview{{URL: "https://example.org/huts", Title: "Cabins", Description: "bunks"}},
		Cards:    []Card{{Name: "Patrice", Organization: "Rescue", Phones: []string{"+4930123456"}, Emails: []string{"help@example.net"}}},
	}
	richWords = strings.Fields("words lindholm route uphill lunch soup huts cabins bunks patrice rescue 4930123456 help@example.net")
)

// wantsAllFoundAndThenGone is for two messages of richContent, sent at 1 and 2.
func (f *fixture) wantsAllFoundAndThenGone() {
	f.t.Helper()
	f.name(Contact{ID: bo, Name: "Lindholm"})
	for _, word := range richWords {
		f.equal(word, len(f.search(word)), 2)
	}
	f.apply(did(Deleted, crew, alice, 4, alice, 1), did(Deleted, crew, alice, 5, alice, 2))
	f.scrub()
	for token := range tokenSet(richContent) {
		f.equal(token+" in the index", f.indexed(`"`+token+`"`), 0)
	}
}

func TestAllThatAReadShowsCanBeFound(t *testing.T) {
	f := newFixture(t, Options{})
	posted, edit := said(crew, alice, 1, ""), rewrote(crew, alice, 3, 2, "")
	posted.Content, edit.Content = richContent, richContent
	f.apply(posted, said(crew, alice, 2, "first"), edit)
	f.wantsAllFoundAndThenGone()
}

func TestAllThatWasStoredBeforeItWasIndexedCanBeFound(t *testing.T) {
	f := newOldFixture(t, 3)
	// The older index had these parts alone. The edit has grams that its original's preview will bring, too.
	posted, edit := said(crew, alice, 1, ""), rewrote(crew, alice, 3, 2, "")
	posted.Content = Content{Text: richContent.Text, Files: richContent.Files, Poll: richContent.Poll}
	edit.Content = posted.Content
	f.apply(posted, said(crew, alice, 2, "first"), edit)
	f.exec(`UPDATE messages SET content = $1 WHERE ts = $2`, richContent.encode(), t0+1)
	f.exec(`UPDATE messages SET content = $1 WHERE ts = $2`, Content{Text: "first", Previews: []Preview{{Title: "soup"}}}.encode(), t0+2)
	f.exec(`UPDATE edits SET content = $1`, richContent.encode())
	f.upgrade()
	f.wantsAllFoundAndThenGone()
}
