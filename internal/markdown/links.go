package markdown

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file decides what becomes a link. Only web and mail addresses do, and
// whatever else looks like one is kept as text, so that no word is hidden.

// closingAttribute is where [linkParser] stores a link's source from its "]" on.
const closingAttribute = "closing"

// linkParser records how each link ends, so that one that proves to be no link can be put back as it was written.
type linkParser struct{ parser.InlineParser }

func (p linkParser) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	_, start := block.Position()
	node := p.InlineParser.Parse(parent, block, pc)
	switch node.(type) {
	case *ast.Link, *ast.Image:
		_, end := block.Position()
		node.SetAttributeString(closingAttribute, string(block.Value(gmtext.NewSegment(start.Start, end.Start))))
	}
	return node
}

// CloseBlock lets goldmark turn the brackets that were never closed back into text.
func (p linkParser) CloseBlock(parent ast.Node, block gmtext.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

var webAddressInAngles = text.LazyRegexp(`^<(?i:https?)://\w`)

// angleLinkParser takes only a web address in angle brackets for a link.
// So "<std::string>" and "Robin <robin@a.example>" keep their brackets.
type angleLinkParser struct{ parser.InlineParser }

func (p angleLinkParser) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if !webAddressInAngles().Match(line) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// filePath matches a destination such as "src/main.go:12" or "/etc/hosts".
var filePath = text.LazyRegexp(`^[\pL\pN_./:#~@%-]*[./]\pL[\pL\pN_./:#~@%-]*$`)

// labelledLink converts "[label](destination)", or an image. It makes a link if
// the destination may be followed, and "label (destination)" if that is a file's path.
// Anything else, such as "handlers[i](x)", stays as written.
func (b *builder) labelledLink(n ast.Node, destination, title string, depth int) []Node {
	href := string(util.UnescapePunctuations([]byte(destination)))
	wasInLink := b.inLink
	isLink := !wasInLink && followable(href) // Links do not nest.
	b.inLink = wasInLink || isLink
	label := b.children(n, depth+1)
	b.inLink = wasInLink

	isImage := n.Kind() == ast.KindImage
	var nodes []Node
	switch {
	case isLink:
		if isImage && !b.startsWord(n) {
			nodes = append(nodes, textNode("!")) // In "Done![log](…)", the "!" belongs to the sentence.
		}
		if len(label) == 0 {
			label = []Node{textNode(href)}
		}
		nodes = append(nodes, Node{Type: Link, Href: href, Children: label})
	case b.startsWord(n) && len(label) > 0 && filePath().MatchString(destination):
		nodes = append(label, textNode(" ("+destination+")"))
	default:
		opening := "["
		if isImage {
			opening = "!["
		}
		return slices.Concat([]Node{textNode(opening)}, label, []Node{textNode(attribute(n, closingAttribute))})
	}
	// The title is spelled out, since a browser would show it only under a mouse.
	if title != "" {
		nodes = append(nodes, textNode(" ("+title+")"))
	}
	return nodes
}

// startsWord reports whether a link stands at the start of a word, unlike the brackets of "handlers[i](x)".
func (b *builder) startsWord(link ast.Node) bool {
	if link.Pos() == 0 {
		return true
	}
	before, _ := utf8.DecodeLastRune(b.source[:link.Pos()])
	return unicode.IsSpace(before) || strings.ContainsRune("([*_|", before)
}

// bareLink converts an address that was written without a label.
func (b *builder) bareLink(n *ast.AutoLink) []Node {
	label := []Node{textNode(string(n.Label(b.source)))}
	href := string(n.URL(b.source))
	if n.AutoLinkType == ast.AutoLinkEmail {
		href = "mailto:" + href
	}
	if b.inLink || !followable(href) {
		return label
	}
	return []Node{{Type: Link, Href: href, Children: label}}
}

// followable reports whether href is a web or mail address, and so safe to offer as a link.
func followable(href string) bool {
	u, err := url.Parse(href)
	if err != nil {
		return false
	}
	if u.Scheme == "http" || u.Scheme == "https" {
		return u.Host != ""
	}
	return u.Scheme == "mailto"
}
