package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON, which may have comments and trailing commas.
type jsonFormat struct{}

var errNotJSONObject = errors.New("it is not a JSON object")

func (jsonFormat) decode(text string) (any, error) {
	if isBlank(text) {
		return Object{}, nil
	}
	// The added line end closes a // comment on the last line.
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return nil, syntaxError("JSON", err, "hujson: line %d")
	}
	decoder := json.NewDecoder(bytes.NewReader(standard))
	decoder.UseNumber() // A float64 would round large numbers.
	var root Object
	if err := decoder.Decode(&root); err != nil {
		return nil, errNotJSONObject
	}
	if root == nil {
		return nil, errNotJSONObject
	}
	return root, nil
}

// syntaxError keeps only the line number of a parser's error, since the rest may quote a secret.
// The JSON and YAML libraries give that number in their text alone, at a start that matches lineFormat.
func syntaxError(language string, parseErr error, lineFormat string) error {
	var line int
	if _, err := fmt.Sscanf(parseErr.Error(), lineFormat, &line); err != nil {
		return fmt.Errorf("it is not valid %s", language)
	}
	return fmt.Errorf("it is not valid %s, at line %d", language, line)
}

func (jsonFormat) insert(text string, path []string, existingKeys int, value any) string {
	if isBlank(text) {
		text = splice(text, span{0, len(text)}, "{}\n")
	}
	newKey := path[existingKeys]
	newValue := withValue(nil, path[existingKeys+1:], value)
	parent := bracketsOf(findJSON(text, path[:existingKeys]))
	return parent.add(text, jsonIndentStep(text), func(indent, step string) string {
		return Text(newKey) + ": " + encodeJSON(newValue, indent, step)
	})
}

func (jsonFormat) remove(text string, path []string) string {
	parent := findJSON(text, path[:len(path)-1])
	return bracketsOf(parent).cut(text, memberIndex(parent, path[len(path)-1]))
}

func (jsonFormat) appendItem(text string, path []string, value any) string {
	list := bracketsOf(findJSON(text, path))
	return list.add(text, jsonIndentStep(text), func(indent, step string) string { return encodeJSON(value, indent, step) })
}

func (jsonFormat) removeItem(text string, path []string, index int) string {
	return bracketsOf(findJSON(text, path)).cut(text, index)
}

// findJSON returns the value at path, with its offsets in text. The path must exist.
func findJSON(text string, path []string) hujson.Value {
	value, _ := hujson.Parse([]byte(text + "\n")) // decode has accepted this text.
	for _, key := range path {
		value = value.Value.(*hujson.Object).Members[memberIndex(value, key)].Value
	}
	return value
}

// memberIndex finds a key in an object. Of two members with one name, the last one counts.
func memberIndex(object hujson.Value, key string) int {
	for i, member := range slices.Backward(object.Value.(*hujson.Object).Members) {
		if member.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

// bracketsOf says where the members of an object, or the elements of an array, stand in the text.
func bracketsOf(value hujson.Value) brackets {
	b := brackets{inside: span{value.StartOffset + 1, value.EndOffset - 1}}
	switch container := value.Value.(type) {
	case *hujson.Object:
		for _, member := range container.Members {
			b.items = append(b.items, span{member.Name.StartOffset, member.Value.EndOffset})
		}
	case *hujson.Array:
		for _, element := range container.Elements {
			b.items = append(b.items, span{element.StartOffset, element.EndOffset})
		}
	}
	return b
}

// jsonIndentStep is what the file indents one level with, going by its first key.
func jsonIndentStep(text string) string {
	root := bracketsOf(findJSON(text, nil))
	if len(root.items) == 0 {
		return defaultIndentStep
	}
	return cmp.Or(indentAt(text, root.items[0].start), defaultIndentStep)
}
