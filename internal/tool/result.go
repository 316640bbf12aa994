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

// Failure is how every door writes a failed call.
type Failure struct {
	Error *fault.Error `json:"error"`
}

func encodeResult(result any) (json.RawMessage, error) {
	fillLists(reflect.ValueOf(result))
	return page.Encode(result)
}

const (
	// messageEnds is how many code points a shortened message keeps at each end. JSON takes at most six bytes for one.
	messageEnds = 1000
	// detailsRoom is what that leaves of a page.
	detailsRoom = page.MaxBytes - 2*6*messageEnds - 1000
)

// withinPage shortens a failure that quotes a huge argument or lists too much.
// It keeps both ends of the message, which say what happened and what to do next.
func withinPage(failure *fault.Error) *fault.Error {
	if page.Size(Failure{failure}) <= page.MaxBytes {
		return failure
	}
	short := &fault.Error{Code: failure.Code, Message: failure.Message, Details: map[string]any{}}
	if text := []rune(failure.Message); len(text) > 2*messageEnds {
		short.Message = string(text[:messageEnds]) + " [more is left out] " + string(text[len(text)-messageEnds:])
	}
	for _, name := range slices.Sorted(maps.Keys(failure.Details)) {
		short.Details[name] = failure.Details[name]
		if page.Size(short.Details) > detailsRoom {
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
			if field := v.Field(i); !field.IsZero() || !strings.Contains(v.Type().Field(i).Tag.Get("json"), ",omitzero") {
				fillLists(field)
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
