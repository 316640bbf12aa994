package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const markerAttribute = "marker"

// repeatedSign matches a line such as the schedule "* * * * 1", which is no list in a list.
var repeatedSign = text.LazyRegexp(`^[-+*][ \t]+[-+*](?:[ \t]|$)`)

func opensList(line string, _ []byte) bool { return !repeatedSign().MatchString(line) }

// itemParser notes each item's own marker, which goldmark forgets.
type itemParser struct{ parser.BlockParser }

func (p itemParser) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	marker := currentLine(reader)
	if end := strings.IndexAny(marker, " \t"); end >= 0 {
		marker = marker[:end]
	}
	item, state := p.BlockParser.Open(parent, reader, pc)
	if item != nil {
		item.SetAttributeString(markerAttribute, marker)
	}
	return item, state
}

// lists makes one list of bulleted items, and one for each run of numbers, so
// that counting on from a list's Start gives the numbers that were written.
func lists(ordered bool, items []Node, inDiff bool) []Node {
	if !ordered {
		return []Node{bulletList(items, inDiff)}
	}
	var runs []Node
	next := -1
	for _, item := range items {
		// goldmark has seen that these are at most nine digits.
		number, _ := strconv.Atoi(strings.TrimRight(item.Marker, ".)"))
		if number != next {
			runs = append(runs, Node{Type: List, Ordered: true, Start: number})
		}
		run := &runs[len(runs)-1]
		run.Children = append(run.Children, item)
		next = number + 1
	}
	return runs
}

// bulletList gives the items plain bullets, unless one of their signs may mean something.
func bulletList(items []Node, inDiff bool) Node {
	if !inDiff && !slices.ContainsFunc(items, signMatters) {
		for i := range items {
			items[i].Marker = ""
		}
	}
	return Node{Type: List, Children: items}
}

var amount = text.LazyRegexp(`^[\p{Sc}.]?\pN`)

// signMatters holds for "+ added", "- 5", "* * *" and a sign alone.
func signMatters(item Node) bool {
	if item.Marker == "+" {
		return true
	}
	if item.Checked != nil {
		return false
	}
	first := item
	for len(first.Children) > 0 {
		first = first.Children[0]
	}
	return first.Text == "" || amount().MatchString(first.Text) || strings.HasPrefix(first.Text, item.Marker+" ")
}

// besideAdditions reports whether a list stands among "+" lines, as the removed lines of a diff do.
func besideAdditions(list *ast.List) bool {
	for _, neighbour := range []ast.Node{list.PreviousSibling(), list.NextSibling()} {
		if other, isList := neighbour.(*ast.List); isList && other.Marker == '+' {
			return true
		}
	}
	return false
}

var taskBox = text.LazyRegexp(`^\[[ xX]\](?:\s|$)`)

// taskBoxParser leaves "[x](https://…)" and "[x]=5" to be read as what they are.
type taskBoxParser struct{ parser.InlineParser }

func (p taskBoxParser) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if !taskBox().Match(line) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

func checked(item *ast.ListItem) *bool {
	if block := item.FirstChild(); block != nil {
		if box, isTask := block.FirstChild().(*gfm.TaskCheckBox); isTask {
			return new(box.IsChecked)
		}
	}
	return nil
}

// TaskBox returns a task's box as a character, or "" for any other node.
func (n Node) TaskBox() string {
	switch {
	case n.Checked == nil:
		return ""
	case *n.Checked:
		return "☑"
	}
	return "☐"
}
