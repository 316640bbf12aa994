package markdown

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// emphasisParser takes "*", "_" and "~~" for marks only around whole words.
// Markdown also finds them inside "2*3*4" and "pkg/__init__.py".
//
// It judges each run of marks by its line: may it open a styled phrase, and may
// it close one? goldmark then pairs the runs, and leaves those without a partner as text.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte{'*', '_', '~'} }

func (emphasisParser) Parse(_ ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	mark := line[0]
	length := len(line) - len(bytes.TrimLeft(line, string(mark)))
	run := &markRun{marks: string(line[:length]), lineContext: contextOf(block, length), source: block.Source()}
	segment = segment.WithStop(segment.Start + length)
	block.Advance(length)
	if !run.mayStyle() {
		return ast.NewTextSegment(segment)
	}
	delimiter := parser.NewDelimiter(run.opens(), run.closes(), length, mark, run)
	delimiter.Segment = segment
	pc.PushDelimiter(delimiter)
	return delimiter
}

// markRun is one or more of the same mark, such as "**". It is a [parser.DelimiterProcessor].
type markRun struct {
	marks string
	lineContext
	// source is the whole message.
	source []byte
}

// mayStyle reports whether the run can be formatting at all. "~", "****" and the stars of "a*b*" cannot.
func (m *markRun) mayStyle() bool {
	switch m.marks {
	case "**", "***", "~~":
		return true
	case "*":
		return !m.hasInnerStar(m.word()) || m.standsApartInCJK()
	case "_", "__", "___":
		return !m.inIdentifier()
	}
	return false
}

// hasInnerStar reports whether the run and the text around it hold an [innerStar].
func (m *markRun) hasInnerStar(around lineContext) bool {
	return innerStar().MatchString(around.before + m.marks + around.after)
}

// inIdentifier reports whether underscores are part of a name, such as "snake_case_", "_private_name" or "__init__".
func (m *markRun) inIdentifier() bool {
	name := m.within(func(r rune) bool { return isAlphanumeric(r) || r == '_' })
	whole := name.before + m.marks + name.after
	if strings.Contains(strings.Trim(whole, "_"), "_") {
		return true
	}
	return strings.HasPrefix(whole, "__") && strings.HasSuffix(whole, "__")
}

// isLikelyMarkup is true of "**", "***" and "~~". They are seldom meant as text,
// so the rules for them are looser than those for "*" and underscores.
func (m *markRun) isLikelyMarkup() bool { return len(m.marks) > 1 && m.marks[0] != '_' }

// inUnspacedScript reports whether the run touches a script in which a styled word need not have spaces around it.
func (m *markRun) inUnspacedScript() bool {
	joinsWords := func(r rune) bool {
		// Korean, Hebrew and Arabic have spaces, but join particles to a word.
		return text.InUnspacedScript(r) || unicode.In(r, unicode.Hangul, unicode.Hebrew, unicode.Arabic)
	}
	return joinsWords(m.previous()) || joinsWords(m.next())
}

// opens reports whether the run may start a styled phrase.
func (m *markRun) opens() bool {
	word := m.word()
	if word.after == "" {
		return false // It stands at the end of a word.
	}
	if m.startsPointerOrPattern() {
		return false
	}
	if !m.isLikelyMarkup() {
		startsWord := wordStart().MatchString(word.before) && phraseStart().MatchString(word.after)
		return startsWord || m.opensInCJK()
	}
	if starredName().MatchString(word.after) {
		return false
	}
	if operand().MatchString(word.before) {
		return m.inUnspacedScript() || alternative().MatchString(word.before)
	}
	return true
}

// startsPointerOrPattern reports whether stars start a pointer in C, or a pattern in a shell command.
func (m *markRun) startsPointerOrPattern() bool {
	switch m.marks {
	case "*":
		return pointerType().MatchString(m.before) || assignment().MatchString(m.after) || command().MatchString(m.before)
	case "**":
		return pointerType().MatchString(m.before)
	}
	return false
}

// closes reports whether the run may end a styled phrase.
func (m *markRun) closes() bool {
	word := m.word()
	if strings.Trim(word.before, `(["'`) == "" {
		return false // It stands at the start of a word.
	}
	if m.endsCast() {
		return false
	}
	if !m.isLikelyMarkup() {
		endsWord := phraseEnd().MatchString(word.before) && wordEnd().MatchString(word.after)
		return endsWord || m.closesInCJK()
	}
	if m.previous() == '/' {
		return boldFolder().MatchString(word.before)
	}
	return !m.isPower() && !m.masksField()
}

// endsCast reports whether the stars end a cast in C, such as "(Node*)" or "(const char**)".
func (m *markRun) endsCast() bool {
	return m.marks[0] == '*' && m.next() == ')' && castType().MatchString(m.before)
}

// isPower reports whether the run is an operator, as in "x**2" and "a**(n+1)". The second run of "**B**old" is none.
func (m *markRun) isPower() bool {
	if !isAlphanumeric(m.next()) && m.next() != '(' {
		return false
	}
	if m.followsPower() {
		return true
	}
	if m.inUnspacedScript() || m.endsCJKPhrase() || m.endsLeadingName() {
		return false
	}
	return !strings.HasPrefix(m.word().before, m.marks)
}

// followsPower reports whether the run is the second "**" of a sum such as "长**2 + 宽**2".
func (m *markRun) followsPower() bool {
	if !unicode.IsDigit(m.next()) {
		return false
	}
	return earlierPower().MatchString(m.before) && !boldAmount().MatchString(m.before)
}

// masksField reports whether the run hides the start of a value, as in "账号：**1234，姓名：**明".
func (m *markRun) masksField() bool {
	return isAlphanumeric(m.next()) && earlierMask().MatchString(m.before)
}

// IsDelimiter reports whether b is the run's mark.
func (m *markRun) IsDelimiter(b byte) bool { return b == m.marks[0] }

// CanOpenCloser reports whether goldmark may pair two runs.
func (m *markRun) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	if opener.Char != closer.Char {
		return false
	}
	shorter, longer := min(opener.OriginalLength, closer.OriginalLength), max(opener.OriginalLength, closer.OriginalLength)
	if shorter == 1 && longer == 2 {
		return false // "**kwargs" and "char*" are no pair.
	}
	if m.isLikelyMarkup() {
		return true
	}
	// Other marks pair only within one line.
	between := m.source[opener.Segment.Stop:closer.Segment.Start]
	return !bytes.Contains(between, []byte("\n"))
}

// OnMatch returns the node for a pair of runs that have length marks in common.
func (m *markRun) OnMatch(length int) ast.Node {
	if m.marks == "~~" {
		return gfm.NewStrikethrough()
	}
	return ast.NewEmphasis(length)
}
