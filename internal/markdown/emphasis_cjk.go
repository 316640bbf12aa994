package markdown

// This file holds where Chinese, Japanese and Korean let a mark stand without a space beside it.
// Round brackets never count here, since sums are written with them: "单价*（1+税率）*数量".

import (
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// cjkLetter is for use in a pattern.
	cjkLetter = `[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]`
	// clauseEnds stand where English has punctuation and a space.
	clauseEnds = "，。：；、！？"
)

var (
	// leadingPhrase matches a whole clause such as "*重点*内容" or "*기울임*은". A sum does not start with its operator.
	leadingPhrase = text.LazyRegexp(`^\*[\pL\pN]*` + cjkLetter + `\*` + cjkLetter + `[^*]*$`)
	// quotationStart matches the two characters around the first mark of "这是*「重点」*内容".
	quotationStart = text.LazyRegexp(`^` + cjkLetter + `[「『《“]$`)
	// punctuatedEnd matches the two characters around the second mark of "*注意：*请" and of `*"중요"*는`.
	punctuatedEnd = text.LazyRegexp(`^(?:[：。！？」』》】][\pL\pN]|[”":!?]` + cjkLetter + `)$`)
)

// clause narrows the context to a word or, where no spaces part the words, to what stands between punctuation.
func (c lineContext) clause() lineContext {
	return c.within(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(clauseEnds, r) })
}

func (m *markRun) neighbours() string { return string(m.previous()) + string(m.next()) }

// inLeadingPhrase reports whether the run is either star of a [leadingPhrase].
func (m *markRun) inLeadingPhrase() bool {
	clause := m.clause()
	return leadingPhrase().MatchString(clause.before + m.marks + clause.after)
}

// opensInCJK reports whether a "*" or underscores may start a phrase in the midst of a sentence.
func (m *markRun) opensInCJK() bool { return quotationStart().MatchString(m.neighbours()) }

// closesInCJK reports whether a "*" or underscores may end a phrase although a word follows at once.
func (m *markRun) closesInCJK() bool {
	if m.inLeadingPhrase() {
		return m.clause().before != ""
	}
	return punctuatedEnd().MatchString(m.neighbours())
}
