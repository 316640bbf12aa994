package request

// This file reads options that models give as objects, as their hosts' own question tools take them.

import (
	"encoding/json"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The first of these that an object has is its label, or its description.
var (
	labelKeys       = []string{"label", "title", "text", "name", "option", "value", "id"}
	descriptionKeys = []string{"description", "details", "detail", "desc", "hint"}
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

func readObject(object map[string]any) (describedOption, bool) {
	label, description := firstText(object, labelKeys), firstText(object, descriptionKeys)
	if label == "" {
		return describedOption{label: description}, description != ""
	}
	return describedOption{label: label, description: description}, true
}

func firstText(object map[string]any, keys []string) string {
	for _, key := range keys {
		if written, _ := optionText(object[key]); Tidy(written) != "" {
			return Tidy(written)
		}
	}
	return ""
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
