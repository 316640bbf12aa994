package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// builder turns goldmark's tree into ours.
type builder struct {
	source  []byte
	tooDeep bool
	inLink  bool
	inCell  bool
}

func (b *builder) children(parent ast.Node, depth int) []Node {
	// One level is kept for the text of a bare link.
	if depth >= MaxDepth {
		b.tooDeep = true
		return nil
	}
	var nodes []Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, b.convert(child, depth)...)
	}
	return joinTexts(nodes)
}

// joinTexts mends text that goldmark cut at every character that might have been a mark.
func joinTexts(nodes []Node) []Node {
	var joined []Node
	var run strings.Builder
	endRun := func() {
		if run.Len() > 0 {
			joined = append(joined, textNode(run.String()))
			run.Reset()
		}
	}
	for _, node := range nodes {
		if node.Type == Text {
			run.WriteString(node.Text)
			continue
		}
		endRun()
		joined = append(joined, node)
	}
	endRun()
	return joined
}

func textNode(text string) Node { return Node{Type: Text, Text: text} }

func (b *builder) convert(from ast.Node, depth int) []Node {
	var node Node
	switch n := from.(type) {
	case *ast.Text:
		return b.text(n)
	case *ast.String:
		return []Node{textNode(string(n.Value))}
	case *ast.Paragraph:
		node.Type = Paragraph
	case *ast.Heading:
		node = Node{Type: Heading, Level: n.Level}
	case *ast.Blockquote:
		node.Type = Quote
	case *ast.List:
		return lists(n.IsOrdered(), b.children(n, depth+1), besideAdditions(n))
	case *ast.ListItem:
		node = Node{Type: Item, Checked: checked(n), Marker: attribute(n, markerAttribute)}
	case *ast.FencedCodeBlock:
		return []Node{{Type: CodeBlock, Text: b.lines(n), Language: string(n.Language(b.source)), Info: b.info(n)}}
	case *ast.CodeBlock:
		return []Node{{Type: CodeBlock, Text: b.lines(n)}}
	case *ast.ThematicBreak:
		node.Type = Rule
	case *gfm.Table:
		node.Type = Table
	case *gfm.TableHeader, *gfm.TableRow:
		node.Type = Row
	case *gfm.TableCell:
		return []Node{b.cell(n, depth)}
	case *ast.Emphasis:
		if node.Type = Emphasis; n.Level > 1 {
			node.Type = Strong
		}
	case *gfm.Strikethrough:
		node.Type = Strike
	case *ast.CodeSpan:
		return []Node{{Type: Code, Text: b.codeSpan(n)}}
	case *ast.Link:
		return b.labelledLink(n, string(n.Destination), string(n.Title), depth)
	case *ast.Image:
		return b.labelledLink(n, string(n.Destination), string(n.Title), depth)
	case *ast.AutoLink:
		return b.bareLink(n)
	default: // a tight item's text, or a task's box
		return b.children(from, depth)
	}
	node.Children = b.children(from, depth+1)
	return []Node{node}
}

// text is taken as written: "&copy" may be part of an address, and "&amp;" what the agent is talking about.
func (b *builder) text(n *ast.Text) []Node {
	words := string(n.Value(b.source))
	// goldmark takes a backslash at the end of a line for a mark. A command or a path means it.
	if n.HardLineBreak() && b.source[n.Segment.Stop] == '\\' {
		words += `\`
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		return []Node{textNode(words), {Type: Break}}
	}
	return []Node{textNode(words)}
}

// attribute returns what one of our parsers noted on a node, or "".
func attribute(n ast.Node, name string) string {
	value, _ := n.AttributeString(name)
	noted, _ := value.(string)
	return noted
}

func (b *builder) lines(block ast.Node) string {
	return strings.TrimSuffix(string(block.Lines().Value(b.source)), "\n")
}

func (b *builder) codeSpan(span *ast.CodeSpan) string {
	var code []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if words, isText := child.(*ast.Text); isText {
			code = append(code, words.Value(b.source)...)
		}
	}
	line := strings.ReplaceAll(string(code), "\n", " ")
	if b.inCell {
		return strings.ReplaceAll(line, `\|`, "|")
	}
	return line
}

// commonLanguages only say how to colour code. Any other word after a fence may be part of the message.
var commonLanguages = strings.Fields(`bash c c# c++ console cpp cs csharp css csv diff dockerfile go golang html ini java
	javascript js json jsx kotlin lua makefile markdown md php plaintext powershell py python rb ruby rs rust sh shell sql
	swift text toml ts tsx txt typescript xml yaml yml zsh`)

func (b *builder) info(block *ast.FencedCodeBlock) string {
	if block.Info == nil {
		return ""
	}
	info := string(block.Info.Value(b.source))
	hasCode := block.Lines().Len() > 0
	if hasCode && slices.Contains(commonLanguages, strings.ToLower(info)) {
		return ""
	}
	return info
}
