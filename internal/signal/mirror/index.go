package mirror

import (
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The index holds, for each message, the short stretches (grams) of every word
// of every version, and those that join two words.
// It narrows a search down; the folded text decides.
// Grams are stored, so a change to this file needs a migration.

const (
	maxGram     = 5
	maxWideGram = 2
	// firstWide is where CJK and emoji begin, of which one or two characters make a word.
	firstWide        = 0x2600
	punctuationShift = 0x100
)

// searchable lists the texts that a search looks at, a line each.
func (c Content) searchable() string {
	if len(c.Files) == 0 && c.Poll == nil {
		return oneLine(c.Text)
	}
	texts := []string{oneLine(c.Text)}
	for _, file := range c.Files {
		texts = append(texts, oneLine(file.Name), oneLine(file.Caption))
	}
	if c.Poll != nil {
		for _, text := range append([]string{c.Poll.Question}, c.Poll.Options...) {
			texts = append(texts, oneLine(text))
		}
	}
	return strings.Join(texts, "\n")
}

func (c Content) folded() string {
	lines := strings.Split(text.FoldSearch(c.searchable()), "\n")
	for i, line := range lines {
		lines[i] = oneLine(line) // folding makes spaces of its own
	}
	return strings.Join(lines, "\n")
}

// oneLine makes each run of spacing one space.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == 0 || unicode.IsSpace(r) }), " ")
}

// tokenRunes moves ASCII punctuation out of the tokenizer's way, so that "c++" has grams too.
func tokenRunes(word string) []rune {
	runes := []rune(word)
	for i, r := range runes {
		if r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			runes[i] = r + punctuationShift
		}
	}
	return runes
}

// longestGram is the length of the longest indexed gram at the start of word.
func longestGram(word []rune) int {
	word = word[:min(len(word), maxGram)]
	if wide := slices.IndexFunc(word, func(r rune) bool { return r >= firstWide }); wide >= 0 {
		return min(len(word), max(wide, maxWideGram))
	}
	return len(word)
}

// gramsOf returns the grams of a folded text, some perhaps more than once.
func gramsOf(folded string) []string {
	grams := make([]string, 0, 3*len(folded)+2)
	for word := range strings.FieldsSeq(folded) {
		runes := tokenRunes(word)
		rest := string(runes)
		for i, first := range runes {
			end := 0
			for n, r := range runes[i : i+longestGram(runes[i:])] {
				if end += utf8.RuneLen(r); n > 0 || r >= utf8.RuneSelf {
					grams = append(grams, rest[:end])
				}
			}
			rest = rest[utf8.RuneLen(first):]
		}
	}
	return append(grams, jointsOf(folded)...)
}

// jointsOf returns the grams that have a space in their middle. They tell a
// phrase from the many messages that have its words apart.
func jointsOf(folded string) (joints []string) {
	const side = maxGram / 2
	for line := range strings.SplitSeq(folded, "\n") {
		runes := tokenRunes(line)
		for i := side; i+side < len(runes); i++ {
			if runes[i] == ' '+punctuationShift {
				joints = append(joints, string(runes[i-side:i+side+1]))
			}
		}
	}
	return joints
}

// gramSet returns the grams of some content, without repeats.
func gramSet(c Content) map[string]bool {
	set := map[string]bool{}
	for _, gram := range gramsOf(c.folded()) {
		set[gram] = true
	}
	return set
}

// coveringGrams returns few, long grams that every text containing each line of folded has.
func coveringGrams(folded string) []string {
	grams := jointsOf(folded)
	for word := range strings.FieldsSeq(folded) {
		runes := tokenRunes(word)
		if len(runes) == 1 && runes[0] < utf8.RuneSelf {
			continue
		}
		for covered := 0; covered < len(runes); {
			// Of the grams that overlap what is covered, the first that reaches farthest.
			start, end := 0, 0
			for i := max(0, covered-maxGram); i < max(covered, 1); i++ {
				if reach := i + longestGram(runes[i:]); reach > end {
					start, end = i, reach
				}
			}
			grams, covered = append(grams, string(runes[start:end])), end
		}
	}
	return grams
}

// Tags are tokens longer than any gram, which let the index filter by chat and author.
func chatTag(chat string) string     { return tag("inchat", chat) }
func authorTag(author string) string { return tag("author", author) }

func tag(prefix, id string) string {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return prefix + strconv.FormatUint(hash.Sum64(), 36)
}

// saveGrams adds rows in order and with no other statement between, or FTS5 would write a segment for each.
func (b *batch) saveGrams() error {
	if len(b.grams) == 0 {
		return nil
	}
	ids, grams, texts := slices.Sorted(maps.Keys(b.grams)), b.grams, b.texts
	b.grams, b.texts = map[int64][]string{}, map[int64]string{}
	// Another core cuts the texts while this one indexes them.
	rows := make(chan string, len(ids))
	go func() {
		for _, id := range ids {
			rows <- strings.Join(append(gramsOf(texts[id]), grams[id]...), " ")
		}
	}()
	for _, id := range ids {
		if err := b.exec(`INSERT INTO search (rowid, grams) VALUES (?, ?)`, id, <-rows); err != nil {
			return err
		}
	}
	return nil
}

// indexEdits adds the grams that a message does not have yet: one indexed twice would outlive its delete.
// The index only grows, since taking a word out of it is slow.
func (b *batch) indexEdits(r ref, original Content, edits []version) error {
	seen := gramSet(original)
	var grams []string
	for _, edit := range edits {
		for _, gram := range gramsOf(edit.folded()) {
			if !seen[gram] {
				seen[gram], grams = true, append(grams, gram)
			}
		}
	}
	added, err := all(b.ctx, b.tx, column[string], `INSERT OR IGNORE INTO edit_grams SELECT $1, value FROM json_each($2) RETURNING gram`, r.id, jsonList(grams))
	if len(added) > 0 {
		b.grams[r.id] = append(b.grams[r.id], added...)
	}
	return err
}

// unindex takes a message out of the index, which has to be told all that it holds of it.
func (b *batch) unindex(r ref) error {
	if r.scrubbed == scrubbedText {
		return nil
	}
	if err := b.saveGrams(); err != nil {
		return err
	}
	original, err := b.originalOf(r)
	if err != nil {
		return err
	}
	added, err := all(b.ctx, b.tx, column[string], `DELETE FROM edit_grams WHERE message = $1 RETURNING gram`, r.id)
	if err != nil {
		return err
	}
	tokens := slices.AppendSeq(append(added, chatTag(r.chat), authorTag(r.author)), maps.Keys(gramSet(original)))
	return b.exec(`INSERT INTO search (search, rowid, grams) VALUES ('delete', $1, $2)`, r.id, strings.Join(tokens, " "))
}
