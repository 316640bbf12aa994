package markdown

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// previewLength is the most code points that [Preview] keeps.
	previewLength = 140
	// previewSource is how many bytes are parsed for a preview. It is generous,
	// because a link's address can be long and is not shown.
	previewSource = 2_000
)

// Preview returns the first words of source on one line, without the marks that only style them.
func Preview(source string) string {
	var words strings.Builder
	writeWords(&words, Parse(text.CutBytes(source, previewSource)))
	if strings.TrimSpace(words.String()) == "" {
		return Shorten(source) // The message is nothing but marks, such as "---".
	}
	return Shorten(words.String())
}

// Shorten is [Preview] for text that is not Markdown. Unlike [text.Shorten],
// it never cuts a character of several code points, such as a flag.
func Shorten(content string) string {
	line := text.OneLine(text.RevealProse(content))
	length := 0
	for graphemes := uniseg.NewGraphemes(line); graphemes.Next(); {
		length += len(graphemes.Runes())
		if length > previewLength {
			start, _ := graphemes.Positions()
			return line[:start] + "…"
		}
	}
	return line
}

// writeWords writes the text of nodes. It is generous with spaces, which [Shorten] collapses.
func writeWords(out *strings.Builder, nodes []Node) {
	for i, node := range nodes {
		before, after := surroundings(node, i)
		out.WriteString(before)
		out.WriteString(node.Text)
		writeWords(out, node.Children)
		out.WriteString(after)
	}
}

// surroundings returns what a line without styles needs around a node's words to keep their meaning.
// index is the node's place among its siblings.
func surroundings(node Node, index int) (before, after string) {
	switch node.Type {
	case Text, Strong, Emphasis, Code, Link:
		return "", ""
	case Strike:
		return "~~", "~~"
	case Quote:
		return " > ", " "
	case Item:
		return " " + node.Marker + " " + node.TaskBox() + " ", " "
	case CodeBlock:
		return " " + node.Info + " ", " "
	case Cell, HeaderCell:
		if index > 0 {
			return " | ", ""
		}
	}
	return " ", " "
}
