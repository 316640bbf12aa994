package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Every format decodes to the same kinds of value: an [Object], a []any, or a scalar. This file works on those.

// Name is how a path is shown to the user.
func Name(path []string) string {
	if len(path) == 0 {
		return "its top level"
	}
	return dottedKey(path)
}

// Text is a value as one line of JSON. Equal values give equal text.
func Text(value any) string { return encodeJSON(value, "", "") }

// encodeJSON is [json.MarshalIndent] without HTML escapes. With no prefix and no indent, it gives one line.
func encodeJSON(value any, prefix, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value) // TOML and YAML have values that JSON lacks, such as inf.
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Empty reports whether value holds nothing.
func Empty(value any) bool { return slices.Contains([]string{"null", "{}", "[]"}, Text(value)) }

// walk follows path from root for as long as its keys exist. It returns the value that it reached, and how many keys led there.
func walk(root any, path []string) (reached any, existingKeys int) {
	reached = root
	for i, key := range path {
		table, _ := reached.(Object)
		next, exists := table[key]
		if !exists {
			return reached, i
		}
		reached = next
	}
	return reached, len(path)
}

// withValue returns a copy of root in which path holds value. A nil root gives just the tables that lead to value.
func withValue(root any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	old, _ := root.(Object)
	table := Object{}
	maps.Copy(table, old)
	table[path[0]] = withValue(old[path[0]], path[1:], value)
	return table
}

// withoutEmpty returns value without its nulls, empty lists and empty tables, or nil if nothing is
// left. Comparisons need that, since in TOML and YAML a table may disappear with its last key.
func withoutEmpty(value any) any {
	switch value := value.(type) {
	case Object:
		table := Object{}
		for key, member := range value {
			if kept := withoutEmpty(member); kept != nil {
				table[key] = kept
			}
		}
		if len(table) == 0 {
			return nil
		}
		return table
	case []any:
		if len(value) == 0 {
			return nil
		}
	}
	return value
}
