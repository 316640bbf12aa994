package request

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// ParseQuestion reads a question and its options, which are a decoded JSON value in any shape that models send: null,
// a list, or one string that holds a JSON array, a single-quoted list, lines or comma-separated items. An item is
// text, a number, or an object with a label. Options are trimmed and empty ones dropped; the list is never nil.
//
// What an object says about its option is added to the question, so that the answer is the label alone.
func ParseQuestion(question string, value any) (Spec, error) {
	items, err := optionItems(value)
	if err != nil {
		return Spec{}, err
	}
	var offered []describedOption
	for i, item := range items {
		option, ok := readOption(item)
		if !ok {
			return Spec{}, fault.Invalid("Item %d of options is a list, or an object with no label. Give each option as text.", i+1)
		}
		offered = append(offered, option)
	}
	options, descriptions := separateDescriptions(offered)
	if len(descriptions) > 0 && Tidy(question) != "" {
		question = Tidy(question) + "\n\n" + strings.Join(descriptions, "\n\n")
	}
	return Spec{Kind: Question, Subject: question, Options: TidyOptions(options)}, nil
}

var errNoList = fault.Invalid(`options must be a list of texts, such as ["A", "B"].`)

func optionItems(value any) ([]any, error) {
	switch value := value.(type) {
	case nil:
		return nil, nil
	case []any:
		return value, nil
	case string:
		return splitOptions(strings.TrimSpace(value))
	}
	return nil, errNoList
}

// optionText writes one JSON value as an option. It reports false for a list or an object.
func optionText(item any) (string, bool) {
	switch item := item.(type) {
	case nil:
		return "", true
	case string:
		return item, true
	case json.Number:
		return item.String(), true
	case float64:
		return strconv.FormatFloat(item, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(item), true
	}
	return "", false
}

// TidyOptions applies [Tidy] to each option, and drops the empty ones. The result is never nil.
func TidyOptions(options []string) []string {
	kept := []string{}
	for _, option := range options {
		if tidied := Tidy(option); tidied != "" {
			kept = append(kept, tidied)
		}
	}
	return kept
}

var startsWithObject = text.LazyRegexp(`^\[?\s*\{\s*['"]?\w+['"]?\s*:`)

// splitOptions reads a list that was sent as one string. Lines win over commas, since a line may hold a comma.
func splitOptions(list string) ([]any, error) {
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		if items, ok := parseJSONList(list); ok {
			return items, nil
		}
		if items, ok := parsePythonList(list); ok {
			return items, nil
		}
	}
	if startsWithObject().MatchString(list) {
		return nil, errNoList // Cutting that at its commas would offer the owner scraps.
	}
	if strings.ContainsAny(list, "\r\n") {
		return asItems(strings.FieldsFunc(list, func(r rune) bool { return r == '\r' || r == '\n' })), nil
	}
	return asItems(strings.Split(list, ",")), nil
}

// parseJSONList keeps numbers as they were written, so that 1.10 stays 1.10.
func parseJSONList(list string) (items []any, ok bool) {
	// The decoder alone would stop after the first list of "[1] or [2]".
	if !json.Valid([]byte(list)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(list))
	decoder.UseNumber()
	if err := decoder.Decode(&items); err != nil {
		return nil, false
	}
	return items, true
}

// parsePythonList reads a list as Python prints it: numbers, and texts in either kind of quotes, between square brackets.
func parsePythonList(list string) (items []any, ok bool) {
	rest := strings.TrimSpace(list[1 : len(list)-1])
	for rest != "" {
		item, after, ok := cutPythonItem(rest)
		if !ok {
			return nil, false
		}
		items = append(items, item)
		rest = strings.TrimSpace(after)
	}
	return items, true
}

// cutPythonItem reads the first item of list, and returns what follows that item's comma.
func cutPythonItem(list string) (item, rest string, ok bool) {
	quote := list[0]
	if quote != '\'' && quote != '"' {
		item, rest, _ = strings.Cut(list, ",")
		_, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		return item, rest, err == nil
	}
	item, rest, closed := unquote(list[1:], quote)
	if !closed {
		return "", "", false
	}
	beforeComma, rest, _ := strings.Cut(rest, ",")
	return item, rest, strings.TrimSpace(beforeComma) == ""
}

// unquote reads up to the closing quote. A backslash that starts no escape stays, as in Python.
func unquote(text string, quote byte) (item, rest string, closed bool) {
	var out strings.Builder
	for text != "" && text[0] != quote {
		r, _, tail, err := strconv.UnquoteChar(text, quote)
		if err != nil {
			r, tail = rune(text[0]), text[1:]
		}
		out.WriteRune(r)
		text = tail
	}
	if text == "" {
		return "", "", false
	}
	return out.String(), text[1:], true
}

func asItems(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}
