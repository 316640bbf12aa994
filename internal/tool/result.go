package tool

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// Failure is the JSON of a failed call, over MCP and on the command line.
type Failure struct {
	Error *fault.Error `json:"error"`
}

func encodeResult(result any) (json.RawMessage, error) {
	fillLists(reflect.ValueOf(result))
	return page.Encode(result)
}

const (
	// keptAtEachEnd is how many characters a shortened message keeps at its start, and again at its end.
	keptAtEachEnd = 1000
	// maxBytesPerCharacter is the length of JSON's longest escape, such as \u0001.
	maxBytesPerCharacter = 6
	// frameBytes is ample for a failure's keys and code.
	frameBytes = 1000
	// maxDetailsBytes is what those leave of a page.
	maxDetailsBytes = page.MaxBytes - 2*keptAtEachEnd*maxBytesPerCharacter - frameBytes
)

// withinPage shortens a failure that quotes a huge argument or lists too much.
// It keeps both ends of the message, which say what happened and what to do next.
func withinPage(failure *fault.Error) *fault.Error {
	if page.Size(Failure{failure}) <= page.MaxBytes {
		return failure
	}
	short := &fault.Error{Code: failure.Code, Message: failure.Message, Details: map[string]any{}}
	if runes := []rune(failure.Message); len(runes) > 2*keptAtEachEnd {
		short.Message = string(runes[:keptAtEachEnd]) + " [more is left out] " + string(runes[len(runes)-keptAtEachEnd:])
	}
	for _, name := range slices.Sorted(maps.Keys(failure.Details)) {
		short.Details[name] = failure.Details[name]
		if page.Size(short.Details) > maxDetailsBytes {
			delete(short.Details, name)
			short.Details["omitted"] = true
		}
	}
	return short
}

// fillLists makes nil slices empty, unless they are left out. As null they would
// break the output schema, and strict clients would throw the whole result away.
func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		fillLists(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if !isOmittedZero(v, i) {
				fillLists(v.Field(i))
			}
		}
	case reflect.Slice:
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	}
}

// isOmittedZero reports whether a struct's field i is a list or struct that omitzero leaves out.
// Reading the tag is slow, so that comes last.
func isOmittedZero(v reflect.Value, i int) bool {
	field := v.Field(i)
	if field.Kind() != reflect.Slice && field.Kind() != reflect.Struct {
		return false
	}
	return field.IsZero() && strings.Contains(v.Type().Field(i).Tag.Get("json"), ",omitzero")
}
