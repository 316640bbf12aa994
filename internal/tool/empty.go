package tool

// Many models fill in every optional argument, with "", 0, false or [] for
// those that they do not mean. This file decides which count as left out.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// keepsEmpty is the comment of a schema whose empty value has a meaning of its own.
// Callers are not shown it.
const keepsEmpty = "keeps empty"

// markKeptEmpties copies the "empty" tags of t's fields to t's schema.
//
// Only a pointer can tell an empty value from none, so each optional pointer must
// have the tag: "kept" if the empty value means something, and else "omitted".
// A field with no tag has outerTag, that of the field which holds it.
func markKeptEmpties(t reflect.Type, schema *jsonschema.Schema, outerTag string) {
	if t.Kind() == reflect.Pointer {
		markKeptEmpties(t.Elem(), schema, outerTag)
		return
	}
	if schema.Items != nil {
		markKeptEmpties(t.Elem(), schema.Items, outerTag)
		return
	}
	if !isStruct(schema) {
		return
	}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		tag := cmp.Or(field.Tag.Get("empty"), outerTag)
		markKeptEmpties(field.Type, property, tag)
		if field.Type.Kind() != reflect.Pointer || !strings.Contains(options, "omit") {
			continue
		}
		switch tag {
		case "kept":
			property.Comment = keepsEmpty
		case "omitted":
		default:
			// A mistake in a declaration, which any test of the tool meets.
			panic(fmt.Sprintf(`the optional argument %s needs the tag empty:"kept" or empty:"omitted"`, name))
		}
	}
}

// isLeftOut reports whether the value of an optional argument stands for none.
func isLeftOut(value any, schema *jsonschema.Schema) bool {
	if schema.Comment == keepsEmpty && typeOf(value) == schema.Type {
		return false
	}
	return isEmpty(value, schema)
}

// isEmpty is also true of a form with nothing filled in, such as [""] or {"name": ""}. schema is nil where any value will do.
func isEmpty(value any, schema *jsonschema.Schema) bool {
	switch value := value.(type) {
	case nil:
		return true
	case string:
		return value == ""
	case bool:
		return !value
	case json.Number:
		return floatOf(value) == 0
	case []any:
		return isEmptyList(value, itemsOf(schema))
	case map[string]any:
		return isEmptyForm(value, itemsOf(schema))
	}
	return false
}

// itemsOf is the schema of a list's items. Any other schema stands for itself, since one value may be given for a list.
func itemsOf(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema != nil && schema.Items != nil {
		return schema.Items
	}
	return schema
}

func isEmptyList(list []any, items *jsonschema.Schema) bool {
	for _, item := range list {
		switch item.(type) {
		case json.Number, bool:
			return false // In a list, 0 and false are real values.
		}
		if !isEmpty(item, items) {
			return false
		}
	}
	return true
}

// isEmptyForm is false of an object with a key of the caller's own, since {"tests_passed": false} says something.
func isEmptyForm(object map[string]any, form *jsonschema.Schema) bool {
	for name, value := range object {
		if form == nil || form.Properties[name] == nil {
			return false
		}
		if !isEmpty(value, form.Properties[name]) {
			return false
		}
	}
	return true
}
