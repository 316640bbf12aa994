package styled

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/markdown"
)

// FromMarkdown draws an agent's message. It keeps every word and every link's
// address. What has no style, such as a list or a table, is drawn with characters.
func FromMarkdown(source string) Text { return drawNodes(markdown.Parse(source), "\n\n") }

// drawNodes puts gap before and after each block. Inline nodes, such as the
// words of an item in a tight list, can stand among the blocks, and get no gap between them.
func drawNodes(nodes []markdown.Node, gap string) Text {
	var text Text
	afterBlock := false
	for i, node := range nodes {
		drawn, isBlock := drawNode(node)
		switch {
		case i == 0:
		case node.Type == markdown.List && nodes[i-1].Type == markdown.List:
			// The parser starts a new list wherever the number jumps or the sign changes. They read as one.
			text = text.Add("\n", Plain)
		case isBlock || afterBlock:
			text = text.Add(gap, Plain)
		}
		text = append(text, drawn...)
		afterBlock = isBlock
	}
	return text
}

func drawNode(node markdown.Node) (text Text, isBlock bool) {
	switch node.Type {
	case markdown.Paragraph, markdown.Cell:
		return text.addInline(node.Children, Plain), true
	case markdown.Heading, markdown.HeaderCell:
		return text.addInline(node.Children, Bold), true
	case markdown.Quote:
		return append(text.Add("> ", Plain), drawNodes(node.Children, "\n").Indent("> ")...), true
	case markdown.CodeBlock:
		if node.Info != "" {
			text = text.Add(node.Info+"\n", Plain)
		}
		return text.Add(node.Text, Monospace), true
	case markdown.Rule:
		return text.Add("———", Plain), true
	case markdown.Table:
		return drawNodes(node.Children, "\n"), true
	case markdown.Row:
		return drawNodes(node.Children, " | "), true
	case markdown.List:
		return drawList(node), true
	}
	return text.addInline([]markdown.Node{node}, Plain), false
}

func drawList(list markdown.Node) Text {
	var text Text
	for i, item := range list.Children {
		if i > 0 {
			text = text.Add("\n", Plain)
		}
		marker := cmp.Or(strings.TrimSpace(item.Marker+" "+item.TaskBox()), "•")
		text = text.Add(marker+" ", Plain)
		text = append(text, drawNodes(item.Children, "\n").Indent("  ")...)
	}
	return text
}

// addInline appends inline nodes, which have their own styles on top of the given one.
func (t Text) addInline(nodes []markdown.Node, style Style) Text {
	for _, node := range nodes {
		switch node.Type {
		case markdown.Strong:
			t = t.addInline(node.Children, style|Bold)
		case markdown.Emphasis:
			t = t.addInline(node.Children, style|Italic)
		case markdown.Strike:
			t = t.addInline(node.Children, style|Strikethrough)
		case markdown.Code:
			t = t.Add(node.Text, style|Monospace)
		case markdown.Break:
			t = t.Add("\n", Plain)
		case markdown.Link:
			t = t.addLink(node, style)
		default:
			t = t.Add(node.Text, style)
		}
	}
	return t
}

// addLink shows the address after the label, unless they say the same. A label can then hide no other address.
func (t Text) addLink(link markdown.Node, style Style) Text {
	start := len(t)
	t = t.addInline(link.Children, style)
	label := t[start:].String()
	if slices.Contains([]string{label, "mailto:" + label, "http://" + label}, link.Href) {
		return t
	}
	return t.Add(" ("+link.Href+")", style)
}
