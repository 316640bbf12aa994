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

const closingAttribute = "closing"

// linkParser notes how each link ends, from its "]" on, so that what proves to be no link can be put back.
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
	if closer, closes := p.InlineParser.(parser.CloseBlocker); closes {
		closer.CloseBlock(parent, block, pc)
	}
}

var webAddressInAngles = text.LazyRegexp(`^<(?i:https?)://\w`)

// angleLinkParser leaves the brackets of "<std::string>" and "Robin <robin@a.example>" in place.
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

// labelledLink makes a link where the destination may be followed, and spells
// out a file's path. Anything else, such as "handlers[i](x)", stays as written.
func (b *builder) labelledLink(n ast.Node, destination, title string, depth int) []Node {
	href := string(util.UnescapePunctuations([]byte(destination)))
	nested := b.inLink
	follow := !nested && followable(href)
	b.inLink = nested || follow
	label := b.children(n, depth+1)
	b.inLink = nested

	isImage := n.Kind() == ast.KindImage
	before, _ := utf8.DecodeLastRune(b.source[:n.Pos()])
	startsWord := n.Pos() == 0 || unicode.IsSpace(before) || strings.ContainsRune("([*_|", before)
	var nodes []Node
	switch {
	case follow:
		if isImage && !startsWord {
			nodes = append(nodes, textNode("!")) // It ends the sentence before.
		}
		if len(label) == 0 {
			label = []Node{textNode(href)}
		}
		nodes = append(nodes, Node{Type: Link, Href: href, Children: label})
	case startsWord && len(label) > 0 && filePath().MatchString(destination):
		nodes = append(label, textNode(" ("+destination+")"))
	default:
		opening := "["
		if isImage {
			opening = "!["
		}
		return slices.Concat([]Node{textNode(opening)}, label, []Node{textNode(attribute(n, closingAttribute))})
	}
	// A browser would show the title only to a mouse.
	if title != "" {
		nodes = append(nodes, textNode(" ("+title+")"))
	}
	return nodes
}

func (b *builder) bareLink(n *ast.AutoLink) []Node {
	label, href := []Node{textNode(string(n.Label(b.source)))}, string(n.URL(b.source))
	if n.AutoLinkType == ast.AutoLinkEmail {
		href = "mailto:" + href
	}
	if b.inLink || !followable(href) {
		return label
	}
	return []Node{{Type: Link, Href: href, Children: label}}
}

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
