package tool

import (
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// inputSchema describes the arguments T. choices are [Info.Choices].
func inputSchema[T any](choices map[string][]string) *jsonschema.Schema {
	schema := portableSchema[T]()
	markKeptEmpties(reflect.TypeFor[T](), schema, "")
	// Some hosts refuse an object that has no "properties".
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for name, values := range choices {
		for _, value := range values {
			schema.Properties[name].Enum = append(schema.Properties[name].Enum, value)
		}
	}
	return schema
}

// published returns schema as callers are shown it: without our own marks, and with looseLists as lists of strings.
func published(schema *jsonschema.Schema, looseLists []string) *jsonschema.Schema {
	schema = schema.CloneSchemas()
	walk(schema, func(s *jsonschema.Schema) { s.Comment = "" })
	for _, name := range looseLists {
		schema.Properties[name].Type, schema.Properties[name].Items = "array", &jsonschema.Schema{Type: "string"}
	}
	return schema
}

// outputSchema describes the result T. It allows unknown keys, so that a client
// that remembers it still accepts results after a later release adds a field.
func outputSchema[T any]() *jsonschema.Schema {
	schema := portableSchema[T]()
	walk(schema, func(s *jsonschema.Schema) {
		if isStruct(s) {
			s.AdditionalProperties = nil
		}
		for name, property := range s.Properties {
			if property.Description == mayBeNull {
				// Strict hosts take anyOf, but no list of types.
				property.Description = ""
				s.Properties[name] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, {Type: "null"}}}
			}
		}
	})
	return schema
}

// mayBeNull is the jsonschema tag of a result's pointer field that is written as null, not left out.
const mayBeNull = "nullable"

// portableSchema describes T without lists of types, which several model vendors
// refuse. The library writes ["null", type] for every pointer and slice.
func portableSchema[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // A mistake in a declaration, which any test of the tool meets.
	}
	walk(schema, func(s *jsonschema.Schema) {
		if len(s.Types) == 2 && s.Types[0] == "null" {
			s.Type, s.Types = s.Types[1], nil
		}
	})
	return schema
}

// isStruct tells a struct's schema, which forbids other keys, from a map's.
func isStruct(s *jsonschema.Schema) bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil
}

// walk calls visit for s and for each schema inside it.
func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	visit(s)
	walk(s.Items, visit)
	for _, branch := range s.AnyOf {
		walk(branch, visit)
	}
	walk(s.AdditionalProperties, visit)
	for _, property := range s.Properties {
		walk(property, visit)
	}
}

// merge returns the schema of an object with the properties of both.
func merge(a, b *jsonschema.Schema) *jsonschema.Schema {
	both := a.CloneSchemas()
	maps.Copy(both.Properties, b.Properties)
	both.PropertyOrder = slices.Concat(a.PropertyOrder, b.PropertyOrder)
	both.Required = slices.Concat(a.Required, b.Required)
	return both
}
