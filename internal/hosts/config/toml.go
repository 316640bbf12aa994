package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat is TOML. It edits whole statements and arrays of strings, and nothing inside an inline table.
type tomlFormat struct{}

func (tomlFormat) decode(text string) (any, error) {
	root := Object{}
	err := toml.Unmarshal([]byte(text), &root)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return nil, fmt.Errorf("it is not valid TOML, at line %d", line)
	}
	if err != nil {
		return nil, errors.New("it is not valid TOML")
	}
	return root, nil
}

// A statement is a [table] header, or a key = value under one.
type statement struct {
	// path is the statement's full path, with the keys of the header above it.
	path []string
	// headerKeys counts the keys of path that come from a header.
	headerKeys int
	// lines are the whole lines that the statement stands on.
	lines span
	// array is set if the value is an array of strings.
	array *brackets
}

func (s statement) isHeader() bool { return s.headerKeys == len(s.path) }

// statements lists those of a valid TOML text, in order.
func statements(text string) []statement {
	var all []statement
	var header []string
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		node := parser.Expression()
		keys, lastKey := keysOf(node)
		start := lineStart(text, lastKey.start)
		if node.Kind != unstable.KeyValue {
			header = keys
			all = append(all, statement{path: header, headerKeys: len(header), lines: span{start, nextLine(text, lastKey.end)}})
			continue
		}
		end := spanOf(node).end
		all = append(all, statement{
			path:       slices.Concat(header, keys),
			headerKeys: len(header),
			lines:      span{start, nextLine(text, end)},
			array:      stringArray(text, node.Value(), span{lastKey.end, end}),
		})
	}
	return all
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// keysOf returns the parts of a statement's dotted key, and where the last part stands.
func keysOf(node *unstable.Node) (keys []string, last span) {
	for parts := node.Key(); parts.Next(); {
		keys = append(keys, string(parts.Node().Data))
		last = spanOf(parts.Node())
	}
	return keys, last
}

// stringArray locates value within afterKey, the rest of its statement. It returns nil unless
// value is an array of strings, since the parser does not say where every other kind of value ends.
func stringArray(text string, value *unstable.Node, afterKey span) *brackets {
	if value.Kind != unstable.Array {
		return nil
	}
	opening := afterKey.start + strings.IndexByte(text[afterKey.start:], '[')
	array := &brackets{inside: span{opening + 1, afterKey.end - 1}}
	for items := value.Children(); items.Next(); {
		if items.Node().Kind != unstable.String {
			return nil
		}
		array.items = append(array.items, spanOf(items.Node()))
	}
	return array
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (tomlFormat) insert(text string, path []string, _ int, value any) string {
	if table, isTable := value.(Object); isTable {
		return appendSection(text, path, table)
	}
	// A plain value goes after the last statement of its table, if the file has one.
	parent, key := path[:len(path)-1], path[len(path)-1]
	for _, s := range slices.Backward(statements(text)) {
		underDeeperHeader := s.headerKeys > len(parent)
		if hasPrefix(s.path, parent) && !underDeeperHeader {
			return addLines(text, s.lines.end, dottedKey(path[s.headerKeys:])+" = "+inlineValue(value)+"\n")
		}
	}
	return appendSection(text, parent, Object{key: value})
}

func appendSection(text string, path []string, table Object) string {
	added := renderSection(path, table)
	if text == "" {
		added = strings.TrimPrefix(added, "\n")
	}
	return addLines(text, len(text), added)
}

// renderSection writes a table and those within it, each with a header after
// a blank line. The host can add keys to such tables, and not to inline ones.
func renderSection(path []string, table Object) string {
	var own, nested string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if inner, isTable := table[key].(Object); isTable {
			nested += renderSection(append(slices.Clip(path), key), inner)
		} else {
			own += dottedKey([]string{key}) + " = " + inlineValue(table[key]) + "\n"
		}
	}
	if own == "" && nested != "" {
		return nested // Their headers imply this table.
	}
	return "\n[" + dottedKey(path) + "]\n" + own + nested
}

// remove cuts every statement at or below path. It works backwards, so that the earlier offsets still hold.
func (tomlFormat) remove(text string, path []string) string {
	for _, s := range slices.Backward(statements(text)) {
		if !hasPrefix(s.path, path) {
			continue
		}
		// Cutting the file's last line can also take the line end before it.
		cut := span{s.lines.start, min(s.lines.end, len(text))}
		lineAbove := lineStart(text, max(0, cut.start-1))
		if s.isHeader() && isBlank(text[lineAbove:cut.start]) {
			cut.start = lineAbove // That blank line came with the header.
		}
		text = cutLines(text, cut)
	}
	return text
}

func (tomlFormat) appendItem(text string, path []string, value any) string {
	array := findArray(text, path)
	if array == nil {
		return text
	}
	return array.add(text, defaultIndentStep, func(_, _ string) string { return inlineValue(value) })
}

func (tomlFormat) removeItem(text string, path []string, index int) string {
	array := findArray(text, path)
	if array == nil {
		return text
	}
	return array.cut(text, index)
}

// findArray returns the array of strings at path, or nil.
func findArray(text string, path []string) *brackets {
	for _, s := range statements(text) {
		if slices.Equal(s.path, path) {
			return s.array
		}
	}
	return nil
}

const bareKeyCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-"

// dottedKey writes a path as TOML does, with quotes round the keys that need them.
func dottedKey(path []string) string {
	keys := slices.Clone(path)
	for i, key := range keys {
		if key == "" || strings.Trim(strings.ToLower(key), bareKeyCharacters) != "" {
			keys[i] = Text(key)
		}
	}
	return strings.Join(keys, ".")
}

// inlineValue writes a string, a number or a list of them on one line. TOML spells these as
// JSON does. Joining the lines of indented JSON puts a space after each comma of a list.
func inlineValue(value any) string {
	return strings.NewReplacer("[\n ", "[", "\n]", "]", "\n", "").Replace(encodeJSON(value, "", " "))
}
