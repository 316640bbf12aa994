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

// guardedBlock is one of goldmark's block parsers, kept from lines that only look like its block.
type guardedBlock struct {
	parser.BlockParser
	// opens is given the line without its outer spaces, and the source after it.
	opens func(line string, rest []byte) bool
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

// opensRule leaves a schedule such as "* * * * *", and a masked password, as they are.
func opensRule(line string, _ []byte) bool {
	if strings.Trim(line, "-") == "" {
		return true
	}
	return slices.Contains([]string{"***", "___", "* * *", "- - -"}, line)
}

var headingLine = text.LazyRegexp(`^(#+)[ \t]+(.*?)(?:[ \t]+(#+))?$`)

// numberSign matches what follows a "#" that is read as "number": "# 5", "# of retries".
var numberSign = text.LazyRegexp(`^(?:[\d.,]+$|of )`)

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

var tildeFence = text.LazyRegexp(`^(~{3,4})[ \t]*(?:\pL|$)`)

// opensFence leaves the tildes alone with which compilers and people underline.
func opensFence(line string, rest []byte) bool {
	if strings.HasPrefix(line, "`") {
		return true
	}
	fence := tildeFence().FindStringSubmatch(line)
	return fence != nil && bytes.Contains(rest, []byte(fence[1]))
}

var (
	// quoteMark does not match ">= 5", ">> log" or ">>> print(1)".
	quoteMark = text.LazyRegexp(`^>(?:[ \t]|$)`)
	// comparison matches "> 5", "> -1", "> $20" and "> /dev/null".
	comparison = text.LazyRegexp(`^>[ \t]+(?:[-+.]?\pN|\p{Sc}\pN|/)`)
	quotedItem = text.LazyRegexp(`^>[ \t]+\d+[.)][ \t]`)
)

func opensQuote(line string, _ []byte) bool {
	if comparison().MatchString(line) {
		return quotedItem().MatchString(line)
	}
	return quoteMark().MatchString(line)
}

// quoteParser also ends a quote at a line whose ">" is no mark.
type quoteParser struct{ guardedBlock }

func (q quoteParser) Continue(node ast.Node, reader gmtext.Reader, pc parser.Context) parser.State {
	if !quoteMark().MatchString(currentLine(reader)) {
		return parser.Close
	}
	return q.guardedBlock.Continue(node, reader, pc)
}
