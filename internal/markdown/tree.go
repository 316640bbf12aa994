package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// builder turns goldmark's tree into ours.
type builder struct {
	source []byte
	// tooDeep is set once nodes were left out for passing [MaxDepth]. The result is then of no use.
	tooDeep bool
	// inLink and inCell say whether the current node lies within a link, or within a table's cell.
	inLink, inCell bool
}

// children converts the children of parent. depth is theirs, and is 1 for a message's own blocks.
func (b *builder) children(parent ast.Node, depth int) []Node {
	// The last level is reserved for the text of a bare link, which is added without a call here.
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

// joinTexts merges neighbouring text nodes. goldmark starts a new one at every character that might have been a mark.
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

// convert returns our nodes for one of goldmark's, which may be none or several.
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
		return b.list(n, depth)
	case *ast.ListItem:
		node = Node{Type: Item, Checked: taskChecked(n), Marker: attribute(n, markerAttribute)}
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
		node.Type = Emphasis
		if n.Level > 1 {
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
	default:
		// A task's box, and the block around an item's text in a tight list, have no node of their own.
		return b.children(from, depth)
	}
	node.Children = b.children(from, depth+1)
	return []Node{node}
}

// text converts text as it is written, without decoding HTML entities.
// "&copy" may be part of an address, and "&amp;" what the agent is talking about.
func (b *builder) text(n *ast.Text) []Node {
	words := string(n.Value(b.source))
	// goldmark drops a backslash at the end of a line. It is put back, since a command or a path needs it.
	if n.HardLineBreak() && b.source[n.Segment.Stop] == '\\' {
		words += `\`
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		return []Node{textNode(words), {Type: Break}}
	}
	return []Node{textNode(words)}
}

// attribute returns what one of our parsers stored on a node, or "".
func attribute(n ast.Node, name string) string {
	value, _ := n.AttributeString(name)
	stored, _ := value.(string)
	return stored
}

func (b *builder) lines(block ast.Node) string {
	return strings.TrimSuffix(string(block.Lines().Value(b.source)), "\n")
}

// codeSpan returns inline code on one line.
func (b *builder) codeSpan(span *ast.CodeSpan) string {
	var code []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if words, isText := child.(*ast.Text); isText {
			code = append(code, words.Value(b.source)...)
		}
	}
	line := strings.ReplaceAll(string(code), "\n", " ")
	if b.inCell {
		return strings.ReplaceAll(line, `\|`, "|") // In a table, GitHub wants a "|" escaped even within code.
	}
	return line
}

// commonLanguages only say how to colour code. Any other word after a fence may be part of the message.
var commonLanguages = strings.Fields(`bash c c# c++ console cpp cs csharp css csv diff dockerfile go golang html ini java
	javascript js json jsx kotlin lua makefile markdown md php plaintext powershell py python rb ruby rs rust sh shell sql
	swift text toml ts tsx txt typescript xml yaml yml zsh`)

// info returns what follows a code block's opening fence, or "" if that only names the language of its code.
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
