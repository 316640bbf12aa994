package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestParseListsWordsAndPhrasesLongestFirst(t *testing.T) {
	for typed, want := range map[string]string{
		"Red  BUILD":                 "build|red",
		`now "Build   is" red`:       "build is|now|red",
		"„Café au“ “x”":              "cafe au|x",
		`a" b "c`:                    "a|b|c",
		"« le café » x":              "le cafe|x",
		"»guten Tag« ‹a b›":          "guten tag|a b",
		"「明天 开会」『a b』｢c d｣":          "明天 开会|a b|c d",
		"＂a b＂ 〝c d〟":                "a b|c d",
		"‘don’t ship’ 'a b' ‚c d‘ x": "don't ship|a b|c d|x",
		"don't touch Bo's":           "don't|touch|bo's",
		`"say 'a b' now"`:            "say 'a b' now",
		"'90s rock":                  "'90s|rock",
		`5" wide`:                    `wide|5"`,
		`"a b" "cd`:                  `a b|"cd`,
		`"he said «hi» there"`:       "he said «hi» there",
		`"これは「重要」です"`:                "これは「重要」です",
		`「a『b』c」 «d "e" ‹f›»`:        `d "e" ‹f›|a『b』c`,
		`'he said "hi" there'`:       `he said "hi" there`,
		`“a b" c`:                    "a b|c",
		`» "a b"`:                    "a b|»",
		`5" 「a b」`:                   `a b|5"`,
		`'build is', red`:            "build is|red",
		`['a b','c d']`:              "a b|c d",
		`(‘don’t ship’)?`:            "don't ship",
		`"a b", "c d".`:              "a b|c d",
		"「a b」、'c d'。":               "a b|c d",
		"the dogs', Bo's":            "dogs',|bo's|the",
		`\"build is\" red`:           "build is|red",
		`\\"a b\\", \"c d\"`:         "a b|c d",
		`"\"build is\""`:             "build is",
		`"C:\a b\" "D:\c\"`:          `c:\a b\|d:\c\`,
		`x == ""`:                    "==|x",
	} {
		query, err := Parse(typed)
		if got := strings.Join(query.Terms(), "|"); got != want {
			t.Errorf("%q: got %q and %v, want %q", typed, got, err, want)
		}
	}
}

func TestNoPhraseRunsFromOnePartIntoTheNext(t *testing.T) {
	folded := Fold("See the\n Plan", "draft.pdf")
	for typed, want := range map[string]bool{`"the plan"`: true, "plan draft": true, `"plan draft"`: false} {
		query, _ := Parse(typed)
		if got := query.Matches(folded); got != want {
			t.Errorf("%s: got %v", typed, got)
		}
	}
}

// Mirrors hold these grams. If this test fails, they need a migration.
func TestGramsAreThoseThatAreStored(t *testing.T) {
	for message, want := range map[string]string{
		"a":       "",
		"Budget":  "bu bud budg budge ud udg udge udget dg dge dget ge get et",
		"C++ is":  "cī cīī ī īī ī is īīĠis",
		"abc预算 é": "ab abc bc c预 预 预算 算",
		"да👍":     "д да а а👍 👍",
	} {
		if got := strings.Join(Grams(Fold(message)), " "); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestAMatchingMessageHasEveryGramOfTheQuery(t *testing.T) {
	alphabet := strings.Split("a|b|A|abab|é|ß|İ|ж|预|算|ｶ|ﾞ|한|🥪|👍🏽|❤️|ﬁ|¨|1|+|%|ī| | |\n|\u00a0", "|")
	random := rand.New(rand.NewPCG(1, 2))
	matched := 0
	for range 2000 {
		pieces := make([]string, 1+random.IntN(20))
		for i := range pieces {
			pieces[i] = alphabet[random.IntN(len(alphabet))]
		}
		start := random.IntN(len(pieces))
		end := start + 1 + random.IntN(len(pieces)-start)
		query, err := Parse(`"` + strings.Join(pieces[start:end], "") + `"`)
		if err != nil {
			continue // The stretch is blank.
		}
		folded := Fold(strings.Join(pieces, ""))
		if !query.Matches(folded) {
			continue // A mark next to the stretch has joined one of its letters.
		}
		matched++
		indexed := Grams(folded)
		for _, gram := range GramsOfTerms(query.Terms()...) {
			if !slices.Contains(indexed, gram) {
				t.Fatalf("%q would not find %q, for want of %q", query.Terms(), folded, gram)
			}
		}
	}
	if matched < 1500 {
		t.Errorf("only %d stretches matched their own message", matched)
	}
}
