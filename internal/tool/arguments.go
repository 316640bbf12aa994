package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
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
	// encoding/json would silently turn either into U+FFFD.
	if !utf8.Valid(raw) || text.HasLoneSurrogate(raw) {
		return nil, fault.Invalid("The arguments are not valid Unicode. Send UTF-8, and do not cut text in the middle of a character.")
	}
	var given arguments
	if err := json.Unmarshal(raw, &given); err != nil {
		// Inside the object any type will do, so only a number's size can be wrong.
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Type.Kind() == reflect.Float64 {
			return nil, fault.Invalid("A number in the arguments is too large. Send a smaller one.")
		}
		return nil, fault.Invalid(`The arguments must be one JSON object, such as {"name": "value"}.`)
	}
	return given, nil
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
	if err := checkObject("", given, schema); err != nil {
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

// checkObject checks object against schema, and deletes its nulls. prefix is the
// object's path for messages, such as "files[0].", and empty at the top.
func checkObject(prefix string, object map[string]any, schema *jsonschema.Schema) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property := schema.Properties[name]
		switch {
		case property == nil && isStruct(schema):
			return unknownArgument(prefix+name, schema.PropertyOrder)
		case property == nil:
			property = schema.AdditionalProperties // A map takes any key.
		case object[name] == nil:
			// Models send null for an argument that they mean to leave out.
			delete(object, name)
			continue
		}
		if err := checkValue(prefix+name, object[name], property); err != nil {
			return err
		}
	}
	for _, name := range schema.Required {
		if object[name] == nil {
			return fault.Invalid("%s is required. Add it, as %s.", prefix+name, typeNames[schema.Properties[name].Type])
		}
	}
	return nil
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

func checkValue(path string, value any, schema *jsonschema.Schema) error {
	got := typeOf(value)
	switch {
	case schema.Type == "", schema.Type == "number" && got == "integer":
		return nil
	case schema.Type == "integer" && got == "number":
		return fault.Invalid("%s must be a whole number. Round it.", path)
	case schema.Type != got:
		return fault.Invalid("%s must be %s, not %s.", path, typeNames[schema.Type], typeNames[got])
	}
	switch value := value.(type) {
	case float64:
		if got == "integer" && math.Abs(value) > maxInteger {
			return fault.Invalid("%s is too large. Send a smaller number.", path)
		}
	case []any:
		for i, item := range value {
			if err := checkValue(fmt.Sprintf("%s[%d]", path, i), item, schema.Items); err != nil {
				return err
			}
		}
	case map[string]any:
		return checkObject(path+".", value, schema)
	}
	return nil
}

// typeOf names a parsed value's type as JSON Schema does, where 5.0 is an integer.
func typeOf(value any) string {
	switch value := value.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case float64:
		if value == math.Trunc(value) {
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
