//go:build unix

package released

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// promise is one thing that a program may rely on: a tool, a field, a flag, a route.
type promise struct {
	// Name is the name of what it belongs to, " > " and its own.
	Name string `json:"name"`
	// Value is its type, or whatever else must not change.
	Value   string `json:"is,omitempty"`
	Default string `json:"default,omitempty"`
	// Input is set for what the program sends, which must stay as easy to give.
	Input    bool     `json:"input,omitempty"`
	Required bool     `json:"required,omitempty"`
	Enum     []string `json:"enum,omitempty"`
	// Min and Max bound an input's length or size, and 0 is no bound.
	Min float64 `json:"min,omitempty"`
	Max float64 `json:"max,omitempty"`
}

const within = " > "

// surface is every promise of a version, by name.
type surface map[string]promise

func (s surface) add(promises ...promise) surface {
	for _, p := range promises {
		s[p.Name] = p
	}
	return s
}

// hasField reports whether anything in s has a field of this name.
func (s surface) hasField(field string) bool {
	for name := range s {
		if strings.HasSuffix(name, within+field) {
			return true
		}
	}
	return false
}

func (s surface) sorted() []promise {
	return slices.SortedFunc(maps.Values(s), func(a, b promise) int { return strings.Compare(a.Name, b.Name) })
}

// addSchema adds a JSON Schema whose references lead into root.
func (s surface) addSchema(p promise, schema, root any, entered ...any) {
	if ref := at(schema, "$ref"); ref != nil {
		if slices.Contains(entered, ref) {
			p.Value = "recursive"
			s.add(p)
			return
		}
		schema, entered = resolve(schema, root), append(slices.Clip(entered), ref)
	}
	if at(schema, "anyOf", 1, "type") == "null" {
		p.Value, schema = "null or ", at(schema, "anyOf", 0)
	}
	p.Value, p.Default = strings.TrimSpace(p.Value+text(at(schema, "type"))+" "+text(at(schema, "format"))), text(at(schema, "default"))
	for _, value := range list(at(schema, "enum")) {
		p.Enum = append(p.Enum, text(value))
	}
	for keyword, bound := range map[string]*float64{"minimum": &p.Min, "minLength": &p.Min, "minItems": &p.Min, "maximum": &p.Max, "maxLength": &p.Max, "maxItems": &p.Max} {
		if n, ok := at(schema, keyword).(float64); ok && p.Input {
			*bound = n
		}
	}
	s.add(p)
	for name, field := range fields(at(schema, "properties")) {
		required := slices.Contains(list(at(schema, "required")), any(name))
		s.addSchema(promise{Name: p.Name + within + name, Input: p.Input, Required: required}, field, root, entered...)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if each := fields(at(schema, keyword)); each != nil {
			s.addSchema(promise{Name: p.Name + within + "*", Input: p.Input}, each, root, entered...)
		}
	}
}

// addSample adds the fields of an answer that has no schema.
func (s surface) addSample(name string, sample any) {
	kinds := map[string]string{"map[string]interface {}": "object", "[]interface {}": "array", "float64": "number", "bool": "boolean", "string": "string"}
	s.add(promise{Name: name, Value: kinds[fmt.Sprintf("%T", sample)]})
	for key, field := range fields(sample) {
		s.addSample(name+within+key, field)
	}
	for _, item := range list(sample) {
		s.addSample(name+within+"*", item)
	}
}

func resolve(value, root any) any {
	ref, ok := at(value, "$ref").(string)
	if !ok {
		return value
	}
	for _, key := range strings.Split(ref, "/")[1:] {
		root = at(root, key)
	}
	return root
}

