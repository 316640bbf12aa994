package parity

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// searchCorpus is what both sides hold, oldest first. Queries name their hits by these names.
var searchCorpus = []struct{ name, text string }{
	{"red", "The build is red"},
	{"wrapped", "the BUILD\r\n\t is  green"},
	{"wide", "ｂｕｉｌｄ\u3000ｉｓ ｓｌｏｗ"},
	{"reversed", "Is the build done?"},
	{"apart", "build 7 is queued"},
	{"glued", "buildis"},
	{"cafe", "Café at 8:30, bring C++ notes"},
	{"street", "Straße in İSTANBUL, isn’t it"},
	{"meeting", "明天下午开会讨论预算"},
	{"nginx", "修改nginx配置 한글"},
	{"emoji", "lunch 🥪 👍🏽 ❤️"},
	{"percent", `100% of a_b\c`},
	{"plain", "1000 of axb"},
	{"inches", `a 5" pipe`},
	{"quoted", `she said "ship it" twice`},
	{"longest", strings.Repeat("z", search.MaxQueryLength)},
	{"sixteen", queryOfWords(16)},
	{"many", queryOfWords(200)},
}

// queryTable gives each query its hits, newest first, or a part of its refusal.
var queryTable = []struct{ name, query, hits, refusal string }{
	{name: "a word", query: "red", hits: "red"},
	{name: "part of a word", query: "ueu", hits: "apart"},
	{name: "a lone digit", query: "7 q", hits: "apart"},
	{name: "words in any order", query: "is build", hits: "glued apart reversed wide wrapped red"},
	{name: "a word that is missing", query: "build purple"},
	{name: "a phrase", query: `"build is"`, hits: "wide wrapped red"},
	{name: "a phrase within words", query: `"ild i"`, hits: "wide wrapped red"},
	{name: "a phrase and a word", query: `green "build is"`, hits: "wrapped"},
	{name: "two phrases", query: `"is red""the build"`, hits: "red"},
	{name: "a phrase in the wrong order", query: `"red is"`},

	{name: "curly quotes", query: "“build is”", hits: "wide wrapped red"},
	{name: "German quotes", query: "„build is“", hits: "wide wrapped red"},
	{name: "mixed quotes", query: `“build is"`, hits: "wide wrapped red"},
	{name: "messy spacing and case", query: "\n \" BUILD\u00a0\t Is \"  ", hits: "wide wrapped red"},
	{name: "full width", query: "＂ＢＵＩＬＤ\u3000ＩＳ＂", hits: "wide wrapped red"},
	{name: "an empty phrase beside a word", query: `red ""`, hits: "red"},
	{name: "quotes that are in the message", query: `said "ship it"`, hits: "quoted"},
	{name: "an unpaired quote is text", query: `5"`, hits: "inches"},
	{name: "an unpaired quote opens no phrase", query: `"build is`},
	{name: "a third quote", query: `"she said" "ship`, hits: "quoted"},

	{name: "without an accent", query: "CAFE", hits: "cafe"},
	{name: "a decomposed accent", query: "\"cafe\u0301 at\"", hits: "cafe"},
	{name: "sharp s and dotted I", query: `"strasse in istanbul"`, hits: "street"},
	{name: "a straight apostrophe", query: "isn't", hits: "street"},
	{name: "Chinese", query: "开会讨论", hits: "meeting"},
	{name: "one Chinese character", query: "会", hits: "meeting"},
	{name: "Chinese apart", query: "明天 预算", hits: "meeting"},
	{name: "mixed scripts", query: `"x配置 한"`, hits: "nginx"},
	{name: "an emoji", query: "🥪", hits: "emoji"},
	{name: "emoji without tone and style", query: "👍 ❤", hits: "emoji"},

	{name: "punctuation", query: "c++ 8:30,", hits: "cafe"},
	{name: "percent is text", query: "100%", hits: "percent"},
	{name: "a lone percent", query: "%", hits: "percent"},
	{name: "underscore is text", query: "a_b", hits: "percent"},
	{name: "backslash is text", query: `b\`, hits: "percent"},
	{name: "wildcards in a phrase", query: `"% of a_"`, hits: "percent"},
	{name: "no operators", query: "red OR green"},
	{name: "no star", query: "bui*"},
	{name: "SQL is text", query: "' OR 1=1 --"},

	{name: "at the limit", query: strings.Repeat("z", search.MaxQueryLength), hits: "longest"},
	{name: "at the limit, with spacing around", query: " " + strings.Repeat("Ｚ", search.MaxQueryLength) + "\n", hits: "longest"},
	{name: "at the limit, and longest when folded", query: `"` + strings.Repeat("\ufdfa", search.MaxQueryLength-2) + `"`},
	{name: "seventeen words", query: queryOfWords(17), hits: "many"},
	{name: "200 words", query: queryOfWords(200), hits: "many"},
	{name: "a phrase of 199 words", query: `"` + queryOfWords(199) + `"`, hits: "many"},

	{name: "past the limit", query: strings.Repeat("z", search.MaxQueryLength+1), refusal: "1001 characters, and the limit is 1000"},
	{name: "empty", query: "", refusal: "blank"},
	{name: "spacing alone", query: " \u3000\n", refusal: "blank"},
	{name: "an empty phrase alone", query: `" "`, refusal: "blank"},
	{name: "an accent alone", query: "\u0301", refusal: "blank"},
	{name: "a NUL", query: "red\x00", refusal: "NUL"},
	{name: "broken UTF-8", query: "red\xff", refusal: "UTF-8"},
}

// queryOfWords returns so many different words of four characters.
func queryOfWords(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = fmt.Sprintf("w%03d", i)
	}
	return strings.Join(words, " ")
}

// searcher returns one page of hits as their names, after the hit named before.
type searcher func(query, before string) (names []string, more bool, err error)

// queryPageSize is small, so that hits come in several pages, with near misses between them.
const queryPageSize = 2

func TestQueriesOnTheHub(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		agent := h.Connect("Ada")
		chat := h.Group("Corpus", agent)
		idOf, nameOf := map[string]string{}, map[string]string{}
		for _, message := range searchCorpus {
			id := h.Post(chat, message.text)
			idOf[message.name], nameOf[id] = id, message.name
		}
		t.Run("owner", func(t *testing.T) {
			queryAll(t, func(query, before string) (names []string, more bool, err error) {
				page, err := h.Owner.Search(t.Context(), query, chat, idOf[before], queryPageSize)
				for _, hit := range page.Messages {
					names = append(names, nameOf[hit.ID])
				}
				return names, page.More, err
			})
		})
		t.Run("agent", func(t *testing.T) {
			queryAll(t, func(query, before string) (names []string, more bool, err error) {
				page, err := agent.Search(t.Context(), query, chat, idOf[before], queryPageSize)
				for _, hit := range page.Messages {
					names = append(names, nameOf[hit.ID])
				}
				return names, page.More, err
			})
		})
	})
}

func TestQueriesOnSignal(t *testing.T) {
	const self, firstSent = "7c1e4a52-9b0d-4f63-8a17-2d5e6f300100", int64(1784016000000)
	m, err := mirror.Open(t.Context(), filepath.Join(t.TempDir(), "wigwag.db"), mirror.Options{})
	hubtest.Check(t, err)
	defer m.Close()
	hubtest.Check(t, m.Claim(t.Context(), self, ""))
	sentOf := map[string]int64{}
	for i, message := range searchCorpus {
		sentOf[message.name] = firstSent + int64(i)
		event := mirror.Event{Kind: mirror.Posted, Chat: self, Sent: sentOf[message.name], Content: mirror.Content{Text: message.text}}
		hubtest.Check(t, m.Apply(t.Context(), event))
	}
	queryAll(t, func(query, before string) (names []string, more bool, err error) {
		span := mirror.Span{Before: sentOf[before], Limit: queryPageSize}
		hits, more, err := m.Reader(mirror.Filter{}).Search(t.Context(), mirror.SearchQuery{Text: query, Span: span})
		for _, hit := range hits {
			names = append(names, searchCorpus[hit.ID.Sent-firstSent].name)
		}
		return names, more, err
	})
}

// queryAll runs the table through one side's search.
func queryAll(t *testing.T, find searcher) {
	for _, row := range queryTable {
		t.Run(row.name, func(t *testing.T) {
			hits, more, err := find(row.query, "")
			if row.refusal != "" {
				if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), row.refusal) {
					t.Fatalf("got %q and %v, want a refusal with %q", hits, err, row.refusal)
				}
				return
			}
			hubtest.Check(t, err)
			for more && len(hits) <= len(searchCorpus) {
				var older []string
				older, more, err = find(row.query, hits[len(hits)-1])
				hubtest.Check(t, err)
				hits = append(hits, older...)
			}
			if want := strings.Fields(row.hits); !slices.Equal(hits, want) {
				t.Errorf("got %q, want %q", hits, want)
			}
		})
	}
}
