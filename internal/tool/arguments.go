package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// arguments are a call's arguments, parsed but not yet checked.
type arguments map[string]any

// maxInteger is the last whole number that every JSON reader keeps exact.
const maxInteger = 1<<53 - 1

// parseArguments reads a JSON object. No text at all counts as an empty one.
func parseArguments(raw []byte) (arguments, error) {
	if len(bytes.TrimSpace(raw)) == 0 {
		return nil, nil
	}
	decoded, err := decodeJSON(raw)
	if err != nil {
		return nil, err
	}
	given, isObject := decoded.(map[string]any)
	if !isObject && decoded != nil {
		return nil, errNotAnObject
	}
	arguments(given).dropHostArguments()
	return given, nil
}

var errNotAnObject = fault.Invalid(`The arguments must be one JSON object, such as {"name": "value"}.`)

// decodeJSON reads one JSON value. Its numbers stay as they were written.
func decodeJSON(raw []byte) (value any, err error) {
	// encoding/json would silently turn either into U+FFFD.
	if !utf8.Valid(raw) || text.HasLoneSurrogate(raw) {
		return nil, fault.Invalid("The arguments are not valid Unicode. Send UTF-8, and do not cut text in the middle of a character.")
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, errNotAnObject
	}
	if rest := raw[decoder.InputOffset():]; len(bytes.TrimSpace(rest)) > 0 {
		return nil, errNotAnObject
	}
	return value, nil
}

// take removes the named arguments and returns them.
func (a arguments) take(names []string) arguments {
	taken := arguments{}
	for _, name := range names {
		taken[name] = a[name]
		delete(a, name)
	}
	return taken
}

// bind checks given against T's schema and fills a T. The check is ours because
// a schema validator's messages quote values and do not say what to do.
func bind[T any](given arguments, schema *jsonschema.Schema) (args T, err error) {
	if err := readObject("", given, schema); err != nil {
		return args, err
	}
	checked, err := json.Marshal(given)
	if err != nil {
		return args, err
	}
	err = json.Unmarshal(checked, &args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return args, fault.Invalid("%s is out of range. Check the tool's description for what it takes.", wrong.Field)
	}
	return args, err
}

// readObject checks object against schema. It gives each value the type that is wanted,
// and deletes those that stand for none. prefix is the object's path for messages,
// such as "files[0].", and empty at the top.
func readObject(prefix string, object map[string]any, schema *jsonschema.Schema) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		value, err := readProperty(prefix, name, object[name], schema)
		if err != nil {
			return err
		}
		if value == nil && isStruct(schema) {
			delete(object, name)
			continue
		}
		object[name] = value
	}
	for _, name := range schema.Required {
		if object[name] == nil {
			return fault.Invalid("%s is required. Add it, as %s.", prefix+name, typeNames[schema.Properties[name].Type])
		}
	}
	return nil
}

// readProperty reads one value of an object. It returns nil for an argument that counts as left out.
func readProperty(prefix, name string, value any, object *jsonschema.Schema) (any, error) {
	path, property := prefix+name, object.Properties[name]
	switch {
	case !isStruct(object):
		return readValue(path, value, object.AdditionalProperties) // A map takes any key.
	case property == nil:
		return nil, unknownArgument(path, object.PropertyOrder)
	case value == nil:
		return nil, nil
	case slices.Contains(object.Required, name):
		return readValue(path, value, property)
	case isLeftOut(value, property):
		return nil, nil
	}
	value, err := coerce(path, value, property)
	if err != nil {
		return nil, err
	}
	// Text such as "0" or "[]" is empty only now.
	if isLeftOut(value, property) {
		return nil, nil
	}
	return readValue(path, value, property)
}

func unknownArgument(name string, known []string) error {
	shown := fmt.Sprintf("%.40q", name)
	if secret.In(name) {
		// A key must not be echoed into the caller's transcript.
		shown = "named like a key"
	}
	if len(known) == 0 {
		return fault.Invalid("There is no argument %s. Leave it out.", shown)
	}
	return fault.Invalid("There is no argument %s. Use only: %s.", shown, strings.Join(known, ", "))
}

// typeNames says each JSON Schema type in words, for messages.
var typeNames = map[string]string{
	"":        "any value",
	"null":    "null",
	"boolean": "true or false",
	"string":  "a string",
	"integer": "a whole number",
	"number":  "a number",
	"array":   "a list",
	"object":  "an object",
}

// readValue returns value as the type that schema names, or says why it is none.
func readValue(path string, value any, schema *jsonschema.Schema) (any, error) {
	value, err := coerce(path, value, schema)
	if err != nil {
		return nil, err
	}
	got := typeOf(value)
	switch {
	case schema.Type == "", schema.Type == "number" && got == "integer":
		return value, nil
	case schema.Type == "integer" && got == "number":
		return nil, fault.Invalid("%s must be a whole number. Round it.", path)
	case schema.Type != got:
		return nil, fault.Invalid("%s must be %s, not %s.", path, typeNames[schema.Type], typeNames[got])
	}
	switch value := value.(type) {
	case json.Number:
		if got == "integer" {
			return readInteger(path, value)
		}
	case []any:
		for i, item := range value {
			value[i], err = readValue(fmt.Sprintf("%s[%d]", path, i), item, schema.Items)
			if err != nil {
				return nil, err
			}
		}
	case map[string]any:
		return value, readObject(path+".", value, schema)
	}
	return value, nil
}

// readInteger also reads a whole number that is written as 5.0 or 1e3.
func readInteger(path string, number json.Number) (int64, error) {
	whole := floatOf(number)
	if math.Abs(whole) > maxInteger {
		return 0, fault.Invalid("%s is too large. Send a smaller number.", path)
	}
	return int64(whole), nil
}

// floatOf returns a decoded number's value, which is infinite if it is too large.
func floatOf(number json.Number) float64 {
	value, _ := number.Float64()
	return value
}

// typeOf names a parsed value's type as JSON Schema does, where 5.0 is an integer.
func typeOf(value any) string {
	switch value := value.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case json.Number:
		if number := floatOf(value); number == math.Trunc(number) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}
