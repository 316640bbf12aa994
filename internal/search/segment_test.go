package search

import (
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func pageOf(base int64, pages [][]byte, key Key) Page {
	return Page{Base: base, Pages: int64(len(pages)), Content: pages[int(key)%len(pages)]}
}

// candidates looks a query up as the hub's store does.
func candidates(t *testing.T, base int64, pages [][]byte, query Query) []int64 {
	keys := query.Keys()
	numbers, err := pageOf(base, pages, keys[0]).AppendFound(nil, keys[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range keys[1:] {
		numbers = among(t, base, pages, numbers, key)
	}
	return numbers
}

func among(t *testing.T, base int64, pages [][]byte, numbers []int64, keys ...Key) []int64 {
	slices.Sort(keys)
	numbers, err := pageOf(base, pages, keys[0]).AppendAmong(nil, numbers, keys)
	if err != nil {
		t.Fatal(err)
	}
	return numbers
}

func TestASegmentLeavesOutNoMatch(t *testing.T) {
	alphabet := strings.Split("a|b|A|abab|é|ß|İ|ж|预|算|ｶ|ﾞ|한|🥪|👍🏽|❤️|ﬁ|¨|1|+|%|ī| | | |\n|\u00a0", "|")
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(alphabet[random.IntN(len(alphabet))])
		}
		return text.String()
	}
	// The numbers are as large and as far apart as after a restore.
	segment := Segment{Base: 1 << 40}
	messages := map[int64]string{}
	for number := segment.Base + 1; len(messages) < 600; number += 1 + random.Int64N(1<<random.IntN(36)) {
		messages[number] = Fold(pick(30))
		segment.Add(number, "chat", messages[number])
	}
	pages := segment.Pages()
	matches := 0
	for n := range 600 {
		typed := pick(5)
		if n%2 == 0 {
			typed = `"` + typed + `"`
		}
		query, err := Parse(typed)
		if err != nil {
			continue // It is blank.
		}
		found := candidates(t, segment.Base, pages, query)
		for number, folded := range messages {
			if !query.Matches(folded) {
				continue
			}
			matches++
			if !slices.Contains(found, number) {
				t.Fatalf("%q would not find %q", query.Terms(), folded)
			}
		}
	}
	if matches < 10_000 {
		t.Errorf("only %d matches were tried", matches)
	}
}

func TestEveryKindOfQueryIsNarrowed(t *testing.T) {
	var segment Segment
	for i, text := range []string{"a 5 m pipe", "5 more in a room", "the red build", "build the red", "明天开会", "c++ 7"} {
		segment.Add(int64(i+1), []string{"odd", "even"}[i%2], Fold(text))
	}
	pages := segment.Pages()
	for typed, want := range map[string][]int64{
		`7`: {6}, `+`: {6}, `会`: {5}, `"m pipe"`: {1}, `"a 5"`: {1}, `"m a"`: nil, `"red build"`: {3}, `red build`: {3, 4}, `red pipe`: nil, `zebra`: nil,
	} {
		query, _ := Parse(typed)
		if got := candidates(t, 0, pages, query); !slices.Equal(got, want) {
			t.Errorf("%s has the candidates %v, want %v", typed, got, want)
		}
	}
	if got := among(t, 0, pages, []int64{1, 2, 3, 4}, ChatKey("odd"), ChatKey("other")); !slices.Equal(got, []int64{1, 3}) {
		t.Errorf("one chat has %v", got)
	}
	if got := among(t, 0, pages, []int64{1, 2, 3, 4}, ChatKey("odd"), ChatKey("even")); !slices.Equal(got, []int64{1, 2, 3, 4}) {
		t.Errorf("both chats have %v", got)
	}
}

// If this fails, stored indexes would miss hits. Add a migration that empties them.
func TestPagesAreThoseThatAreStored(t *testing.T) {
	segment := Segment{Base: 100}
	segment.Add(101, "chat", "ok 7")
	segment.Add(400, "chat", "ok")
	var got []string
	for _, page := range segment.Pages() {
		got = append(got, hex.EncodeToString(page))
	}
	const want = "80eb92010301ab02||899b83010301ab02||||ee9a83010301ab02||||9f9283010101|998a8d010301ab02|dcf2a9010101|||"
	if got := strings.Join(got, "|"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestADamagedPageIsRefused(t *testing.T) {
	for _, content := range []string{"\x80", "\x00", "\x00\x02\x01", "\x00\x01\x80"} {
		if _, err := (Page{Pages: MinPages, Content: []byte(content)}).AppendFound(nil, 0); !errors.Is(err, ErrDamagedPage) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}
