package hosts

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

const (
	// maxPrompt is as much as a person checks on a phone, in characters. A channel may allow less.
	maxPrompt = 4000
	// maxInput is in bytes, with room for JSON's escapes. It bounds what masks can hide, and what indenting can multiply.
	maxInput = 6 * maxPrompt
	// maxReason bounds the model's own account of a command, which proves nothing.
	maxReason = 200
)

// prompt is the request for a host's permission prompt. Its subject holds all
// of the tool's input, but for the credentials in it.
func (e event) prompt(host Host) (request.Spec, error) {
	if e.Tool == "" || len(e.Input) == 0 || string(e.Input) == "null" || !utf8.Valid(e.Input) {
		return request.Spec{}, fault.Invalid("The event does not say what would run.")
	}
	if len(e.Input) > maxInput {
		return request.Spec{}, errTooLong
	}
	masked := credential.MaskJSON(e.Input)

	r := request.Spec{Kind: request.Approval, Context: wordsHint}
	if !bytes.Equal(masked, e.Input) {
		r.Context += " Secrets are shown as " + credential.Masked + "."
	}
	if call, ok := e.shellCall(masked); ok {
		// The command comes last, so that none of its lines can pass for one of ours.
		r.Subject = host.Title + " wants to run a command" + e.place() + settingsOf(call.settings) + ":\n" + call.command
		if call.reason != "" {
			r.Context += " The agent's own words, unchecked: " + shorten(call.reason, maxReason)
		}
	} else {
		var indented bytes.Buffer
		if err := json.Indent(&indented, masked, "", " "); err != nil {
			return request.Spec{}, err
		}
		r.Subject = host.Title + " wants to use " + word(e.Tool) + e.place() + ":\n" + indented.String()
	}
	if utf8.RuneCountInString(r.Subject) > maxPrompt {
		return request.Spec{}, errTooLong
	}
	return r, nil
}

// A shellCall is the input of a host's shell tool.
type shellCall struct {
	command, reason string
	// settings are its other arguments.
	settings map[string]json.RawMessage
}

// shellCall reports false for any other tool, and for a command that must be shown as JSON.
func (e event) shellCall(input json.RawMessage) (shellCall, bool) {
	var call shellCall
	if e.Tool != "Bash" || json.Unmarshal(input, &call.settings) != nil {
		return shellCall{}, false
	}
	if json.Unmarshal(call.settings["command"], &call.command) != nil || !showsAsIs(call.command) {
		return shellCall{}, false
	}
	delete(call.settings, "command")
	if json.Unmarshal(call.settings["description"], &call.reason) == nil {
		delete(call.settings, "description")
	}
	call.reason = strings.Join(strings.Fields(call.reason), " ")
	return call, true
}

var errTooLong = fault.Invalid("It is too long to show whole.")

// showsAsIs is false for a command that a channel would tidy, or that decoding has changed.
func showsAsIs(command string) bool {
	return strings.TrimSpace(command) != "" && !strings.ContainsAny(command, "\r\x00\uFFFD")
}

// settingsOf lists a command's other arguments, one of which may switch the sandbox off.
func settingsOf(input map[string]json.RawMessage) string {
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(input)) {
		var value bytes.Buffer
		_ = json.Compact(&value, input[key]) // it was just decoded
		settings = append(settings, word(key)+"="+value.String())
	}
	if len(settings) == 0 {
		return ""
	}
	return ", with " + strings.Join(settings, ", ")
}

func (e event) place() string {
	if e.Folder == "" {
		return ""
	}
	return " in " + word(e.Folder)
}

// word quotes a name that could otherwise be read as more than a name.
func word(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r == '"' || !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
