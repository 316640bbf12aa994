package markdown

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// previewLength is the most code points that [Preview] keeps.
	previewLength = 140
	// previewSource is how many bytes are parsed for one. A link's address can be long.
	previewSource = 2_000
)

// Preview returns the first words of source on one line, without the marks that only style them.
func Preview(source string) string {
	var words strings.Builder
	writeWords(&words, Parse(strings.ToValidUTF8(source[:min(len(source), previewSource)], "")))
	if strings.TrimSpace(words.String()) == "" { // all marks, as in "---"
		return Shorten(source)
	}
	return Shorten(words.String())
}

// Shorten is [Preview] for text that is not Markdown.
func Shorten(content string) string {
	line, length := strings.Join(strings.Fields(text.RevealProse(content)), " "), 0
	for letters := uniseg.NewGraphemes(line); letters.Next(); {
		if length += len(letters.Runes()); length > previewLength {
			end, _ := letters.Positions()
			return line[:end] + "…"
		}
	}
	return line
}

func writeWords(out *strings.Builder, nodes []Node) {
	for i, node := range nodes {
		before, after := surroundings(node, i == 0)
		out.WriteString(before)
		out.WriteString(node.Text)
		writeWords(out, node.Children)
		out.WriteString(after)
	}
}

// surroundings returns what a line without styles needs around a node's words to keep their meaning.
func surroundings(node Node, first bool) (before, after string) {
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
		if !first {
			return " | ", ""
		}
	}
	return " ", " "
}
