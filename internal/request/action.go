package request

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Action is a tool call that waits for approval, kept as data so that each channel
// can draw it in its own way. [Action.Text] draws it for those that have only text.
//
// It has exactly one body: Command, Diff, Plan or Input. The body and Arguments
// together hold all of the call's input, and every channel shows every field.
//
// The JSON names are public interface, and the hub stores them.
type Action struct {
	Host   string `json:"host" jsonschema:"the program that would run it, such as Claude Code"`
	Tool   string `json:"tool" jsonschema:"the tool's name, such as Bash"`
	Folder string `json:"folder,omitempty" jsonschema:"where it would run"`
	// Arguments matter as much as the body: one of them may switch a sandbox off.
	Arguments []Argument `json:"arguments,omitempty" jsonschema:"all of its other arguments"`

	Command string     `json:"command,omitempty" jsonschema:"a shell command"`
	Diff    []FileDiff `json:"diff,omitempty" jsonschema:"changes to files"`
	Plan    string     `json:"plan,omitempty" jsonschema:"a plan to follow"`
	Input   string     `json:"input,omitempty" jsonschema:"any other input, as text"`
}

// Argument is a part of a call's input that its body does not show.
type Argument struct {
	Name string `json:"name"`
	// Value is JSON text, so that no number is rounded on its way to the owner.
	Value string `json:"value" jsonschema:"JSON text on one line"`
}

// FileDiff is a change to one file.
type FileDiff struct {
	Path  string `json:"path"`
	Lines string `json:"lines" jsonschema:"the lines of a unified diff, without its file header"`
	Whole bool   `json:"whole,omitempty" jsonschema:"whether the added lines replace all that the file holds"`
}

// diffLineStarts mark a line that is added, removed or kept, a hunk's header, and a remark such as "\ No newline".
const diffLineStarts = `+- @\`

// validate refuses an action whose text could be read as another action than its fields describe.
func (a Action) validate() error {
	if !isHostName(a.Host) {
		return fault.Invalid("tool_call.host must be a name of 1 to %d letters, digits, spaces, dots and dashes. Give one such as Claude Code.", MaxHostName)
	}
	if strings.TrimSpace(a.Tool) == "" {
		return fault.Invalid("tool_call.tool is blank. Give the tool's name.")
	}
	if a.countBodies() != 1 {
		return fault.Invalid("tool_call needs exactly one of command, diff, plan and input. Put the rest of the call in arguments.")
	}
	if strings.TrimSpace(a.body()) == "" {
		return fault.Invalid("tool_call shows nothing that would run. Give its command, diff, plan or input some text.")
	}
	if !ShowsAsIs(a.body()) {
		return fault.Invalid("tool_call holds a carriage return or a NUL, which not every channel shows. Give the call as JSON text in input.")
	}
	for i, argument := range a.Arguments {
		if !isJSONLine(argument.Value) {
			return fault.Invalid(`tool_call.arguments[%d].value must be JSON text on one line. Give one such as "true" or "\"main\"".`, i)
		}
	}
	for i, file := range a.Diff {
		if file.Path == "" || !isDiff(file.Lines) {
			return fault.Invalid("tool_call.diff[%d] needs a path, and lines that each start with +, - or a space. Give it as a unified diff does.", i)
		}
	}
	return nil
}

// ShowsAsIs reports whether text can be an action's body. A channel may drop a
// carriage return or refuse a NUL, so text with either has to be shown escaped.
func ShowsAsIs(text string) bool { return !strings.ContainsAny(text, "\r\x00") }

func (a Action) countBodies() int {
	count := 0
	for _, given := range []bool{a.Command != "", len(a.Diff) > 0, a.Plan != "", a.Input != ""} {
		if given {
			count++
		}
	}
	return count
}

// isHostName keeps a host from holding the punctuation of the sentence that it starts.
func isHostName(name string) bool {
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > MaxHostName {
		return false
	}
	for _, r := range name {
		if !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" .-_", r) {
			return false
		}
	}
	return true
}

func isJSONLine(value string) bool {
	return json.Valid([]byte(value)) && !strings.ContainsAny(value, "\r\n")
}

// isDiff requires a mark on every line, so that none can pass for the name of another file.
func isDiff(lines string) bool {
	for line := range strings.Lines(lines) {
		if !strings.ContainsAny(line[:1], diffLineStarts) {
			return false
		}
	}
	return lines != ""
}
