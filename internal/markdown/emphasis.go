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
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte{'*', '_', '~'} }

func (emphasisParser) Parse(_ ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	length := len(line) - len(bytes.TrimLeft(line, string(line[:1])))
	run := &markRun{marks: string(line[:length]), context: contextOf(block, length), source: block.Source()}
	segment = segment.WithStop(segment.Start + length)
	block.Advance(length)
	if !run.mayStyle() {
		return ast.NewTextSegment(segment)
	}
	delimiter := parser.NewDelimiter(run.opens(), run.closes(), length, line[0], run)
	delimiter.Segment = segment
	pc.PushDelimiter(delimiter)
	return delimiter
}

// markRun is one or more of the same mark, such as "**". It is a [parser.DelimiterProcessor].
type markRun struct {
	marks string
	context
	source []byte
}

func (m *markRun) mayStyle() bool {
	switch m.marks {
	case "**", "***", "~~":
		return true
	case "*":
		word := m.word()
		return !innerStar().MatchString(word.before + "*" + word.after)
	case "_", "__", "___":
		return !m.inIdentifier()
	}
	return false
}

// inIdentifier holds for the underscores of "snake_case_", "_private_name" and "__init__".
func (m *markRun) inIdentifier() bool {
	name := m.within(func(r rune) bool { return isAlphanumeric(r) || r == '_' })
	whole := name.before + m.marks + name.after
	if strings.Contains(strings.Trim(whole, "_"), "_") {
		return true
	}
	return strings.HasPrefix(whole, "__") && strings.HasSuffix(whole, "__")
}

// isDouble holds for the marks that are seldom meant as themselves.
func (m *markRun) isDouble() bool { return len(m.marks) > 1 && m.marks[0] != '_' }

// inUnspacedScript holds beside the scripts whose words or particles run together.
func (m *markRun) inUnspacedScript() bool {
	return strings.ContainsFunc(string([]rune{m.previous(), m.next()}), func(r rune) bool {
		// Korean, Hebrew and Arabic have spaces, but join particles to a word.
		return text.InUnspacedScript(r) || unicode.In(r, unicode.Hangul, unicode.Hebrew, unicode.Arabic)
	})
}

var (
	// wordStart matches what may stand in a word before its opening mark: brackets, quotes and other marks.
	wordStart = text.LazyRegexp(`(?:^|[|—–…，。：；、！？）])(?:[(\[\p{Pi}\p{Pf}„¿¡「『（]|\*\*|~~)*$`)
	// operand matches the end of what a "**" continues, as in "x**2", "(a+b)**2" and "src/**".
	operand = text.LazyRegexp(`[\pL\pN)\]\\/]$`)
	// starredName matches what follows the "**" of "**/*.go", "**kwargs" and "f(a, **options)".
	starredName = text.LazyRegexp(`^(?:/\*|(?:kwargs|[a-z_]{2,}\))[^*]*$)`)
	// alternative matches the start of "**a**/**b**".
	alternative = text.LazyRegexp(`[\pL\pN]\*\*/$`)
	// innerStar matches a word with a "*" in its midst. Its others are no marks either: "a*b*", "*foo*.go".
	innerStar = text.LazyRegexp(`[\pL\pN]\*[./-]?[\pL\pN]`)
	// phraseStart matches the start of a phrase, and not that of "*.go", "*/5" or "*_test".
	phraseStart = text.LazyRegexp("^(?:\\*\\*|~~)?[\\pL\\pN\\p{So}\\p{Sc}\\p{Pi}„¿¡「『（(\\[\"'`@#]")
	// phraseEnd matches the end of a phrase, and not that of "src/*", "test_*", ".*" or "[a-z]*".
	phraseEnd = text.LazyRegexp("[\\pL\\pN\\pM\\p{So}\\p{Sc})`%][.,:;!?…。！？」』）)\"'\\p{Pf}\\p{Pi}]*(?:\\*\\*|~~)?$")
	// pointerType matches what stands before the stars of "char **argv".
	pointerType = text.LazyRegexp(`\b(?:char|int|void|float|bool|\w+_t|struct \w+) $`)
	// assignment matches what follows the star of "*p = 0" and "Node *next;".
	assignment = text.LazyRegexp(`^\w+(?: =|;)`)
	// castType matches an open bracket with only names after it.
	castType = text.LazyRegexp(`\([\w: ]+$`)
	// command matches what stands before the pattern of "rm -rf *cache*".
	command = text.LazyRegexp("(?:\\b(?:rm|ls|cp|mv|grep) [^`,]*|\\s--?[a-z]+ )$")
	// boldFolder matches the start of "**src/**", and not that of "**/src/**".
	boldFolder = text.LazyRegexp(`^\(?\*\*[^/*][^*]*$`)
	// wordEnd matches what may stand in a word after its closing mark.
	wordEnd = text.LazyRegexp(`^(?:[.,:;!?)\]"'\p{Pf}\p{Pi}]|\*\*|~~)*(?:$|[|—–…，。：；、！？」』（）]|\]\()|^['’]s\b`)
)

func (m *markRun) opens() bool {
	word := m.word()
	if word.after == "" {
		return false
	}
	if m.startsPointerOrPattern() {
		return false
	}
	if !m.isDouble() {
		return wordStart().MatchString(word.before) && phraseStart().MatchString(word.after)
	}
	if starredName().MatchString(word.after) {
		return false
	}
	if operand().MatchString(word.before) {
		return m.inUnspacedScript() || alternative().MatchString(word.before)
	}
	return true
}

// startsPointerOrPattern holds for stars that stand in C or in a shell command.
func (m *markRun) startsPointerOrPattern() bool {
	switch m.marks {
	case "*":
		return pointerType().MatchString(m.before) || assignment().MatchString(m.after) || command().MatchString(m.before)
	case "**":
		return pointerType().MatchString(m.before)
	}
	return false
}

func (m *markRun) closes() bool {
	word := m.word()
	if strings.Trim(word.before, `(["'`) == "" {
		return false
	}
	if m.endsCast() {
		return false
	}
	if !m.isDouble() {
		return phraseEnd().MatchString(word.before) && wordEnd().MatchString(word.after)
	}
	if m.previous() == '/' {
		return boldFolder().MatchString(word.before)
	}
	return !m.isPower()
}

// endsCast holds for the stars of "(Node*)" and "(const char**)".
func (m *markRun) endsCast() bool {
	return m.marks[0] == '*' && m.next() == ')' && castType().MatchString(m.before)
}

// isPower holds for the "**" of "x**2" and "a**(n+1)", but not for the last of "**B**old".
func (m *markRun) isPower() bool {
	if m.inUnspacedScript() {
		return false
	}
	if !isAlphanumeric(m.next()) && m.next() != '(' {
		return false
	}
	return !strings.HasPrefix(m.word().before, m.marks)
}

func (m *markRun) IsDelimiter(b byte) bool { return b == m.marks[0] }

// CanOpenCloser keeps "**kwargs" from pairing with "char*", and a single mark from reaching into another line.
func (m *markRun) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	if opener.Char != closer.Char {
		return false
	}
	if opener.OriginalLength+closer.OriginalLength == 3 {
		return false
	}
	return m.isDouble() || !bytes.Contains(m.source[opener.Segment.Stop:closer.Segment.Start], []byte("\n"))
}

func (m *markRun) OnMatch(length int) ast.Node {
	if m.marks == "~~" {
		return gfm.NewStrikethrough()
	}
	return ast.NewEmphasis(length)
}
