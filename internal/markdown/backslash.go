package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// backslashParser drops a backslash only where it was written to escape a mark.
// Markdown drops it before any punctuation, which breaks paths and patterns.
type backslashParser struct{}

func (backslashParser) Trigger() []byte { return []byte{'\\'} }

func (backslashParser) Parse(parent ast.Node, block gmtext.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	around := contextOf(block, 1)
	if escapesMark(around, parent.Kind() == gfm.KindTableCell) {
		block.Advance(2)
		return ast.NewString(line[1:2]) // The mark stays as text, and the backslash goes.
	}
	length := 1
	// The backslash stays as text. These characters are taken along with it, so
	// that they do not start an escape, a link or code of their own.
	if strings.ContainsRune("\\[]`", around.next()) {
		length = 2
	}
	block.Advance(length)
	return ast.NewString(line[:length])
}

var (
	// lineStart matches the text before a line's first word: indentation and quote marks.
	lineStart = text.LazyRegexp(`^[ \t>]*$`)
	// itemNumber matches the text before the "." of a numbered item.
	itemNumber = text.LazyRegexp(`^[ \t>]*\d+$`)
)

// escapesMark reports whether the character after a backslash would be a mark without it.
func escapesMark(around lineContext, inCell bool) bool {
	switch around.next() {
	case '*', '_', '~', '`':
		return inEscapedPair(around) || escapesBullet(around)
	case '|':
		return inCell
	case '#', '>', '-', '+':
		return lineStart().MatchString(around.before)
	case '.', ')':
		rest := around.after[1:]
		endsWord := rest == "" || rest[0] == ' '
		return endsWord && itemNumber().MatchString(around.before)
	}
	return false
}

// escapesBullet reports whether the line starts with "\* ".
func escapesBullet(around lineContext) bool {
	return strings.HasPrefix(around.after, "* ") && lineStart().MatchString(around.before)
}

// escapedPair matches a phrase between two runs of escaped marks, and captures the runs.
var escapedPair = text.LazyRegexp("(?:^|[\\s(\"])((?:\\\\[*_~`])+)[\\pL\\pN](?:[^\\\\]*[^\\s\\\\])?((?:\\\\[*_~`])+)")

// inEscapedPair reports whether a backslash is one of those in "\*two words\*" or "\_\_init\_\_".
// A backslash without a partner stays, since "src\_build" cannot be told from an escaped "snake\_case".
func inEscapedPair(around lineContext) bool {
	line := around.before + `\` + around.after
	backslash := len(around.before)
	for _, match := range escapedPair().FindAllStringSubmatchIndex(line, -1) {
		openingStart, openingEnd, closingStart, closingEnd := match[2], match[3], match[4], match[5]
		if backslash < openingStart || backslash >= closingEnd {
			continue
		}
		opening, closing := line[openingStart:openingEnd], line[closingStart:closingEnd]
		following := lineContext{after: line[closingEnd:]}.next()
		return opening == closing && !isAlphanumeric(following)
	}
	return false
}
