package tool

// This file reads a value that has another type than its schema names, as models often send.

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// coerce returns value as the type that schema names, if it can mean only one
// thing. Any other value comes back as it is, for the caller to refuse.
func coerce(path string, value any, schema *jsonschema.Schema) (any, error) {
	switch schema.Type {
	case "string":
		return asString(value), nil
	case "boolean":
		return asBoolean(value), nil
	case "integer", "number":
		return asNumber(value), nil
	case "array":
		return asList(path, value)
	case "object":
		return fromJSONText(path, value, "{")
	}
	return value, nil
}

// asString takes only plain whole numbers that every JSON reader keeps exact.
// A host may have changed any other on its way here, as 1.10 to 1.1.
func asString(value any) any {
	number, ok := value.(json.Number)
	if !ok {
		return value
	}
	whole, err := number.Int64()
	if err != nil {
		return value
	}
	if whole < -maxInteger || whole > maxInteger {
		return value
	}
	return strconv.FormatInt(whole, 10)
}

func asBoolean(value any) any {
	var spelled string
	switch value := value.(type) {
	case string:
		spelled = strings.ToLower(strings.TrimSpace(value))
	case json.Number:
		spelled = value.String()
	}
	switch spelled {
	case "true", "1":
		return true
	case "false", "0":
		return false
	}
	return value
}

func asNumber(value any) any {
	spelled, ok := value.(string)
	if !ok {
		return value
	}
	var number json.Number
	if err := json.Unmarshal([]byte(spelled), &number); err != nil {
		return value
	}
	if number == "" {
		return value // The text was "null".
	}
	return number
}

// asList reads a list from JSON text, and takes any other value for its only item.
// Text is never split at commas, which names and paths may hold.
func asList(path string, value any) (any, error) {
	value, err := fromJSONText(path, value, "[")
	if err != nil {
		return nil, err
	}
	switch value.(type) {
	case nil, []any:
		return value, nil
	}
	return []any{value}, nil
}

// fromJSONText decodes value if it is text that starts with the bracket.
func fromJSONText(path string, value any, bracket string) (any, error) {
	spelled, _ := value.(string)
	if !strings.HasPrefix(strings.TrimSpace(spelled), bracket) {
		return value, nil
	}
	decoded, err := decodeJSON([]byte(spelled))
	if err != nil {
		return nil, fault.Invalid("%s is text that starts with %s but is not valid JSON. Send it as JSON, not as text.", path, bracket)
	}
	return decoded, nil
}
