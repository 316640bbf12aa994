package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// tableTransformer has goldmark find a table, and then splits its rows into cells again.
// goldmark follows GitHub, which splits at a "|" within code, and drops what is past the last column.
type tableTransformer struct{ parser.ParagraphTransformer }

// underline matches a line of dashes, which goldmark would take for the second line of a one-column table.
var underline = text.LazyRegexp(`^\s*:?-+:?\s*$`)

func (t tableTransformer) Transform(paragraph *ast.Paragraph, reader gmtext.Reader, pc parser.Context) {
	source := reader.Source()
	if hasUnderline(paragraph, source) {
		return
	}
	// goldmark puts a table after the paragraph or in its place, and does not return it.
	// So the table is found as the node before the one that followed the paragraph.
	parent, next := paragraph.Parent(), paragraph.NextSibling()
	t.ParagraphTransformer.Transform(paragraph, reader, pc)

	last := parent.LastChild()
	if next != nil {
		last = next.PreviousSibling()
	}
	if table, isTable := last.(*gfm.Table); isTable {
		for row := table.FirstChild(); row != nil; row = row.NextSibling() {
			splitRow(row, source)
		}
	}
}

func hasUnderline(paragraph *ast.Paragraph, source []byte) bool {
	lines := paragraph.Lines()
	for i := range lines.Len() {
		line := lines.At(i)
		if underline().Match(line.Value(source)) {
			return true
		}
	}
	return false
}

// splitRow gives each cell its part of the row's line. The last cell takes all that is left.
func splitRow(row ast.Node, source []byte) {
	rest := withoutOuterBars(row, source)
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		content := rest
		if cell.NextSibling() != nil {
			content.Stop = rest.Start + cellLength(rest.Value(source))
		}
		rest.Start = min(content.Stop+len("|"), rest.Stop)
		cell.Lines().Clear()
		content = trimmed(content, source)
		if !content.IsEmpty() {
			cell.Lines().Append(content)
		}
	}
}

// withoutOuterBars returns a row's line without the optional "|" at each end.
func withoutOuterBars(row ast.Node, source []byte) gmtext.Segment {
	line, _, _ := bytes.Cut(source[row.Pos():], []byte("\n"))
	segment := trimmed(gmtext.NewSegment(row.Pos(), row.Pos()+len(line)), source)
	if bytes.HasPrefix(segment.Value(source), []byte("|")) {
		segment.Start++
	}
	cells := segment.Value(source)
	if bytes.HasSuffix(cells, []byte("|")) && !bytes.HasSuffix(cells, []byte(`\|`)) {
		segment.Stop--
	}
	return segment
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
