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
	return isEmpty(value)
}

// isEmpty is also true of a form with nothing filled in, such as [""] or {"name": ""}.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case string:
		return value == ""
	case bool:
		return !value
	case json.Number:
		return floatOf(value) == 0
	case []any:
		for _, item := range value {
			if !isEmptyItem(item) {
				return false
			}
		}
	case map[string]any:
		for _, field := range value {
			if !isEmpty(field) {
				return false
			}
		}
	}
	return true
}

// isEmptyItem is [isEmpty] for an item of a list, where 0 and false are real values.
func isEmptyItem(item any) bool {
	switch item.(type) {
	case json.Number, bool:
		return false
	}
	return isEmpty(item)
}
