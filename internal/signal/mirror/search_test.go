package mirror

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func TestSearchFinds(t *testing.T) {
	f := newFixture(t, Options{})
	const meeting, config, cafe = "明天下午开会讨论预算", "修改nginx配置", "Café at 8:30,\n  bring C++ notes, 5\" wide"
	f.apply(said(alice, alice, 1, meeting), said(alice, alice, 2, config), said(alice, alice, 3, cafe))
	for query, want := range map[string][]string{
		"预算": {meeting}, "会": {meeting}, "nginx": {config}, "ＮＧＩＮＸ配": {config}, "x": {config},
		"cafe": {cafe}, "c++ 8:30": {cafe}, `"30, bring"`: {cafe}, "“bring c++” café": {cafe}, `5"`: {cafe}, "ng": {cafe, config},
		`"bring cafe"`: nil, "预算 nginx": nil, "NOT OR * (": nil,
	} {
		f.equal(query, f.search(query), want)
	}
	for _, query := range []string{" \u3000", `""`, "a\x00", "a\xff", strings.Repeat("a", search.MaxQueryLength+1)} {
		_, _, err := f.Search(t.Context(), SearchQuery{Text: query})
		f.equal("refused", fault.Is(err, fault.InvalidArgument), true)
	}
}

func TestSearchEqualsScan(t *testing.T) {
	testenv.Slow(t)
	alphabet := strings.Split("a|b|A|ab|abab|é|e\u0301|ß|ss|İ|Σ|ς|ж|Ж|ע|ไ|预|算|会|ｶ|カ|ﾞ|한|ᄒ|ᅡ|🥪|👍🏽|❤️|ﬁ|¨|1|²|+|-|*|(|'|ī| | | |\n|\u00a0", "|")
	chats, authors := []string{alice, bo, crew}, []string{alice, bo, robin}
	for seed := range uint64(4) {
		f, random := newFixture(t, Options{}), rand.New(rand.NewPCG(seed, 2))
		content := func() (content string) {
			for range 1 + random.IntN(25) {
				content += alphabet[random.IntN(len(alphabet))]
			}
			return content
		}
		current := map[Position]string{}
		var events []Event
		for i := range int64(200) {
			e := said(chats[random.IntN(3)], authors[random.IntN(3)], random.Int64N(80), content())
			at := Position{e.Sent, e.From.UUID, e.Chat}
			if _, taken := current[at]; taken {
				continue
			}
			events, current[at] = append(events, e), e.Content.Text
			for edit := range random.Int64N(5) - 2 {
				current[at] = content()
				events = append(events, rewrote(e.Chat, at.Author, 1000+i*10+edit, e.Sent-t0, current[at]))
			}
			if random.IntN(8) == 0 {
				events, current[at] = append(events, did(Deleted, e.Chat, at.Author, 9000, "", e.Sent-t0)), ""
			}
		}
		random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		for some := range slices.Chunk(events, 50) {
			f.scrub()
			f.apply(some...)
		}

		for range 150 {
			var terms []string
			var q SearchQuery
			for range 1 + random.IntN(2) {
				source := []rune(events[random.IntN(len(events))].Content.Text + "a")
				source = source[random.IntN(len(source)):]
				term := string(source[:min(len(source), 1+random.IntN(8))])
				terms, q.Text = append(terms, strings.Join(strings.Fields(text.FoldSearch(term)), " ")), q.Text+` "`+term+`"`
			}
			if strings.Join(terms, "") == "" {
				continue
			}
			q.Limit, q.From = 1+random.IntN(20), append([]string{"", "", ""}, authors...)[random.IntN(6)]
			filter := []Filter{{}, {}, {Exclude: []string{bo}}, {Only: []string{alice, crew}}}[random.IntN(4)]
			if random.IntN(4) == 0 {
				q.Chat, q.After, q.Before = crew, t0+10, t0+70
			}
			var got, want []Position
			for at, content := range current {
				folded := strings.Join(strings.Fields(text.FoldSearch(content)), " ")
				if !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(folded, term) }) && !filter.Hides(at.Chat) &&
					(q.From == "" || q.From == at.Author) && (q.Chat == "" || q.Chat == at.Chat && at.Sent > q.After && at.Sent < q.Before) {
					want = append(want, at)
				}
			}
			slices.SortFunc(want, func(a, b Position) int { return b.compare(a) })
			for {
				messages, more, err := f.through(filter).Search(t.Context(), q)
				f.ok(err)
				for _, m := range messages {
					got = append(got, m.Position())
				}
				if !more {
					break
				}
				f.equal("page size", len(messages), q.Limit)
				q.OlderThan = &got[len(got)-1]
			}
			f.equal(jsonOf(q), got, want)
		}
	}
}