func fields(value any) object { o, _ := value.(object); return o }
func list(value any) []any    { l, _ := value.([]any); return l }

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// breaks says how today would fail a program that uses the documented part of what a release offered.
func breaks(offered, documented, today surface) (found []string) {
	for _, was := range documented.sorted() {
		if how := change(was, today); how != "" {
			found = append(found, was.Name+" "+how)
		}
	}
	// A program cannot have been passing an input that was missing or optional.
	for _, is := range today.sorted() {
		if !is.Input || !is.Required {
			continue
		}
		_, parentDocumented := documented[is.parent()]
		_, selfDocumented := documented[is.Name]
		if parentDocumented && !selfDocumented && !offered[is.Name].Required {
			found = append(found, is.Name+" is newly required")
		}
	}
	return found
}

// parent is the name of what p belongs to, or empty.
func (p promise) parent() string {
	return p.Name[:max(0, strings.LastIndex(p.Name, within))]
}

// change says how today breaks one promise, or is empty.
func change(was promise, today surface) string {
	is, ok := today[was.Name]
	lost := slices.ContainsFunc(was.Enum, func(value string) bool { return !slices.Contains(is.Enum, value) })
	switch {
	case !ok:
		return "is gone"
	case is.Value != was.Value:
		return fmt.Sprintf("was %q and is %q", was.Value, is.Value)
	case is.Default != was.Default:
		return fmt.Sprintf("had the default %q and has %q", was.Default, is.Default)
	case is.Enum != nil && (lost || was.Input && was.Enum == nil):
		return fmt.Sprintf("is narrowed to %q", is.Enum)
	case was.Input && is.Required && !was.Required:
		return "became required"
	case !was.Input && was.Required && !is.Required:
		return "may now be missing"
	case is.Min > was.Min, is.Max != 0 && (was.Max == 0 || is.Max < was.Max):
		return "has a tighter limit"
	}
	return ""
}

func TestBreaksAreCaughtAndAdditionsAreNot(t *testing.T) {
	const schema = `{"type":"object","required":["id"],"properties":{"id":{"type":"string"},` +
		`"limit":{"type":"integer","default":20,"maximum":100},"tags":{"type":"array","items":{"$ref":"#/tag"}}},` +
		`"tag":{"type":"string","enum":["a","b"]}}`
	const in, out = true, false
	const note = `"properties":{"note":{"type":"string"},`
	for _, tt := range []struct {
		input          bool
		old, new, want string
	}{
		{in, `"properties":{`, note, ""},
		{out, `["id"],"properties":{`, `["id","note"],` + note, ""},
		{in, `"properties":{`, `"properties":{"new":{"type":"object","required":["a"],"properties":{"a":{}}},`, ""},
		{in, `["a","b"]`, `["a","b","c"]`, ""},
		{in, `["id"]`, `[]`, ""},
		{in, `100`, `200`, ""},
		{in, `"limit"`, `"count"`, "limit is gone"},
		{out, `"limit"`, `"count"`, "limit is gone"},
		{in, `"integer"`, `"string"`, `limit was "integer" and is "string"`},
		{out, `{"type":"string"}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, `id was "string" and is "null or string"`},
		{in, `20`, `30`, `limit had the default "20" and has "30"`},
		{in, `["a","b"]`, `["a"]`, `tags > * is narrowed to ["a"]`},
		{in, `{"type":"string"}`, `{"type":"string","enum":["x"]}`, `id is narrowed to ["x"]`},
		{in, `["id"]`, `["id","limit"]`, "limit became required"},
		{in, `["id"],"properties":{`, `["id","note"],` + note, "note is newly required"},
		{out, `["id"]`, `[]`, "id may now be missing"},
		{in, `100`, `50`, "limit has a tighter limit"},
		{in, `"default"`, `"minimum":1,"default"`, "limit has a tighter limit"},
	} {
		of := func(schema string) surface {
			s, root := surface{}, decode[any]([]byte(schema))
			s.addSchema(promise{Name: "tool", Input: tt.input}, root, root)
			return s
		}
		changed := strings.Replace(schema, tt.old, tt.new, 1)
		got := strings.TrimPrefix(strings.Join(breaks(of(schema), of(schema), of(changed)), "; "), "tool"+within)
		if changed == schema || got != tt.want {
			t.Errorf("%s for %s: got %q, want %q", tt.new, tt.old, got, tt.want)
		}
	}
}
