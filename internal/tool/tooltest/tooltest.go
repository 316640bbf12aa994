// Package tooltest has the checks that every set of tools shares.
package tooltest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// WantEmptiesLeftOut fills all optional arguments of a tool with each empty value in turn,
// and wants none of them to be read. keepZero names those for which the number 0 has a meaning.
func WantEmptiesLeftOut(t *testing.T, declared *tool.Tool, keepZero ...string) {
	t.Helper()
	schema := declared.InputSchema()
	required := sampleObject(schema)
	for _, empty := range []any{"", 0.0, false, []any{}} {
		given, want := maps.Clone(required), maps.Clone(required)
		for name := range schema.Properties {
			if slices.Contains(schema.Required, name) {
				continue
			}
			given[name] = empty
			if empty == 0.0 && slices.Contains(keepZero, name) {
				want[name] = empty
			}
		}
		raw, err := json.Marshal(given)
		if err != nil {
			t.Fatal(err)
		}
		got, err := tool.Arguments[map[string]any](declared, raw)
		if err != nil {
			t.Errorf("%s refused %s: %v", declared.Name, raw, err)
			continue
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s read %s as %v; want %v", declared.Name, raw, got, want)
		}
	}
}

// sampleObject returns an object with only the fields that schema requires.
func sampleObject(schema *jsonschema.Schema) map[string]any {
	samples := map[string]any{"string": "x", "integer": 1.0, "boolean": true, "array": []any{}}
	object := map[string]any{}
	for _, name := range schema.Required {
		property := schema.Properties[name]
		if property.Type == "object" {
			object[name] = sampleObject(property)
			continue
		}
		object[name] = samples[property.Type]
	}
	return object
}
