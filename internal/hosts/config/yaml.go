package config

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlFormat is YAML. In block style it adds and cuts whole lines. A value
// in flow style, such as [a, b], is written again together with its key.
type yamlFormat struct{}

func (yamlFormat) decode(text string) (any, error) {
	var root any
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, syntaxError("YAML", err, "yaml: line %d")
	}
	if _, isMapping := root.(Object); !isMapping && root != nil {
		return nil, errors.New("it is not a YAML mapping")
	}
	return root, nil
}

func (yamlFormat) insert(text string, path []string, existingKeys int, value any) string {
	return addYAML(text, path[:existingKeys], withValue(nil, path[existingKeys:], value))
}

func (yamlFormat) appendItem(text string, path []string, value any) string {
	return addYAML(text, path, []any{value})
}

func (yamlFormat) remove(text string, path []string) string {
	key, mapping := findYAML(text, path[:len(path)-1])
	if mapping == nil {
		return text
	}
	// A mapping's Content alternates between keys and values.
	index := keyIndex(mapping, path[len(path)-1])
	return cutYAML(text, key, mapping, index, index+2)
}

func (yamlFormat) removeItem(text string, path []string, index int) string {
	key, list := findYAML(text, path)
	if list == nil {
		return text
	}
	return cutYAML(text, key, list, index, index+1)
}

// addYAML adds members, which is a mapping or a list, to the one at path.
func addYAML(text string, path []string, members any) string {
	if len(path) == 0 {
		return addLines(text, len(text), renderYAML(members, ""))
	}
	key, value := findYAML(text, path)
	if key == nil {
		return text
	}

	lines := linesOf(text, key)
	if hasNoValue := value.Kind == yaml.ScalarNode && value.Value == ""; hasNoValue {
		return addLines(text, lines.end, renderYAML(members, indentAt(text, lines.start)+defaultIndentStep))
	}
	if isBlock := value.Style != yaml.FlowStyle && len(value.Content) > 0; isBlock {
		firstMember := linesOf(text, value.Content[0])
		return addLines(text, lines.end, renderYAML(members, indentAt(text, firstMember.start)))
	}

	// The value is in flow style, or is a spelled-out null.
	var added yaml.Node
	_ = added.Encode(members) // After a failure, [File.acceptEdit] refuses the text.
	value.Kind, value.Tag = added.Kind, added.Tag
	value.Value = ""
	value.Style = yaml.FlowStyle
	value.Content = append(value.Content, added.Content...)
	return rewritePair(text, key, value)
}

// cutYAML removes container.Content[from:to], which is one item, or one key with its value.
// key is the container's own key, and nil for the top level.
func cutYAML(text string, key, container *yaml.Node, from, to int) string {
	if from < 0 || to > len(container.Content) {
		return text
	}
	if container.Style == yaml.FlowStyle && key != nil {
		container.Content = slices.Delete(container.Content, from, to)
		return rewritePair(text, key, container)
	}
	return cutLines(text, linesOf(text, container.Content[from]))
}

// findYAML returns the key and the value at path. The top level has no key.
// Both are nil where an edit cannot be placed, such as behind an alias or a merge.
func findYAML(text string, path []string) (key, value *yaml.Node) {
	// The parser counts these as line ends and [linesOf] does not, so their line numbers would differ.
	if strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029") {
		return nil, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, nil
	}
	if len(document.Content) == 0 {
		return nil, nil
	}

	value = document.Content[0]
	for _, name := range path {
		index := keyIndex(value, name)
		if index < 0 {
			return nil, nil
		}
		key, value = value.Content[index], value.Content[index+1]
	}
	return key, value
}

// keyIndex returns the index of a key in a mapping's Content, or -1.
func keyIndex(mapping *yaml.Node, name string) int {
	if mapping.Kind != yaml.MappingNode {
		return -1
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// linesOf returns the lines of a key or a list item: its first, and those that belong under it.
func linesOf(text string, node *yaml.Node) span {
	start := 0
	for range node.Line - 1 {
		start = nextLine(text, start)
	}
	depth := len(indentAt(text, start))
	isKey := !strings.HasPrefix(text[start+depth:], "-")

	end := nextLine(text, start)
	for at := end; at < len(text); at = nextLine(text, at) {
		line := strings.Trim(text[at:nextLine(text, at)], whitespace)
		if line == "" || line[0] == '#' {
			continue // It is included only if more of the node follows.
		}
		indent := len(indentAt(text, at))
		// A list may stand at the same depth as its key.
		isItemOfKey := isKey && indent == depth && strings.HasPrefix(line, "- ")
		if indent <= depth && !isItemOfKey {
			break
		}
		end = nextLine(text, at)
	}
	return span{start, end}
}

// renderYAML writes value as lines that each start with indent.
func renderYAML(value any, indent string) string {
	var text, indented strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(len(defaultIndentStep))
	_ = encoder.Encode(value) // After a failure, [File.acceptEdit] refuses the text.
	for line := range strings.Lines(text.String()) {
		indented.WriteString(indent + line)
	}
	return indented.String()
}

// rewritePair replaces the lines of key with that key and its changed value.
func rewritePair(text string, key, value *yaml.Node) string {
	lines := linesOf(text, key)
	// The comments above and below are outside those lines, and would be written twice.
	key.HeadComment, key.FootComment, value.FootComment = "", "", ""
	pair := renderYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}, indentAt(text, lines.start))
	if text[lines.end-1] != '\n' {
		pair = strings.TrimSuffix(pair, "\n")
	}
	return splice(text, lines, pair)
}
