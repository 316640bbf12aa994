package bridge

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// style is a set of Signal's text styles.
type style uint8

const (
	bold style = 1 << iota
	italic
	strikethrough
	monospace
)

// styleNames are in the order of the bits.
var styleNames = [...]string{"BOLD", "ITALIC", "STRIKETHROUGH", "MONOSPACE"}

type letter struct {
	rune  rune
	style style
}

// styled is text that can be cut and joined without losing its styles.
type styled []letter

// add writes every kind of line break as a line feed, so that no line escapes [styled.indented].
func (s styled) add(text string, with style) styled {
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if strings.ContainsRune("\r\v\f\u0085\u2028\u2029", r) {
			r = '\n'
		}
		s = append(s, letter{r, with})
	}
	return s
}

// indented puts prefix before each line but the first.
func (s styled) indented(prefix string) (out styled) {
	for _, l := range s {
		if out = append(out, l); l.rune == '\n' {
			out[len(out)-1].style = 0
			out = out.add(prefix, 0)
		}
	}
	return out
}

// split cuts it into parts of at most limit letters, after a line or word where one ends nearby.
func (s styled) split(limit int) (parts []styled) {
	for len(s) > limit {
		end := limit
		for _, gap := range " \n" {
			for at := limit; at > limit*3/4; at-- {
				if s[at-1].rune == gap {
					end = at
					break
				}
			}
		}
		parts, s = append(parts, s[:end]), s[end:]
	}
	return append(parts, s)
}

func (s styled) String() string {
	var text strings.Builder
	for _, l := range s {
		text.WriteRune(l.rune)
	}
	return text.String()
}

// ranges counts in UTF-16 units, as Signal does.
func (s styled) ranges() (ranges []signalcli.TextStyle) {
	for bit, name := range styleNames {
		at, open := 0, false
		for _, l := range s {
			has, units := l.style&(1<<bit) != 0, utf16.RuneLen(l.rune)
			if has && !open {
				ranges = append(ranges, signalcli.TextStyle{Style: name, Start: at})
			}
			if open = has; has {
				ranges[len(ranges)-1].Length += units
			}
			at += units
		}
	}
	slices.SortStableFunc(ranges, func(a, b signalcli.TextStyle) int { return cmp.Compare(a.Start, b.Start) })
	return ranges
}

// fromMarkdown keeps every word and address. What Signal has no style for is drawn with characters.
func fromMarkdown(source string) styled { return blocks(markdown.Parse(source), "\n\n") }

// blocks draws nodes with gap between them. The words of a tight list's item stand among its blocks.
func blocks(nodes []markdown.Node, gap string) (out styled) {
	afterBlock := false
	for i, n := range nodes {
		drawn, isBlock := block(n)
		switch {
		case i == 0:
		case n.Type == markdown.List && nodes[i-1].Type == markdown.List:
			// A new list starts wherever the number jumps or the sign changes.
			out = out.add("\n", 0)
		case isBlock || afterBlock:
			out = out.add(gap, 0)
		}
		out, afterBlock = append(out, drawn...), isBlock
	}
	return out
}

func block(n markdown.Node) (out styled, isBlock bool) {
	switch n.Type {
	case markdown.Paragraph, markdown.Cell:
		return out.inline(n.Children, 0), true
	case markdown.Heading, markdown.HeaderCell:
		return out.inline(n.Children, bold), true
	case markdown.Quote:
		return append(out.add("> ", 0), blocks(n.Children, "\n").indented("> ")...), true
	case markdown.CodeBlock:
		if n.Info != "" {
			out = out.add(n.Info+"\n", 0)
		}
		return out.add(n.Text, monospace), true
	case markdown.Rule:
		return out.add("———", 0), true
	case markdown.Table:
		return blocks(n.Children, "\n"), true
	case markdown.Row:
		return blocks(n.Children, " | "), true
	case markdown.List:
		for i, item := range n.Children {
			if i > 0 {
				out = out.add("\n", 0)
			}
			out = append(out.add(bullet(item), 0), blocks(item.Children, "\n").indented("  ")...)
		}
		return out, true
	}
	return out.inline([]markdown.Node{n}, 0), false
}

func bullet(item markdown.Node) string {
	signs := strings.TrimSpace(item.Marker + " " + item.TaskBox())
	return cmp.Or(signs, "•") + " "
}

func (s styled) inline(nodes []markdown.Node, with style) styled {
	for _, n := range nodes {
		switch n.Type {
		case markdown.Strong:
			s = s.inline(n.Children, with|bold)
		case markdown.Emphasis:
			s = s.inline(n.Children, with|italic)
		case markdown.Strike:
			s = s.inline(n.Children, with|strikethrough)
		case markdown.Code:
			s = s.add(n.Text, with|monospace)
		case markdown.Break:
			s = s.add("\n", 0)
		case markdown.Link:
			start := len(s)
			s = s.inline(n.Children, with)
			if label := s[start:].String(); !slices.Contains([]string{label, "mailto:" + label, "http://" + label}, n.Href) {
				s = s.add(" ("+n.Href+")", with)
			}
		default:
			s = s.add(n.Text, with)
		}
	}
	return s
}
