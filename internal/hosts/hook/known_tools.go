package hook

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file reads the input of the hosts' own tools for commands, edits and plans.

// toolReaders holds a reader for each such tool. A reader takes the fields that it
// shows out of the input, and reports false if they are not as it expects.
var toolReaders = map[string]func(toolInput) (toolCall, bool){
	request.ShellTool: readCommand,
	"Edit":            readEdit,
	"Write":           readWrite,
	planTool:          readPlan,
	"apply_patch":     readPatch,
}

// readKnownTool reports false for any other tool, and for input that has to be shown as JSON.
// Whatever the tool's reader leaves becomes the action's arguments, so no field goes unseen.
func readKnownTool(tool string, raw json.RawMessage) (toolCall, bool) {
	read, known := toolReaders[tool]
	if !known {
		return toolCall{}, false
	}
	var input toolInput
	if err := json.Unmarshal(raw, &input); err != nil {
		return toolCall{}, false
	}
	call, ok := read(input)
	if !ok {
		return toolCall{}, false
	}
	call.action.Tool = tool
	call.action.Arguments = input.arguments()
	return call, true
}

func readCommand(input toolInput) (toolCall, bool) {
	command, ok := input.takeText("command")
	if !ok || strings.TrimSpace(command) == "" {
		return toolCall{}, false
	}
	// A description that cannot be taken stays among the arguments.
	reason, _ := input.takeText("description")
	return toolCall{action: request.Action{Command: command}, reason: reason}, true
}

func readEdit(input toolInput) (toolCall, bool) {
	path, hasPath := input.takeText("file_path")
	before, hasBefore := input.takeText("old_string")
	after, hasAfter := input.takeText("new_string")
	if !hasPath || !hasBefore || !hasAfter {
		return toolCall{}, false
	}
	lines, ok := hosts.DiffOfEdit(before, after)
	if !ok {
		return toolCall{}, false
	}
	return changeTo(request.FileDiff{Path: path, Lines: lines})
}

func readWrite(input toolInput) (toolCall, bool) {
	path, hasPath := input.takeText("file_path")
	content, hasContent := input.takeText("content")
	if !hasPath || !hasContent {
		return toolCall{}, false
	}
	return changeTo(request.FileDiff{Path: path, Lines: hosts.DiffOfWholeFile(content), Whole: true})
}

// changeTo reports false for a change that has no path or no lines to show, such as emptying a file.
func changeTo(file request.FileDiff) (toolCall, bool) {
	if file.Path == "" || file.Lines == "" {
		return toolCall{}, false
	}
	return toolCall{action: request.Action{Diff: []request.FileDiff{file}}}, true
}

func readPlan(input toolInput) (toolCall, bool) {
	plan, ok := input.takeText("plan")
	if !ok || strings.TrimSpace(plan) == "" {
		return toolCall{}, false
	}
	return toolCall{action: request.Action{Plan: plan}}, true
}

// toolInput holds the fields of a tool's input that have not been shown yet.
type toolInput map[string]json.RawMessage

// takeText removes a field and returns it, if it is a string that every channel shows exactly.
func (input toolInput) takeText(name string) (string, bool) {
	var value *string
	if err := json.Unmarshal(input[name], &value); err != nil {
		return "", false
	}
	if value == nil {
		return "", false
	}
	// Decoding turns half of a surrogate pair into U+FFFD, so text with one may differ from what runs.
	if !request.ShowsAsIs(*value) || strings.ContainsRune(*value, utf8.RuneError) {
		return "", false
	}
	delete(input, name)
	return *value, true
}

// arguments lists the remaining fields by name.
func (input toolInput) arguments() []request.Argument {
	var arguments []request.Argument
	for _, name := range slices.Sorted(maps.Keys(input)) {
		var value bytes.Buffer
		_ = json.Compact(&value, input[name]) // It was decoded from valid JSON.
		arguments = append(arguments, request.Argument{Name: name, Value: value.String()})
	}
	return arguments
}
