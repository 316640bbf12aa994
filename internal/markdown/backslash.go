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
		return ast.NewString(line[1:2])
	}
	length := 1
	// Both stay, and the second must not start an escape, a link or code of its own.
	if strings.ContainsRune("\\[]`", around.next()) {
		length = 2
	}
	block.Advance(length)
	return ast.NewString(line[:length])
}

var (
	lineStart  = text.LazyRegexp(`^[ \t>]*$`)
	itemNumber = text.LazyRegexp(`^[ \t>]*\d+$`)
)

func escapesMark(around context, inCell bool) bool {
	switch around.next() {
	case '*', '_', '~', '`':
		return inEscapedPair(around) || escapesBullet(around)
	case '|':
		return inCell
	case '#', '>', '-', '+':
		return lineStart().MatchString(around.before)
	case '.', ')':
		return itemNumber().MatchString(around.before) && strings.HasPrefix(around.after[1:]+" ", " ")
	}
	return false
}

// escapesBullet holds for a line that starts with "\* ".
func escapesBullet(around context) bool {
	return strings.HasPrefix(around.after, "* ") && lineStart().MatchString(around.before)
}

// escapedPair matches a phrase between two runs of escaped marks, and captures the runs.
var escapedPair = text.LazyRegexp("(?:^|[\\s(\"])((?:\\\\[*_~`])+)[\\pL\\pN](?:[^\\\\]*[^\\s\\\\])?((?:\\\\[*_~`])+)")

// inEscapedPair holds for the backslashes of "\*two words\*" and "\_\_init\_\_".
// A single one stays, since "src\_build" cannot be told from an escaped "snake\_case".
func inEscapedPair(around context) bool {
	line := around.before + `\` + around.after
	at := len(around.before)
	for _, match := range escapedPair().FindAllStringSubmatchIndex(line, -1) {
		start, end := match[2], match[5]
		if at < start || at >= end {
			continue
		}
		opening, closing := line[start:match[3]], line[match[4]:end]
		following := context{after: line[end:]}.next()
		return opening == closing && !isAlphanumeric(following)
	}
	return false
}
