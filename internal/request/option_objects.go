package request

// This file reads options that models give as objects, as their hosts' own question tools take them.

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	// The first of these that an object has is its label.
	labelKeys = []string{"label", "title", "text", "name", "option", "value", "id"}
	// descriptionKeys hold words that need no key before them.
	descriptionKeys = []string{"description", "text", "content", "details", "detail", "desc", "hint"}
)

type describedOption struct{ label, description string }

// readOption reads one item of a list of options. It reports false for a list, or an object with nothing to show.
func readOption(item any) (describedOption, bool) {
	if object, isObject := asObject(item); isObject {
		return readObject(object)
	}
	label, ok := optionText(item)
	return describedOption{label: label}, ok
}

// asObject also takes an object as JSON text, since the schema asks for strings. Without a label, such text is an option in itself.
func asObject(item any) (object map[string]any, isObject bool) {
	written, isText := item.(string)
	if !isText {
		object, isObject = item.(map[string]any)
		return object, isObject
	}
	if err := json.Unmarshal([]byte(written), &object); err != nil {
		return nil, false
	}
	return object, object["label"] != nil
}

// readObject puts all but the label into the description, since the owner may decide on any of it.
func readObject(object map[string]any) (describedOption, bool) {
	fields := map[string]string{}
	for key, value := range object {
		if shown := showValue(value); shown != "" {
			fields[key] = shown
		}
	}
	if len(fields) == 0 {
		return describedOption{}, isBlankForm(object) // It is dropped, as an empty text is.
	}
	isGiven := func(key string) bool { return fields[key] != "" }
	candidates := slices.Concat(labelKeys, descriptionKeys)
	at := slices.IndexFunc(candidates, isGiven)
	if at < 0 {
		return describedOption{}, false
	}
	label, ok := optionText(object[candidates[at]])
	delete(fields, candidates[at])

	var described []string
	for _, key := range descriptionKeys {
		if isGiven(key) {
			described = append(described, fields[key])
			delete(fields, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		// An id or a value often only repeats the label.
		if !strings.EqualFold(fields[key], Tidy(label)) {
			described = append(described, key+": "+fields[key])
		}
	}
	return describedOption{label: Tidy(label), description: strings.Join(described, "; ")}, ok
}

// isBlankForm is for an object with no values. Keys of the caller's own, as in {"SQLite": ""}, may be the options themselves.
func isBlankForm(object map[string]any) bool {
	for key := range object {
		if !slices.Contains(labelKeys, key) && !slices.Contains(descriptionKeys, key) {
			return false
		}
	}
	return true
}

func showValue(value any) string {
	if shown, isScalar := optionText(value); isScalar {
		return Tidy(shown)
	}
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return string(encoded)
}

// separateDescriptions returns the options, and a line for each that has a description.
// Where two have one label, their descriptions stay with them, since the answer must tell them apart.
func separateDescriptions(offered []describedOption) (options, descriptions []string) {
	uses := map[string]int{}
	for _, option := range offered {
		uses[strings.ToLower(option.label)]++
	}
	for _, option := range offered {
		described := option.label + ": " + text.OneLine(option.description)
		switch {
		case option.description == "":
			options = append(options, option.label)
		case uses[strings.ToLower(option.label)] > 1:
			options = append(options, described)
		default:
			options = append(options, option.label)
			descriptions = append(descriptions, described)
		}
	}
	return options, descriptions
}
