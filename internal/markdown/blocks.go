package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file decides which lines open a rule, a heading, a code fence or a quote.
// Markdown takes many for one that are really a schedule, a comparison or a compiler's output.

// blockGuard reports whether a line really opens a block.
// It is given the line without its outer spaces, and the source after that line.
type blockGuard func(line string, rest []byte) bool

// guardedBlock is one of goldmark's block parsers, which sees only the lines that its guard accepts.
type guardedBlock struct {
	parser.BlockParser
	opens blockGuard
}

func onlyIf(opens blockGuard, block parser.BlockParser) guardedBlock {
	return guardedBlock{BlockParser: block, opens: opens}
}

func (g guardedBlock) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, segment := reader.PeekLine()
	if !g.opens(currentLine(reader), reader.Source()[segment.Stop:]) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}

func currentLine(reader gmtext.Reader) string {
	line, _ := reader.PeekLine()
	return string(bytes.TrimSpace(line))
}

// opensRule accepts only the usual horizontal rules. A schedule such as "* * * * *", or a masked password, stays text.
func opensRule(line string, _ []byte) bool {
	if strings.Trim(line, "-") == "" {
		return true
	}
	return slices.Contains([]string{"***", "___", "* * *", "- - -"}, line)
}

// headingLine captures a heading's opening "#"s, its title, and its closing "#"s if it has any.
var headingLine = text.LazyRegexp(`^(#+)[ \t]+(.*?)(?:[ \t]+(#+))?$`)

// numberSign matches what follows a "#" that is read as "number": "# 5", "# of retries".
var numberSign = text.LazyRegexp(`^(?:[\d.,]+$|of )`)

// opensHeading accepts a heading only if dropping its "#"s loses no meaning.
func opensHeading(line string, _ []byte) bool {
	parts := headingLine().FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	opening, title, closing := parts[1], parts[2], parts[3]
	if strings.Trim(title, "#") == "" {
		return false
	}
	if opening == "#" {
		// goldmark would drop the last character of "# Press #".
		return closing == "" && !numberSign().MatchString(title)
	}
	return closing == "" || closing == opening
}

// tildeFence captures three or four tildes that stand alone or before a language's name.
var tildeFence = text.LazyRegexp(`^(~{3,4})[ \t]*(?:\pL|$)`)

// opensFence accepts any fence of backticks, but one of tildes only if it is closed
// later on. Compilers and people also use tildes to underline.
func opensFence(line string, rest []byte) bool {
	if strings.HasPrefix(line, "`") {
		return true
	}
	fence := tildeFence().FindStringSubmatch(line)
	return fence != nil && bytes.Contains(rest, []byte(fence[1]))
}

var (
	// quoteMark matches a ">" that stands alone, and so not ">= 5", ">> log" or ">>> print(1)".
	quoteMark = text.LazyRegexp(`^>(?:[ \t]|$)`)
	// comparison matches "> 5", "> -1", "> $20" and "> /dev/null".
	comparison = text.LazyRegexp(`^>[ \t]+(?:[-+.]?\pN|\p{Sc}\pN|/)`)
	// quotedItem matches a numbered item in a quote, such as "> 1. Build", which looks like a comparison.
	quotedItem = text.LazyRegexp(`^>[ \t]+\d+[.)][ \t]`)
)

// opensQuote accepts a ">" unless it reads as "greater than", a redirection or a prompt.
func opensQuote(line string, _ []byte) bool {
	if comparison().MatchString(line) {
		return quotedItem().MatchString(line)
	}
	return quoteMark().MatchString(line)
}

// quoteParser ends a quote at a line such as ">= 5", where goldmark would go on and drop the ">".
type quoteParser struct{ guardedBlock }

func (q quoteParser) Continue(node ast.Node, reader gmtext.Reader, pc parser.Context) parser.State {
	if !quoteMark().MatchString(currentLine(reader)) {
		return parser.Close
	}
	return q.guardedBlock.Continue(node, reader, pc)
}
