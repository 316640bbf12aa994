package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/lazy"
)

// backslashParser drops a backslash only where it was written to escape a mark.
// Markdown drops it before any punctuation, which breaks paths and patterns.
type backslashParser struct{}

func (backslashParser) Trigger() []byte { return []byte{'\\'} }

func (backslashParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	around := contextOf(block, 1)
	if escapesMark(around, parent.Kind() == gfm.KindTableCell) {
		block.Advance(2)
		return ast.NewString(line[1:2])
	}
	length := 1
	// Both stay, and the second must not start an escape or a link of its own.
	if strings.ContainsRune(`\[]`, around.next()) {
		length = 2
	}
	block.Advance(length)
	return ast.NewString(line[:length])
}

var (
	lineStart  = lazy.Regexp(`^[ \t>]*$`)
	itemNumber = lazy.Regexp(`^[ \t>]*\d+$`)
)

func escapesMark(around context, inCell bool) bool {
	switch around.next() {
	case '*', '_', '~', '`':
		return !inPathOrPattern(around)
	case '|':
		return inCell
	case '#', '>', '-', '+':
		return lineStart().MatchString(around.before)
	case '.', ')':
		return itemNumber().MatchString(around.before) && strings.HasPrefix(around.after[1:]+" ", " ")
	}
	return false
}

var (
	// otherBackslash matches one that escapes no mark.
	otherBackslash = lazy.Regexp("\\\\(?:[^*_~`]|$)")
	// folder matches a word that starts in "C:", "..", "%TEMP%", "~" or "$HOME".
	folder = lazy.Regexp(`(?:\b[A-Za-z]:|(?:^|[^\pL\pN])\.+|%\w+%|^~|\$[A-Za-z][\w:]*)\\`)
	// wildcard matches the end of "dir\*.txt" and "dir\*".
	wildcard    = lazy.Regexp(`\\\*(?:\.[\w*]|[^\pL\pN\\]*$)`)
	windowsPath = lazy.Regexp(`\b[A-Za-z]:\\|\\\\\w`)
	// startsEscaped matches a word such as "\*stars\*".
	startsEscaped = lazy.Regexp(`^[("]*\\`)
	// openEscape matches what stands before the last backslashes of "\*two words\*".
	openEscape = lazy.Regexp("(?:^|[\\s(\"])(?:\\\\[*_~`])+[^\\\\]*\\s[^\\s\\\\]*(?:\\\\[*_~`])*$")
	endsWord   = lazy.Regexp(`^[^\pL\pN]*$`)
)

func inPathOrPattern(around context) bool {
	parts := around.word()
	word := parts.before + `\` + parts.after
	switch {
	case otherBackslash().MatchString(word), folder().MatchString(word):
		return true
	case strings.ContainsAny(word, "^[{/"):
		return true
	case startsEscaped().MatchString(word):
		return false
	case openEscape().MatchString(around.before) && endsWord().MatchString(parts.after):
		return false
	}
	// A path may have spaces in it.
	return wildcard().MatchString(word) || windowsPath().MatchString(around.before)
}
