package markdown

// This file holds where Chinese, Japanese and Korean let a mark stand without a space beside it.
// Round brackets never count here, since sums are written with them: "单价*（1+税率）*数量".

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// cjkLetter is for use in a pattern.
	cjkLetter = `[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]`
	// clauseEnds stand where English has punctuation and a space.
	clauseEnds = "，。：；、！？"
	// inClause is a pattern for a character that ends no clause, in these languages or in English.
	inClause = `[^` + clauseEnds + `,;:]`
)

var (
	// leadingPhrase matches a whole clause such as "*重点*内容" or "*기울임*은". A sum does not start with its operator,
	// and a single letter between stars is more likely what is left of a masked name.
	leadingPhrase = text.LazyRegexp(`^\*[\pL\pN]+` + cjkLetter + `\*` + cjkLetter + `[^*]*$`)
	// proseBreak matches what may stand before a [leadingPhrase]. Only Korean has spaces in its prose:
	// in the other languages a space or "、" sets off a pattern or a name.
	proseBreak = text.LazyRegexp(`(?:^\PL*|[，。；！？] ?|\p{Hangul}[.,!?]? )$`)
	// valueStart matches a sentence that has had a colon, after which stars are often patterns or masks.
	valueStart = text.LazyRegexp(`[:：][^。！？]*$`)
	// valueLead matches the colon straight before a value.
	valueLead = text.LazyRegexp(`[:：] ?$`)
	// maskedWord matches a clause with one star in the midst of a word, such as "张*三，".
	maskedWord = text.LazyRegexp(`(?:^|[\s` + clauseEnds + `])[\pL\pN]+\*[\pL\pN]+(?:[，、；。]|$)`)
	// leadingName matches the two sides of the second run in "好，**Go**1.26可用", joined by a space.
	leadingName = text.LazyRegexp(`^(?:\*{2,3}|~~)\pL[^*~]* [^*~]*` + cjkLetter)
	// quotationStart matches the two characters around the first mark of "这是*「重点」*内容".
	quotationStart = text.LazyRegexp(`^` + cjkLetter + `[「『《“]$`)
)

// These patterns match the text between two runs. ASCII punctuation counts only
// straight after a CJK letter, since code has it too: "n!**2", "glob:**a".
var (
	// cjkLabel matches one clause with its colon, such as "结论：".
	cjkLabel = text.LazyRegexp(`^` + inClause + `*` + cjkLetter + `(?::|` + inClause + `*：)$`)
	// cjkExclamation matches one clause such as "注意！" or "真的?".
	cjkExclamation = text.LazyRegexp(`^` + inClause + `*` + cjkLetter + `[！？!?]$`)
	// cjkSentence matches the end of any number of clauses, such as "好，重要です。".
	cjkSentence = text.LazyRegexp(cjkLetter + `(?:[!?]|.*[。！？])$`)
	// cjkQuotation matches "「重要」", "《红楼梦》" and `"중요"`.
	cjkQuotation = text.LazyRegexp(`^(?:[「『《【].*[」』》】]|[“"].*` + cjkLetter + `.*[”"])$`)
	// maskedNumber matches what starts with the last digits of a card or a phone, and not with "10." or "2024年".
	maskedNumber = text.LazyRegexp(`^\d\d+(?:$|[^\pL\d.])`)
)

// clause narrows the context to a word or, where no spaces part the words, to what stands between punctuation.
func (c lineContext) clause() lineContext {
	return c.within(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(clauseEnds, r) })
}

// beforeClause returns the line up to the run's clause.
func (m *markRun) beforeClause() string { return strings.TrimSuffix(m.before, m.clause().before) }

// phrase returns what the run would close, which is the text since the last such run, and the lead before that.
// If the other run is out of sight, the phrase is all that is in sight.
func (m *markRun) phrase() (lead, phrase string) {
	at := strings.LastIndex(m.before, m.marks)
	if at < 0 {
		return "", m.before
	}
	return m.before[:at], m.before[at+len(m.marks):]
}

// inProse reports whether the run's clause is no value after a label, as in "姓名：*明*",
// and stands in no list of masked words, as in "张*三，*明*".
func (m *markRun) inProse() bool {
	lead := m.beforeClause()
	if valueStart().MatchString(lead) {
		return false
	}
	rest := strings.TrimPrefix(m.after, m.clause().after)
	return !maskedWord().MatchString(lead) && !maskedWord().MatchString(rest)
}

// standsApartInCJK reports whether a "*" may be a mark although there is an [innerStar] between the same two spaces.
func (m *markRun) standsApartInCJK() bool {
	if m.inLeadingPhrase() {
		return true
	}
	return m.inProse() && !m.hasInnerStar(m.clause())
}

// inLeadingPhrase reports whether the run is either star of a [leadingPhrase].
func (m *markRun) inLeadingPhrase() bool {
	clause := m.clause()
	if !leadingPhrase().MatchString(clause.before + m.marks + clause.after) {
		return false
	}
	return m.inProse() && proseBreak().MatchString(m.beforeClause())
}

// opensInCJK reports whether a "*" may start a phrase in the midst of a sentence.
// Underscores may not, since names of files have them there: "笔记_《红楼梦》_第一章".
func (m *markRun) opensInCJK() bool {
	return m.marks == "*" && quotationStart().MatchString(string(m.previous())+string(m.next()))
}

// closesInCJK reports whether a "*" or underscores may end a phrase although a word follows at once.
func (m *markRun) closesInCJK() bool {
	if m.inLeadingPhrase() {
		return m.clause().before != ""
	}
	return isAlphanumeric(m.next()) && m.endsCJKPhrase()
}

// endsCJKPhrase reports whether the run follows the punctuation that ends a label, a quotation or a sentence.
func (m *markRun) endsCJKPhrase() bool {
	lead, phrase := m.phrase()
	if maskedNumber().MatchString(phrase) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(phrase)
	if unicode.IsDigit(m.next()) && !unicode.IsLetter(first) {
		return false // It is a mask or a factor, as in "**12 卡号：**34" and "单价*「数量」*2".
	}
	switch {
	case cjkLabel().MatchString(phrase):
		// In "姓名：**明 电话：**5678" each run starts a value.
		return !valueLead().MatchString(lead)
	case cjkQuotation().MatchString(phrase), cjkExclamation().MatchString(phrase):
		return true
	}
	// A single star also starts a footnote, as in "*为必填。*为可选".
	return m.isLikelyMarkup() && cjkSentence().MatchString(phrase)
}

// endsLeadingName reports whether the run ends a [leadingName].
func (m *markRun) endsLeadingName() bool {
	if valueStart().MatchString(m.beforeClause()) {
		return false
	}
	clause := m.clause()
	return leadingName().MatchString(clause.before + " " + clause.after)
}
