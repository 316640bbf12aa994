package web

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
)

// A schemaSet turns Go types into the schemas of the OpenAPI document. Each
// struct becomes one named schema, which the others refer to.
type schemaSet struct {
	rules  map[reflect.Type]schemaRule
	byName map[string]*jsonschema.Schema
	// typeNamed holds each struct as soon as it is met, which ends the descent into one that holds itself.
	typeNamed map[string]reflect.Type
}

func newSchemaSet(rules map[reflect.Type]schemaRule) *schemaSet {
	return &schemaSet{rules: rules, byName: map[string]*jsonschema.Schema{}, typeNamed: map[string]reflect.Type{}}
}

// direction says whether the API reads a type or writes it.
type direction int

const (
	inRequest direction = iota
	inResponse
)

// schemaOf returns the schema of a value of type t, and adds the structs in it to the set.
func (s *schemaSet) schemaOf(t reflect.Type, dir direction) (*jsonschema.Schema, error) {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}, nil
	case t == reflect.TypeFor[done](), t == reflect.TypeFor[map[string]any]():
		return &jsonschema.Schema{Type: "object"}, nil
	case t.Kind() == reflect.Slice:
		items, err := s.schemaOf(withoutPointer(t.Elem()), dir)
		return &jsonschema.Schema{Type: "array", Items: items}, err
	case t.Kind() == reflect.Struct:
		return s.structRef(t, dir)
	}
	return jsonschema.ForType(t, nil)
}

// structRef adds the struct t to the set unless it is there, and returns a reference to it.
func (s *schemaSet) structRef(t reflect.Type, dir direction) (*jsonschema.Schema, error) {
	name := cmp.Or(s.rules[t].name, strings.ToUpper(t.Name()[:1])+t.Name()[1:])
	ref := &jsonschema.Schema{Ref: "#/components/schemas/" + name}
	if known, ok := s.typeNamed[name]; ok {
		if known != t {
			return nil, fmt.Errorf("%v and %v are both named %s; give one another name in schemaRules", known, t, name)
		}
		return ref, nil
	}
	s.typeNamed[name] = t

	schema, err := s.inferStruct(t, dir)
	if err != nil {
		return nil, err
	}
	if err := s.addExtras(schema, t, dir); err != nil {
		return nil, err
	}
	if err := s.rules[t].apply(schema); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.byName[name] = schema
	return ref, nil
}

// addExtras adds to t's schema the keys that the hub's channels put beside t's own.
func (s *schemaSet) addExtras(schema *jsonschema.Schema, t reflect.Type, dir direction) error {
	for _, extra := range channels.Extras[t] {
		added, err := s.inferStruct(extra, dir)
		if err != nil {
			return err
		}
		maps.Copy(schema.Properties, added.Properties)
		schema.PropertyOrder = append(schema.PropertyOrder, added.PropertyOrder...)
	}
	return nil
}

// inferStruct has jsonschema-go read the names, descriptions and omitempty options of t's fields.
func (s *schemaSet) inferStruct(t reflect.Type, dir direction) (*jsonschema.Schema, error) {
	// The library would write nested structs out in place, so it is given each field's schema.
	fieldSchemas := map[reflect.Type]*jsonschema.Schema{}
	for _, field := range reflect.VisibleFields(t) {
		if jsonKey(field) == "" {
			continue
		}
		fieldType := withoutPointer(field.Type)
		schema, err := s.schemaOf(fieldType, dir)
		if err != nil {
			return nil, err
		}
		fieldSchemas[fieldType] = schema
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: fieldSchemas})
	if err != nil {
		return nil, err
	}
	for _, property := range schema.Properties {
		removeNull(property)
	}
	switch dir {
	case inRequest:
		schema.Required = nil // A body's keys are optional unless its rule says otherwise.
	case inResponse:
		schema.AdditionalProperties = nil // A later release may add keys.
	}
	return schema, nil
}

func withoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// removeNull drops the "null" that the library allows for a pointer. In this
// API a pointer is a key that may be left out.
func removeNull(property *jsonschema.Schema) {
	for _, name := range property.Types {
		if name != "null" {
			property.Type = name
		}
	}
	property.Types = nil
}

// A schemaRule is what a struct's schema says beyond what its Go type can tell.
type schemaRule struct {
	// name is the schema's name, where that is not the type's.
	name        string
	description string
	// required lists the keys that a request's body must have.
	required []string
	// keys constrains values, by their JSON key.
	keys constraints
}

type constraints map[string]func(*jsonschema.Schema)

func (r schemaRule) apply(schema *jsonschema.Schema) error {
	schema.Description = r.description
	for _, key := range r.required {
		if schema.Properties[key] == nil {
			return fmt.Errorf("its rule requires %q, which it does not have", key)
		}
		schema.Required = append(schema.Required, key)
	}
	for key, constrain := range r.keys {
		if schema.Properties[key] == nil {
			return fmt.Errorf("its rule constrains %q, which it does not have", key)
		}
		constrain(schema.Properties[key])
	}
	return nil
}

func oneOf[Value ~string](values ...Value) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) { s.Enum = enumOf(values) }
}

func maxLength(characters int) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) { s.MaxLength = &characters }
}

func itemsBetween(least, most int) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) { s.MinItems, s.MaxItems = &least, &most }
}

func describedAs(description string) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) { s.Description = description }
}

func enumOf[Value ~string](values []Value) []any {
	var enum []any
	for _, value := range values {
		enum = append(enum, string(value))
	}
	return enum
}
