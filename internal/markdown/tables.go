package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// tableTransformer has goldmark find a table, and then cuts its rows anew.
// GitHub's dialect cuts code at a "|", and drops what is past the last column.
type tableTransformer struct{ parser.ParagraphTransformer }

// underline matches a line that goldmark would take for the head of a one-column table.
var underline = text.LazyRegexp(`^\s*:?-+:?\s*$`)

func (t tableTransformer) Transform(paragraph *ast.Paragraph, reader gmtext.Reader, pc parser.Context) {
	source := reader.Source()
	lines := paragraph.Lines()
	for i := range lines.Len() {
		line := lines.At(i)
		if underline().Match(line.Value(source)) {
			return
		}
	}
	parent, next := paragraph.Parent(), paragraph.NextSibling()
	t.ParagraphTransformer.Transform(paragraph, reader, pc)

	last := parent.LastChild()
	if next != nil {
		last = next.PreviousSibling()
	}
	if table, isTable := last.(*gfm.Table); isTable {
		for row := table.FirstChild(); row != nil; row = row.NextSibling() {
			cutRow(row, source)
		}
	}
}

// cutRow gives each cell its part of the row's line. The last takes all that is left.
func cutRow(row ast.Node, source []byte) {
	line, _, _ := bytes.Cut(source[row.Pos():], []byte("\n"))
	rest := trimmed(gmtext.NewSegment(row.Pos(), row.Pos()+len(line)), source)
	if bytes.HasPrefix(rest.Value(source), []byte("|")) {
		rest.Start++
	}
	if cells := rest.Value(source); bytes.HasSuffix(cells, []byte("|")) && !bytes.HasSuffix(cells, []byte(`\|`)) {
		rest.Stop--
	}
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		content := rest
		if cell.NextSibling() != nil {
			content.Stop = rest.Start + cellLength(rest.Value(source))
		}
		rest.Start = min(content.Stop+1, rest.Stop)
		cell.Lines().Clear()
		if content = trimmed(content, source); !content.IsEmpty() {
			cell.Lines().Append(content)
		}
	}
}

func trimmed(segment gmtext.Segment, source []byte) gmtext.Segment {
	segment = segment.TrimLeftSpace(source)
	return segment.TrimRightSpace(source)
}

// firstCell matches up to the first "|" that is neither escaped nor in code.
var firstCell = text.LazyRegexp("^(?:``.+?``|`[^`]+`|\\\\[|`]|[^|])*")

func cellLength(row []byte) int { return len(firstCell().Find(row)) }

func (b *builder) cell(n *gfm.TableCell, depth int) Node {
	node := Node{Type: Cell}
	if n.Parent().Kind() == gfm.KindTableHeader {
		node.Type = HeaderCell
	}
	if n.Alignment != gfm.AlignNone {
		node.Align = n.Alignment.String()
	}
	b.inCell = true
	node.Children = b.children(n, depth+1)
	b.inCell = false
	return node
}
