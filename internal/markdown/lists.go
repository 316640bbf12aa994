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

// This file keeps a list's numbers and signs as they were written. Markdown
// would renumber the items, and draw the "-" of a diff or of "- 5" as a bullet.

// markerAttribute is where [itemParser] stores an item's marker, such as "-" or "47.".
const markerAttribute = "marker"

// repeatedSign matches a line such as the schedule "* * * * 1", which is no list in a list.
var repeatedSign = text.LazyRegexp(`^[-+*][ \t]+[-+*](?:[ \t]|$)`)

func opensList(line string, _ []byte) bool { return !repeatedSign().MatchString(line) }

// itemParser records each item's own marker, which goldmark forgets.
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

func (b *builder) list(list *ast.List, depth int) []Node {
	items := b.children(list, depth+1)
	if list.IsOrdered() {
		return numberedLists(items)
	}
	// The items get plain bullets, unless one of their signs may mean something.
	if !besideAdditions(list) && !slices.ContainsFunc(items, signMatters) {
		for i := range items {
			items[i].Marker = ""
		}
	}
	return []Node{{Type: List, Children: items}}
}

// numberedLists starts a new list wherever the numbers jump, so that counting
// on from a list's Start gives the numbers that were written.
func numberedLists(items []Node) []Node {
	var lists []Node
	expected := -1
	for _, item := range items {
		// This cannot fail, since goldmark accepts only numbers of up to nine digits.
		number, _ := strconv.Atoi(strings.TrimRight(item.Marker, ".)"))
		if number != expected {
			lists = append(lists, Node{Type: List, Ordered: true, Start: number})
		}
		last := &lists[len(lists)-1]
		last.Children = append(last.Children, item)
		expected = number + 1
	}
	return lists
}

// amount matches the start of "5", ".5" and "$20".
var amount = text.LazyRegexp(`^[\p{Sc}.]?\pN`)

// signMatters reports whether an item's sign may be more than a bullet, as in "+ added", "- 5", "* * *" or a sign alone.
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

// taskBoxParser takes "[x]" for a task's box only if it stands alone, and so not in "[x](https://…)" or "[x]=5".
type taskBoxParser struct{ parser.InlineParser }

func (p taskBoxParser) Parse(parent ast.Node, block gmtext.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if !taskBox().Match(line) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// taskChecked says whether a task is done. It returns nil for an item that is no task.
func taskChecked(item *ast.ListItem) *bool {
	block := item.FirstChild()
	if block == nil {
		return nil
	}
	box, isTask := block.FirstChild().(*gfm.TaskCheckBox)
	if !isTask {
		return nil
	}
	return new(box.IsChecked)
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
